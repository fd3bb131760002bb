package offload

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// mostReportBytes holds the timings of the longest book, or a large thumbnail.
const mostReportBytes = 32 << 20

// Route answers a worker, or returns a refusal before it has written anything.
type Route func(http.ResponseWriter, *http.Request) error

// Routes returns those that workers call, by pattern. The signature is the only credential. One that is
// wrong, old or of a job that has ended is answered as a missing page is, and so is everything by a nil Pool.
func (p *Pool) Routes() map[string]Route {
	const signed = routesPath + "{signature}"
	return map[string]Route{
		"GET " + signed:                      p.confirm,
		"POST " + signed + "/claim":          p.onLease(toClaim, p.assign),
		"POST " + signed + "/progress":       p.onLease(toWork, p.hold),
		"GET " + signed + "/inputs/{number}": p.onLease(toWork, sendInput),
		"PUT " + signed + "/output":          p.onLease(toWork, takeOutput),
		"POST " + signed + "/report":         p.onLease(toWork, takeReport),
	}
}

func (p *Pool) admit(use purpose, r *http.Request) (id string, err error) {
	if p == nil {
		return "", problem.ErrNotFound
	}
	id, valid := p.signer.verify(use, r.PathValue("signature"), time.Now())
	switch {
	case !valid:
		return "", problem.ErrNotFound
	case httpx.IngressOf(r) == httpx.Remote:
		return "", problem.Forbidden("Workers are served only on the home network, and not through a proxy.")
	}
	return id, nil
}

func (p *Pool) confirm(w http.ResponseWriter, r *http.Request) error {
	_, err := p.admit(toGreet, r)
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (p *Pool) onLease(use purpose, serve func(*lease, http.ResponseWriter, *http.Request) error) Route {
	return func(w http.ResponseWriter, r *http.Request) error {
		id, err := p.admit(use, r)
		if err != nil {
			return err
		}
		p.mutex.Lock()
		l := p.leases[id]
		p.mutex.Unlock()
		if l == nil {
			return problem.ErrNotFound
		}
		return serve(l, w, r)
	}
}

// receive reads a body to its end, as only then does Go's server notice a connection that drops.
func receive(w http.ResponseWriter, r *http.Request, mostBytes int64, into any) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mostBytes))
	if err == nil {
		err = json.Unmarshal(body, into)
	}
	if err != nil {
		return problem.Invalid("The request could not be read: %v.", err)
	}
	return nil
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // fails only if the worker has gone, which its silence tells
}

// tell hands something to the Offer that follows l, unless that has returned.
func tell[T any](l *lease, to chan<- T, news T) error {
	select {
	case to <- news:
		return nil
	case <-l.ended:
		return problem.ErrNotFound
	}
}

func (p *Pool) renew(l *lease) renewal {
	return renewal{p.signer.sign(toWork, l.id, time.Now().Add(signedFor))}
}

func (p *Pool) assign(l *lease, w http.ResponseWriter, r *http.Request) error {
	var claimed claim
	if err := receive(w, r, 1<<10, &claimed); err != nil {
		return err
	}
	if err := p.grant(l, claimed.Worker); err != nil {
		return err
	}
	if err := tell(l, l.beats, 0); err != nil {
		return err
	}
	assigned := assignment{renewal: p.renew(l), Request: l.request}
	for _, input := range l.inputs {
		assigned.Inputs = append(assigned.Inputs, input.form())
	}
	reply(w, assigned)
	return nil
}

// grant lets one claim succeed, however often the broker has delivered the offer.
func (p *Pool) grant(l *lease, worker string) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	m := p.workers[worker]
	switch {
	case p.leases[l.id] == nil || l.holder != nil:
		return problem.ErrNotFound
	case m == nil || !p.suits(m, l.Name, l.needs):
		return problem.Conflict("This job is for another worker.")
	}
	l.holder = m
	m.tallies[l.Name].running++
	return nil
}

func (in Input) form() form {
	switch {
	case in.File != nil:
		return asFile
	case in.Open != nil:
		return asOpener
	}
	return asBytes
}

func (p *Pool) hold(l *lease, w http.ResponseWriter, r *http.Request) error {
	var made progress
	if err := receive(w, r, 1<<10, &made); err != nil {
		return err
	}
	if err := tell(l, l.beats, made.Reached); err != nil {
		return err
	}
	select {
	case <-time.After(holdFor):
		reply(w, p.renew(l))
		return nil
	case <-r.Context().Done():
		return tell(l, l.dropped, struct{}{})
	case <-l.ended:
		return problem.ErrNotFound
	}
}

func sendInput(l *lease, w http.ResponseWriter, r *http.Request) error {
	number, err := strconv.Atoi(r.PathValue("number"))
	if err != nil || number < 0 || number >= len(l.inputs) {
		return problem.ErrNotFound
	}
	input := l.inputs[number]
	if input.Open != nil {
		if input.File, err = input.Open(); err != nil {
			return err
		}
		defer input.File.Close()
	}
	from, size := io.ReaderAt(bytes.NewReader(input.Bytes)), int64(len(input.Bytes))
	if input.File != nil {
		info, err := input.File.Stat()
		if err != nil {
			return problem.ErrNotFound // it has been closed, with its job
		}
		from, size = input.File, info.Size()
	}
	httpx.Inert(w.Header())
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(w, r, "", time.Time{}, io.NewSectionReader(leased{from, l}, 0, size))
	return nil
}

func takeOutput(l *lease, w http.ResponseWriter, r *http.Request) error {
	if _, err := io.Copy(l, r.Body); err != nil {
		return problem.Invalid("The output could not be kept: %v.", problem.Cause(err))
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func takeReport(l *lease, w http.ResponseWriter, r *http.Request) error {
	var outcome report
	if err := receive(w, r, mostReportBytes, &outcome); err != nil {
		return err
	}
	if err := tell(l, l.reports, outcome); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
