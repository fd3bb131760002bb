package offload

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Pool is a server's side: its connection to the broker, its workers, and the work that is out with them.
// A nil Pool has no workers.
type Pool struct {
	dialer  dialer
	version string
	kinds   []Terms
	signer  signer
	log     *slog.Logger

	mutex sync.Mutex
	// queue is nil until the broker can take offers. trouble says why.
	queue   jetstream.JetStream
	trouble string
	workers map[string]*member
	leases  map[string]*lease
	// unclaimed counts, by kind, the offers that no worker took.
	unclaimed map[string]*strikes
}

// NewPool returns a Pool that offers these kinds of work while it runs, or nil if there is no broker.
func NewPool(broker Broker, version string, log *slog.Logger, handlers ...Handler) (*Pool, error) {
	if broker == (Broker{}) {
		return nil, nil
	}
	d, err := broker.dialer("alcove serve")
	if err != nil {
		return nil, err
	}
	p := &Pool{
		dialer: d, version: version, signer: signer(rand.Text()), log: log,
		workers: map[string]*member{}, leases: map[string]*lease{}, unclaimed: map[string]*strikes{},
	}
	for _, handler := range handlers {
		p.kinds, p.unclaimed[handler.terms().Name] = append(p.kinds, handler.terms()), &strikes{}
	}
	return p, nil
}

// Run keeps the queue on the broker until ctx ends, through any absence of the broker's.
func (p *Pool) Run(ctx context.Context) {
	if p == nil {
		return
	}
	conn, err := p.dialer.dial(p.troubled)
	if err != nil {
		p.troubled(err)
		return
	}
	defer conn.Close()
	queue, err := jetstream.New(conn)
	if err == nil {
		_, err = conn.Subscribe(presenceSubject, p.greet)
	}
	if err != nil {
		p.troubled(err)
		return
	}
	for live := true; live; live = pause(ctx, time.Second/2) {
		if p.currentQueue() != nil || !conn.IsConnected() {
			continue
		}
		if err := p.prepare(ctx, queue); err == nil {
			p.connected(queue)
		} else if ctx.Err() == nil {
			p.troubled(err)
			pause(ctx, presenceEvery)
		}
	}
}

// prepare makes the stream, and a consumer for each kind, which its workers share.
// They are in the broker's memory, as an offer is worth nothing after a few seconds.
func (p *Pool) prepare(ctx context.Context, queue jetstream.JetStream) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	stream, err := queue.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: streamName, Subjects: []string{offerSubjects + "*"}, Retention: jetstream.WorkQueuePolicy,
		Storage: jetstream.MemoryStorage, MaxAge: 2 * claimWithin, MaxBytes: 1 << 20,
	})
	for i := 0; err == nil && i < len(p.kinds); i++ {
		_, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: p.kinds[i].Name, FilterSubject: offerSubjects + p.kinds[i].Name, AckPolicy: jetstream.AckExplicitPolicy, AckWait: time.Second,
		})
	}
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return errors.New("JetStream is not switched on there")
	}
	return err
}

func (p *Pool) currentQueue() jetstream.JetStream {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.queue
}

func (p *Pool) connected(queue jetstream.JetStream) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.queue, p.trouble = queue, ""
	p.log.Info("work will be offered to workers", "broker", p.dialer.address)
}

// troubled stops the offers until the queue has been prepared again.
func (p *Pool) troubled(err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.trouble == "" {
		p.log.Warn("the broker cannot be used, so the server does all the work until it can", "broker", p.dialer.address, "cause", wordsFor(err))
	}
	p.queue, p.trouble = nil, wordsFor(err)
}

// greet answers a worker's presence.
func (p *Pool) greet(message *nats.Msg) {
	const mostBytes = 16 << 10
	var said presence
	if len(message.Data) > mostBytes || json.Unmarshal(message.Data, &said) != nil || said.ID == "" {
		return
	}
	p.note(said, time.Now())
	// Neither can fail but for a broker that has gone, and the worker asks again.
	reply, _ := json.Marshal(welcome{p.version, p.signer.sign(toGreet, "", time.Now().Add(signedFor))})
	_ = message.Respond(reply)
}
