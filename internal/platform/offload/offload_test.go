package offload

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// joining writes its inputs out one after another, and returns its request in capitals.
var joining = Kind[string, string]{
	Terms: Terms{Name: "joining", Awaited: true, Abilities: func(context.Context) []string { return []string{"latin"} }},
	Run: func(_ context.Context, request string, job Job) (string, error) {
		switch request {
		case "fail":
			return "", errors.New("it was asked to")
		case "panic":
			panic("it was asked to")
		}
		for _, input := range job.Inputs {
			var from io.Reader = bytes.NewReader(input.Bytes)
			if input.Open != nil {
				file, err := input.Open()
				if err != nil {
					return "", err
				}
				defer file.Close()
				from = file
			} else if input.File != nil {
				from = input.File
			}
			if _, err := io.Copy(job.Out, from); err != nil {
				return "", err
			}
		}
		return strings.ToUpper(request), nil
	},
}

// peeking returns a range of its input, and makes light of a failure, as ffmpeg may.
var peeking = Kind[string, string]{
	Terms: Terms{Name: "peeking", Seeks: true},
	Run: func(ctx context.Context, byteRange string, job Job) (string, error) {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, job.Inputs[0].URL, nil)
		request.Header.Set("Range", byteRange)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return "", nil
		}
		defer response.Body.Close()
		read, _ := io.ReadAll(response.Body)
		return string(read), nil
	},
}

var unequipped = Kind[string, string]{Terms: Terms{Name: "unequipped", Programs: []tools.Tool{{Name: "no-such-program"}}}}

type rig struct {
	t       *testing.T
	nats    *testenv.NATS
	broker  Broker
	pool    *Pool
	address string
	log     *slog.Logger
}

// newRig runs a Pool and its routes. The broker is left to start.
func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t: t, nats: testenv.NewNATS(t), log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	r.broker.URL = "nats://alcove:secret@" + r.nats.Address
	var err error
	r.pool, err = NewPool(r.broker, "1", r.log, joining, peeking, unequipped)
	testenv.Must(t, err)
	mux := http.NewServeMux()
	for pattern, route := range r.pool.Routes() {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, request *http.Request) {
			if err := route(w, request); err != nil {
				httpx.WriteProblem(w, httpx.Explain(r.log, request, err))
			}
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	r.address = server.URL
	return r
}

func (r *rig) background(run func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { run(r.t.Context()) })
	r.t.Cleanup(running.Wait)
}

func (r *rig) start() {
	r.nats.Start("--jetstream", "--user", "alcove", "--pass", "secret")
	r.background(r.pool.Run)
	testenv.Eventually(r.t, "the pool connected", func() bool { return r.pool.Status().Broker.Connected })
}

func (r *rig) hire(name, version, server string, want State) {
	w := Worker{
		Broker: r.broker, Server: server, Name: name, Version: version, Slots: 1, Scratch: r.t.TempDir(),
		Handlers: []Handler{joining, peeking, unequipped}, Log: r.log,
	}
	r.background(func(ctx context.Context) {
		if err := w.Run(ctx); err != nil {
			r.t.Error(err)
		}
	})
	testenv.Eventually(r.t, name+" was "+string(want), func() bool { return r.worker(name).State == want })
}

func (r *rig) worker(name string) WorkerStatus {
	for _, w := range r.pool.Status().Workers {
		if w.Name == name {
			return w
		}
	}
	return WorkerStatus{}
}

func (r *rig) file(contents string) *os.File {
	path := filepath.Join(r.t.TempDir(), "input")
	testenv.Must(r.t, os.WriteFile(path, []byte(contents), 0o600))
	file, err := os.Open(path)
	testenv.Must(r.t, err)
	r.t.Cleanup(func() { file.Close() })
	return file
}

func orderOf(request string, out *bytes.Buffer, inputs ...Input) Order[string, string] {
	return Order[string, string]{
		Request: request, Inputs: inputs, MostBytes: 20, Check: func(string) error { return nil },
		Output: func() (io.Writer, error) { out.Reset(); return out, nil },
	}
}

func (r *rig) offer(kind Kind[string, string], order Order[string, string]) []any {
	result, done := kind.Offer(r.t.Context(), r.pool, order)
	return []any{result, done}
}

var notDone = []any{"", false}

func TestAWorkerGetsEachFormOfInputAndOnlyAGoodResultIsKept(t *testing.T) {
	r := newRig(t)
	r.start()
	r.hire("attic", "1", r.address, Ready)
	var out bytes.Buffer
	inputs := []Input{{File: r.file("one ")}, {Open: func() (*os.File, error) { return r.file("two "), nil }}, {Bytes: []byte("three")}}
	succeed := func() {
		t.Helper()
		testenv.Equal(t, "the result", r.offer(joining, orderOf("word", &out, inputs...)), []any{"WORD", true})
		testenv.Equal(t, "the output", out.String(), "one two three")
	}
	succeed()
	testenv.Equal(t, "a range", r.offer(peeking, orderOf("bytes=2-4", &out, Input{File: r.file("0123456")})), []any{"234", true})
	unreadable := Input{Open: func() (*os.File, error) { return nil, os.ErrPermission }}
	testenv.Equal(t, "with an input that broke off", r.offer(peeking, orderOf("bytes=0-", &out, unreadable)), notDone)

	testenv.Equal(t, "with no program", r.offer(unequipped, orderOf("word", &out)), notDone)
	greek := orderOf("word", &out)
	greek.Needs = []string{"latin", "greek"}
	testenv.Equal(t, "with no such ability", r.offer(joining, greek), notDone)

	testenv.Equal(t, "after a panic", r.offer(joining, orderOf("panic", &out)), notDone)
	succeed()
	refused := orderOf("word", &out)
	refused.Check = func(string) error { return errors.New("it will not do") }
	testenv.Equal(t, "a result that fails its check", r.offer(joining, refused), notDone)
	testenv.Equal(t, "too much output", r.offer(joining, orderOf("word", &out, Input{Bytes: make([]byte, 21)})), notDone)
	testenv.Equal(t, "a failure", r.offer(joining, orderOf("fail", &out)), notDone)
	testenv.Equal(t, "room after three failures running", r.pool.HasRoom(joining.Terms), false)
	testenv.Equal(t, "its record", r.worker("attic").Kinds, []WorkerKind{
		{Kind: "joining", Needs: []string{}, Resting: true, Done: 2, Failed: 4},
		{Kind: "peeking", Needs: []string{}, Done: 1, Failed: 1},
		{Kind: "unequipped", Needs: []string{"no-such-program"}},
	})
}

func TestAWorkerOfAnotherVersionOrServerIsGivenNothing(t *testing.T) {
	r := newRig(t)
	r.start()
	another := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(another.Close)
	r.hire("old", "0", r.address, OtherVersion)
	r.hire("astray", "1", another.URL, CannotReach)
	testenv.Equal(t, "why", r.worker("astray").Problem, another.URL+": that is not the Alcove that uses this broker")
	testenv.Equal(t, "the slots", r.pool.Slots(joining.Terms), 0)
}

func TestThePoolSaysWhatIsWrongWithTheBrokerAndRecovers(t *testing.T) {
	r := newRig(t)
	r.background(r.pool.Run)
	expect := func(problem string) {
		t.Helper()
		testenv.Eventually(t, "the problem was "+problem, func() bool { return strings.Contains(strings.ToLower(r.pool.Status().Broker.Problem), problem) })
		r.nats.Kill()
	}
	expect("nothing answers")
	r.nats.Start("--jetstream", "--user", "alcove", "--pass", "another")
	expect("authorization")
	r.nats.Start("--user", "alcove", "--pass", "secret")
	expect("jetstream is not switched on")
	r.nats.Start("--jetstream", "--user", "alcove", "--pass", "secret")
	r.hire("attic", "1", r.address, Ready)
	testenv.Eventually(t, "there was room", func() bool { return r.pool.HasRoom(joining.Terms) })
	testenv.Equal(t, "the broker", *r.pool.Status().Broker, WorkerBroker{Address: "nats://" + r.nats.Address, Connected: true})
}

// byHand is a worker whose every step the test takes.
type byHand struct {
	*rig
	client
	offers *nats.Subscription
}

func newByHand(t *testing.T) byHand {
	r := newRig(t)
	r.start()
	conn, err := nats.Connect(r.broker.URL)
	testenv.Must(t, err)
	t.Cleanup(conn.Close)
	h := byHand{rig: r, client: client{r.address, http.DefaultClient}}
	h.offers, err = conn.SubscribeSync(offerSubjects + "*")
	testenv.Must(t, errors.Join(err, conn.Flush()))
	return h
}

// begin has the pool make an offer, and returns all that the broker sees of it.
func (h byHand) begin(out *bytes.Buffer) (signature string, outcome <-chan []any) {
	h.pool.note(presence{ID: "hand", Name: "hand", Version: "1", Slots: 1, Kinds: map[string][]string{"joining": nil}, Reaches: true}, time.Now())
	ended := make(chan []any, 1)
	go func() { ended <- h.offer(joining, orderOf("private", out, Input{Bytes: []byte("input")})) }()
	offer, err := h.offers.NextMsg(time.Minute)
	testenv.Must(h.t, err)
	return string(offer.Data), ended
}

func (h byHand) claim(signature string) string {
	var assigned assignment
	testenv.Must(h.t, h.post(h.t.Context(), signature, "/claim", claim{"hand"}, &assigned))
	return assigned.Signature
}

func (h byHand) expect(status int, method, signature, route, body string, headers ...string) {
	h.t.Helper()
	request, err := http.NewRequestWithContext(h.t.Context(), method, h.rig.address+routesPath+signature+route, strings.NewReader(body))
	testenv.Must(h.t, err)
	for _, name := range headers {
		request.Header.Set(name, "192.0.2.1")
	}
	response, err := http.DefaultClient.Do(request)
	testenv.Must(h.t, err)
	defer response.Body.Close()
	testenv.Equal(h.t, method+" "+route, response.StatusCode, status)
}

func reportOf(result, output string) string {
	sum := sha256.Sum256([]byte(output))
	encoded, _ := json.Marshal(report{Result: json.RawMessage(`"` + result + `"`), OutputSHA256: sum[:]})
	return string(encoded)
}

func TestAJobHasOneHolderAndOneResult(t *testing.T) {
	h := newByHand(t)
	var out bytes.Buffer
	offered, outcome := h.begin(&out)
	h.expect(http.StatusNotFound, http.MethodGet, offered, "/inputs/0", "")
	h.expect(http.StatusConflict, http.MethodPost, offered, "/claim", `{"worker": "unknown"}`)
	held := h.claim(offered)
	h.expect(http.StatusNotFound, http.MethodPost, offered, "/claim", `{"worker": "hand"}`)
	h.expect(http.StatusOK, http.MethodGet, held, "/inputs/0", "")
	h.expect(http.StatusNotFound, http.MethodGet, held, "/inputs/1", "")
	h.expect(http.StatusForbidden, http.MethodGet, held, "/inputs/0", "", "X-Forwarded-For")
	h.expect(http.StatusNoContent, http.MethodPut, held, "/output", "first")
	h.expect(http.StatusNoContent, http.MethodPost, held, "/report", reportOf("first", "first"))
	testenv.Equal(t, "the result", <-outcome, []any{"first", true})
	h.expect(http.StatusNotFound, http.MethodPut, held, "/output", "second")
	h.expect(http.StatusNotFound, http.MethodPost, held, "/report", reportOf("second", "second"))
	h.expect(http.StatusNotFound, http.MethodGet, held, "/inputs/0", "")
	testenv.Equal(t, "the output", out.String(), "first")

	offered, outcome = h.begin(&out)
	held = h.claim(offered)
	h.expect(http.StatusNoContent, http.MethodPut, held, "/output", "cut sh")
	h.expect(http.StatusNoContent, http.MethodPost, held, "/report", reportOf("whole", "cut short"))
	testenv.Equal(t, "with its output cut short", <-outcome, notDone)
}

func TestWorkIsTakenBackFromSilenceAndALateResultIgnored(t *testing.T) {
	h := newByHand(t)
	var out bytes.Buffer
	offered, outcome := h.begin(&out)
	testenv.Equal(t, "unclaimed", <-outcome, notDone)
	h.expect(http.StatusNotFound, http.MethodPost, offered, "/claim", `{"worker": "hand"}`)

	offered, outcome = h.begin(&out)
	held := h.claim(offered)
	testenv.Equal(t, "claimed, and no more", <-outcome, notDone)
	h.expect(http.StatusNotFound, http.MethodPut, held, "/output", "late")
	h.expect(http.StatusNotFound, http.MethodPost, held, "/report", reportOf("late", "late"))
	testenv.Equal(t, "the output, and the worker", []any{out.String(), h.worker("hand").State}, []any{"", Away})
}

func TestASignatureServesOneStepOfOneJobForAWhile(t *testing.T) {
	key, now := signer("key"), time.Unix(1000, 0)
	signature := key.sign(toWork, "job", now.Add(time.Minute))
	valid := func(s signer, use purpose, signature string, at time.Time) bool {
		_, valid := s.verify(use, signature, at)
		return valid
	}
	testenv.Equal(t, "as it is", valid(key, toWork, signature, now), true)
	for what, accepted := range map[string]bool{
		"later":             valid(key, toWork, signature, now.Add(time.Minute)),
		"for another step":  valid(key, toClaim, signature, now),
		"for another job":   valid(key, toWork, strings.Replace(signature, "job", "other", 1), now),
		"made to last":      valid(key, toWork, strings.Replace(signature, "1060", "9060", 1), now),
		"at another server": valid(signer("another"), toWork, signature, now),
		"empty":             valid(key, toWork, "", now),
	} {
		testenv.Equal(t, what, accepted, false)
	}
}

func TestAWorkerClearsUpAfterOneThatWasKilledAndNoOther(t *testing.T) {
	parent := t.TempDir()
	_, release, err := takeScratch(parent, "live")
	testenv.Must(t, err)
	defer release()
	testenv.Must(t, errors.Join(
		os.MkdirAll(filepath.Join(parent, "alcove-worker-killed", "job-1"), 0o700), os.WriteFile(filepath.Join(parent, "alcove-worker-killed.lock"), nil, 0o600),
		os.Mkdir(filepath.Join(parent, "alcove-worker-notes"), 0o700)))
	_, release, err = takeScratch(parent, "new")
	testenv.Must(t, err)
	release()
	left, _ := filepath.Glob(filepath.Join(parent, "*"))
	testenv.Equal(t, "what is left", strings.ReplaceAll(strings.Join(left, " "), filepath.Join(parent, "alcove-worker-"), ""), "live live.lock notes")
}
