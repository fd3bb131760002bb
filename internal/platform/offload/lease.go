package offload

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	claimWithin = 5 * time.Second
	// stuckAfter is how long a job may go without reading, writing or getting further.
	stuckAfter = 20 * time.Minute

	// The same, for work that a person awaits. Its limit is on the whole job.
	awaitedClaimWithin = 1500 * time.Millisecond
	awaitedSilence     = 3 * time.Second
	awaitedLimit       = 30 * time.Second
)

var (
	errUnclaimed = errors.New("no worker took it")
	errLost      = errors.New("the worker has gone")
	errTooSlow   = errors.New("the worker took too long")
	errEnded     = errors.New("the job has ended")
)

// work is an Order of any Request and Result.
type work struct {
	Terms
	request   []byte
	inputs    []Input
	needs     []string
	output    func() (io.Writer, error)
	mostBytes int64
	reached   func(float64)
	accept    func(result []byte) error
}

// lease is one attempt at some work. It has one holder at most, and takes one report.
type lease struct {
	work
	id string
	// holder is guarded by the Pool's mutex.
	holder *member

	beats   chan float64
	dropped chan struct{}
	reports chan report
	// ended is closed under writing, so that no write follows it.
	ended chan struct{}
	// moved is set by each read and write.
	moved atomic.Bool

	writing sync.Mutex
	out     io.Writer
	written int64
	sum     hash.Hash
}

// offer reports whether a worker has done the work, and its result was accepted.
func (p *Pool) offer(ctx context.Context, w work) bool {
	err := p.attempt(ctx, w)
	if errors.Is(err, errLost) && !w.Awaited {
		err = p.attempt(ctx, w)
	}
	return err == nil
}

func (p *Pool) attempt(ctx context.Context, w work) (err error) {
	l := &lease{
		work: w, id: rand.Text(), out: io.Discard, sum: sha256.New(),
		beats: make(chan float64), dropped: make(chan struct{}), reports: make(chan report), ended: make(chan struct{}),
	}
	if w.output != nil {
		if l.out, err = w.output(); err != nil {
			return err
		}
	}
	queue := p.open(l)
	if queue == nil {
		return errUnclaimed
	}
	outcome, err := p.follow(ctx, l, queue)
	holder := p.end(l)
	if err == nil {
		err = l.judge(outcome)
	}
	if ctx.Err() == nil { // or it was only not wanted any more
		p.record(l, holder, err)
	}
	return err
}

// open takes a worker's place for l, and returns where to offer it, or nil if there is no place.
func (p *Pool) open(l *lease) jetstream.JetStream {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if _, free := p.slots(l.Name, l.needs); free <= 0 {
		return nil
	}
	p.leases[l.id] = l
	return p.queue
}

// follow offers l, and waits for its report. From the claim on, the broker has no part in it.
func (p *Pool) follow(ctx context.Context, l *lease, queue jetstream.JetStream) (report, error) {
	wait, silence, limit := claimWithin, longestSilence, stuckAfter
	if l.Awaited {
		wait, silence, limit = awaitedClaimWithin, awaitedSilence, awaitedLimit
	}
	quiet, whyQuiet := time.NewTimer(wait), errUnclaimed
	defer quiet.Stop()
	publishing, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	signature := p.signer.sign(toClaim, l.id, time.Now().Add(2*claimWithin))
	if _, err := queue.Publish(publishing, offerSubjects+l.Name, []byte(signature), jetstream.WithRetryAttempts(0)); err != nil {
		if ctx.Err() == nil {
			p.troubled(err)
		}
		return report{}, err
	}
	for since, furthest := time.Now(), 0.0; ; {
		select {
		case outcome := <-l.reports:
			return outcome, nil
		case <-ctx.Done():
			return report{}, ctx.Err()
		case <-quiet.C:
			return report{}, whyQuiet
		case <-l.dropped:
			return report{}, errLost
		case reached := <-l.beats:
			if !l.Awaited && (l.moved.Swap(false) || reached > furthest) {
				since = time.Now()
			} else if time.Since(since) > limit {
				return report{}, errTooSlow
			}
			if furthest = max(furthest, reached); l.reached != nil {
				l.reached(furthest)
			}
			quiet.Reset(silence)
			whyQuiet = errLost
		}
	}
}

// end shuts every worker out of l, and returns the one that held it, if any.
func (p *Pool) end(l *lease) *member {
	l.writing.Lock()
	close(l.ended)
	l.writing.Unlock()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	delete(p.leases, l.id)
	if l.holder != nil {
		l.holder.tallies[l.Name].running--
	}
	return l.holder
}

func (l *lease) judge(outcome report) error {
	if outcome.Failure != "" {
		return fmt.Errorf("it says: %.300s", outcome.Failure)
	}
	if !bytes.Equal(outcome.OutputSHA256, l.sum.Sum(nil)) {
		return errors.New("its output did not arrive as it was made")
	}
	if err := l.accept(outcome.Result); err != nil {
		return fmt.Errorf("its result was refused: %w", err)
	}
	return nil
}

func (p *Pool) record(l *lease, holder *member, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if holder == nil || errors.Is(err, errUnclaimed) {
		p.unclaimed[l.Name].record(errors.Is(err, errUnclaimed))
		return
	}
	p.unclaimed[l.Name].record(false)
	t := holder.tallies[l.Name]
	if t.record(err != nil); err == nil {
		t.done++
		return
	}
	t.failed++
	holder.lost = holder.lost || errors.Is(err, errLost)
	p.log.Warn("work was taken back from a worker", "worker", holder.Name, "kind", l.Name, "cause", err)
}

func (l *lease) hasEnded() bool {
	select {
	case <-l.ended:
		return true
	default:
		return false
	}
}

// Write takes a part of the worker's output.
func (l *lease) Write(part []byte) (int, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if l.hasEnded() {
		return 0, errEnded
	}
	if l.written += int64(len(part)); l.written > l.mostBytes {
		return 0, fmt.Errorf("the output is over %d bytes", l.mostBytes)
	}
	l.moved.Store(true)
	l.sum.Write(part)
	return l.out.Write(part)
}

// leased is an input that can be read for as long as its lease lasts. It moves no file's position.
type leased struct {
	from  io.ReaderAt
	lease *lease
}

func (r leased) ReadAt(into []byte, offset int64) (int, error) {
	if r.lease.hasEnded() {
		return 0, errEnded
	}
	r.lease.moved.Store(true)
	return r.from.ReadAt(into, offset)
}
