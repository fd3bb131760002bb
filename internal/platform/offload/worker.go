package offload

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/alcove-library/alcove/internal/platform/tools"
)

// lookAgainEvery is how soon a program that has been installed or removed is noticed.
const lookAgainEvery = 30 * time.Second

// Worker does the work that one server offers.
type Worker struct {
	Broker Broker
	// Server is the address at which this machine reaches it. ServerCA names a file of certificates to trust there.
	Server, ServerCA string
	Name, Version    string
	// Slots is how many jobs of each kind it does at once.
	Slots int
	// Scratch holds each job's files while it runs. Workers may share it.
	Scratch  string
	Handlers []Handler
	Log      *slog.Logger
}

// shift is a Worker that is running.
type shift struct {
	Worker
	id     string
	server client
	conn   *nats.Conn
	dir    string
	// taking has the kinds that it can take now.
	taking atomic.Pointer[map[string][]string]
	// brokerTrouble is why the broker was last lost, or not reached.
	brokerTrouble atomic.Pointer[error]
}

// Run works until ctx ends, and waits for a broker or a server that is away. What is under way then goes back to the server.
func (w Worker) Run(ctx context.Context) error {
	dialer, err := w.Broker.dialer("alcove worker " + w.Name)
	if err != nil {
		return err
	}
	s := &shift{Worker: w, id: rand.Text()}
	s.brokerTrouble.Store(&nats.ErrNoServers)
	if s.server, err = newClient(w.Server, w.ServerCA); err != nil {
		return err
	}
	defer s.server.http.CloseIdleConnections()
	dir, release, err := takeScratch(w.Scratch, s.id)
	if err != nil {
		return err
	}
	defer release()
	s.dir = dir
	if s.conn, err = dialer.dial(func(err error) { s.brokerTrouble.Store(&err) }); err != nil {
		return err
	}
	defer s.conn.Close()
	queue, err := jetstream.New(s.conn)
	if err != nil {
		return err
	}
	var running sync.WaitGroup
	defer running.Wait()
	for _, handler := range w.Handlers {
		running.Go(func() { s.take(ctx, queue, handler) })
	}
	s.stayPresent(ctx)
	return nil
}

// kinds returns the abilities for each kind that this machine has the programs for.
func (s *shift) kinds(ctx context.Context) map[string][]string {
	kinds := map[string][]string{}
	for _, handler := range s.Handlers {
		terms := handler.terms()
		if slices.ContainsFunc(terms.Programs, func(program tools.Tool) bool { return !program.Installed() }) {
			continue
		}
		if kinds[terms.Name] = nil; terms.Abilities != nil {
			kinds[terms.Name] = terms.Abilities(ctx)
		}
	}
	return kinds
}

// stayPresent tells the server of this worker until ctx ends, and the log of each change in how it stands.
func (s *shift) stayPresent(ctx context.Context) {
	me := presence{ID: s.id, Name: s.Name, Version: s.Version, Slots: s.Slots}
	var looked time.Time
	var logged string
	for wait := time.Duration(0); pause(ctx, wait); {
		if time.Since(looked) > lookAgainEvery {
			me.Kinds, looked = s.kinds(ctx), time.Now()
		}
		before := me
		err := s.introduce(ctx, &me)
		if wait = presenceEvery; me.Reaches != before.Reaches || me.Problem != before.Problem {
			wait = presenceEvery / 20 // the server has yet to hear of it
		} else if err != nil {
			wait = presenceEvery / 2
		}
		var taking map[string][]string
		if err == nil {
			taking = me.Kinds
		}
		s.taking.Store(&taking)
		names := strings.Join(slices.Sorted(maps.Keys(taking)), ", ")
		switch now := fmt.Sprint(names, err); {
		case now == logged || ctx.Err() != nil:
		case err != nil:
			logged = now
			s.Log.Warn("no work can be taken yet", "cause", err)
		case names == "":
			logged = now
			s.Log.Warn("no work can be taken until ffmpeg or tesseract is installed")
		default:
			logged = now
			s.Log.Info("ready for work", "server", s.server.address, "kinds", names)
		}
	}
}

// introduce returns why no work can be taken, and notes in me whether the server can be reached.
func (s *shift) introduce(ctx context.Context, me *presence) error {
	if !s.conn.IsConnected() {
		return fmt.Errorf("the broker cannot be used: %s", wordsFor(*s.brokerTrouble.Load()))
	}
	said, err := json.Marshal(me)
	if err != nil {
		return err
	}
	asking, cancel := context.WithTimeout(ctx, presenceEvery)
	defer cancel()
	var welcomed welcome
	if answer, err := s.conn.RequestWithContext(asking, presenceSubject, said); err != nil || json.Unmarshal(answer.Data, &welcomed) != nil {
		return errors.New("no server answers on the broker; it must be started with the same --nats")
	}
	if welcomed.Version != s.Version {
		return fmt.Errorf("the server is version %s, and this worker is %s; they must be the same", welcomed.Version, s.Version)
	}
	err = s.server.confirm(ctx, welcomed.Signature)
	if me.Reaches, me.Problem = err == nil, ""; err != nil {
		me.Problem = err.Error()
		return fmt.Errorf("the server cannot be reached at %w", err)
	}
	return nil
}

func (s *shift) takes(kind string) (takes bool) {
	if kinds := s.taking.Load(); kinds != nil {
		_, takes = (*kinds)[kind]
	}
	return takes
}

// take asks for an offer only with a slot free for it, so none waits here that another worker could have had.
func (s *shift) take(ctx context.Context, queue jetstream.JetStream, handler Handler) {
	const idly = 200 * time.Millisecond
	var jobs sync.WaitGroup
	defer jobs.Wait()
	var consumer jetstream.Consumer
	for slots := make(chan struct{}, s.Slots); ctx.Err() == nil; {
		if !s.takes(handler.terms().Name) {
			pause(ctx, idly)
			continue
		}
		slots <- struct{}{} // a job gives its slot up when ctx ends
		asking, cancel := context.WithTimeout(ctx, presenceEvery)
		var offer jetstream.Msg
		var err error
		if consumer == nil {
			consumer, err = queue.Consumer(asking, streamName, handler.terms().Name)
		}
		if err == nil {
			offer, err = consumer.Next(jetstream.FetchContext(asking))
		}
		cancel()
		var assigned assignment
		if err == nil {
			assigned, err = s.claim(ctx, offer)
		}
		if err == nil {
			jobs.Go(func() {
				defer func() { <-slots }()
				s.do(ctx, handler, assigned)
			})
			continue
		}
		if <-slots; !errors.Is(err, nats.ErrTimeout) && !refusedWith(err, http.StatusNotFound) {
			pause(ctx, idly)
		}
	}
}

// claim settles an offer with the broker at once, as from here on the server watches the job.
// If that word is lost, the offer is delivered again, and that claim is refused.
func (s *shift) claim(ctx context.Context, offer jetstream.Msg) (assigned assignment, err error) {
	err = s.server.post(ctx, string(offer.Data()), "/claim", claim{s.id}, &assigned)
	if err == nil || refusedWith(err, http.StatusNotFound) {
		_ = offer.Ack()
	} else {
		_ = offer.Nak()
	}
	return assigned, err
}
