package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	answerWithin = 30 * time.Second
	// maxReplyBytes leaves room for fifty of Wikidata's largest entities.
	maxReplyBytes = 32 << 20
	maxFileBytes  = 20 << 20
)

// Line is the way to one service, with the settings that held when it was opened.
type Line struct {
	Service
	// Key is the administrator's, for a service that needs one.
	Key string
	// Language is a lower-case subtag, and Country an upper-case code.
	Language, Country string

	exchange *Exchange
	// The hosts of its files fail, and rest, apart from the service itself.
	pacer, filePacer *pacer
	base, files      *url.URL
	agent            string
	fresh, testing   bool
	// allowed is set for an Unlisted Line alone.
	allowed func(context.Context) (bool, error)
}

// Request is one call to a service.
type Request struct {
	// Path follows the base address, and is already escaped.
	Path   string
	Query  url.Values
	Header http.Header
	// Body, if there is one, is posted as JSON, and the answer is not kept.
	Body any
	// Absent lists the statuses that mean ErrAbsent. Without one, a 404 is a
	// Failure: a search that is not found has a wrong address, not an empty result.
	Absent []int
	// Refusals words the statuses that decline this request alone, as for Refused. They start no rest.
	Refusals map[int]string
	// Unkept leaves the cache out, for a client that keeps its own digest of the answer.
	Unkept bool
}

// Reply is the shape of an answer.
type Reply interface {
	// Check returns nil for a real answer, even an empty one; ErrAbsent; or else
	// Nonsense, Throttled, BadKey or Refused. It must not take "{}" for "no results".
	Check() error
}

// Fresh returns a Line that asks again rather than use what it has kept.
func (l *Line) Fresh() *Line {
	fresh := *l
	fresh.fresh = true
	return &fresh
}

// Ask makes a request and decodes its JSON into reply, which is a pointer. The
// error is ErrAbsent, ErrOff, the context's, the store's or a *Failure.
func (l *Line) Ask(ctx context.Context, request Request, reply Reply) error {
	address := l.base.String() + request.Path
	if len(request.Query) > 0 {
		address += "?" + request.Query.Encode()
	}
	keeps := request.Body == nil && !request.Unkept && l.allowed == nil
	if keeps {
		target := reflect.ValueOf(reply).Elem()
		blank := reflect.ValueOf(target.Interface())
		if kept, err := l.recall(ctx, address); err != nil || (kept != nil && decode(kept, reply) == nil) {
			return err
		}
		target.Set(blank) // an older version may have kept what this one cannot use
	}
	method, posted := http.MethodGet, []byte(nil)
	if request.Body != nil {
		method = http.MethodPost
		posted, _ = json.Marshal(request.Body) // a client's own plain struct
	}
	outgoing, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(posted))
	if err != nil {
		return ErrAbsent // no address can be made of what was asked for
	}
	outgoing.Header.Set("Accept", "application/json")
	if request.Body != nil {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	for name, values := range request.Header {
		outgoing.Header[name] = values
	}
	body, err := l.send(outgoing, request, maxReplyBytes, func(body []byte) error { return decode(body, reply) })
	if err != nil || !keeps {
		return err
	}
	return l.keep(ctx, map[string][]byte{address: body})
}

func decode(body []byte, reply Reply) error {
	if err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), reply); err != nil {
		return Nonsense("it is not the JSON that was expected")
	}
	return reply.Check()
}

// Download fetches a picture or a subtitle file that a reply named. The address
// must be one of the service's own, or the error is ErrUntrusted.
func (l *Line) Download(ctx context.Context, address string) ([]byte, error) {
	target, err := url.Parse(address)
	if err != nil || !l.reroute(target) {
		return nil, ErrUntrusted
	}
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, ErrUntrusted
	}
	gone := Request{Absent: []int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusGone}}
	return l.send(outgoing, gone, maxFileBytes, nil)
}

// send makes a request in its turn, and records how the service did. check is
// nil for a file, whose host is not the one that asks to be paced.
func (l *Line) send(outgoing *http.Request, request Request, limit int64, check func([]byte) error) ([]byte, error) {
	ctx, gap, pacer := outgoing.Context(), l.Gap, l.pacer
	if check == nil {
		gap, pacer = 0, l.filePacer
	} else if nearby(l.base) {
		gap = 0
	}
	if err := pacer.wait(ctx, gap, l.testing); err != nil {
		return nil, err
	}
	// Asked again now, so that switching off stops a lookup that is under way.
	if on, err := l.exchange.permits(ctx, l.ID); !on {
		return nil, cmp.Or(err, ErrOff)
	}
	if l.allowed != nil {
		if on, err := l.allowed(ctx); !on {
			return nil, cmp.Or(err, ErrOff)
		}
	}
	began := time.Now()
	body, header, err := l.fetch(outgoing, request, limit)
	switch {
	case err == nil && check != nil:
		err = check(body)
	case errors.Is(err, errTooLarge) && check == nil:
		return nil, ErrAbsent // one outsize picture says nothing of the service
	case errors.Is(err, errTooLarge):
		err = Nonsense("it is over %d MB", limit>>20)
	case errors.Is(err, ErrUntrusted) && check != nil:
		err = Refused("redirected to an address that is not its own")
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	failure, _ := errors.AsType[*Failure](err)
	if failure != nil {
		failure.Service, failure.wait = l.Name, retryAfter(header)
	}
	inARow := 0
	if failure == nil || failure.answered {
		failure = nil
		pacer.recover()
	} else {
		inARow = pacer.fail(failure)
	}
	if check == nil || l.allowed != nil {
		return body, err
	}
	return body, cmp.Or(l.noteHealth(ctx, failure, inARow, time.Since(began)), err)
}

var errTooLarge = errors.New("the reply is too large")

func (l *Line) fetch(outgoing *http.Request, request Request, limit int64) ([]byte, http.Header, error) {
	outgoing.Header.Set("User-Agent", l.agent)
	client := http.Client{Transport: l.exchange.transport, Timeout: answerWithin, CheckRedirect: l.checkRedirect}
	response, err := client.Do(outgoing)
	if err != nil {
		return nil, nil, unreachable(err)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusOK:
	case slices.Contains(request.Absent, status):
		err = ErrAbsent
	case request.Refusals[status] != "":
		err = &Failure{Cause: request.Refusals[status], answered: true}
	case status == http.StatusTooManyRequests || slices.Contains(l.Throttled, status):
		err = Throttled()
	case l.NeedsKey() && (status == http.StatusUnauthorized || status == http.StatusForbidden):
		err = BadKey()
	default:
		err = Refused(fmt.Sprintf("answered with the status %d", status))
	}
	if err != nil {
		return nil, response.Header, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return nil, nil, unreachable(err)
	}
	if int64(len(body)) > limit {
		return nil, nil, errTooLarge
	}
	return body, response.Header, nil
}

// unreachable keeps only the innermost cause, since Go's own wording holds the address, and so the key.
func unreachable(err error) error {
	if errors.Is(err, ErrUntrusted) {
		return ErrUntrusted
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return &Failure{Cause: "did not answer in time", Unreachable: true}
	}
	cause, _, _ := strings.Cut(problem.Cause(err).Error(), `"`)
	return &Failure{Cause: "cannot be reached (" + Text(cause) + ")", Unreachable: true}
}
