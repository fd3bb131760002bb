package faults_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

var (
	killsInAll = flag.Int("kills", 20, "how many processes to kill, shared among the scenarios")
	seed       = flag.Uint64("seed", 1, "chooses the moments at which they are killed")
)

const (
	dataVariable, stepVariable = "VICTIM_DATA", "VICTIM_STEP"
	// longestStep is about as long as a step takes, so that a kill lands anywhere within one.
	longestStep = 600 * time.Microsecond
	reached     = '!'
)

// kill kills real processes at work on the job. Every third is one that was recovering from the kill before.
func (r *rig) kill(times int) {
	random := rand.New(rand.NewPCG(*seed, xxh3.HashString(r.name)))
	for killed, missed := 0, 0; killed < times; {
		r.restore(r.start)
		round := fmt.Sprintf("with seed %d, killed", *seed)
		for step, more := random.IntN(len(r.steps)), true; more && killed < times; step = random.IntN(4) {
			if !r.killAt(step, time.Duration(random.Int64N(int64(longestStep)))) {
				if missed++; missed > 2*times+10 {
					r.t.Fatal("the job keeps ending before it can be killed")
				}
				break
			}
			killed++
			more, round = killed%3 == 2, fmt.Sprintf("%s in step %d", round, step)
			r.report(round, r.lost(r.files(r.capture(false))))
		}
		r.run(nil, nil, func(a *app.App) {
			r.judge(round, a)
			for _, finding := range a.Check(r.t.Context()) {
				r.report(round, finding.Damage)
			}
		})
	}
}

// killAt starts a process and kills it a moment after it begins a step. It is false if the work ended first.
func (r *rig) killAt(step int, after time.Duration) bool {
	victim := exec.CommandContext(r.t.Context(), os.Args[0], "-test.run=^TestVictim$", "-test.timeout=2m")
	victim.Env = append(os.Environ(), dataVariable+"="+r.data(), stepVariable+"="+strconv.Itoa(step))
	goOn, inErr := victim.StdinPipe()
	told, outErr := victim.StdoutPipe()
	apptest.Must(r.t, errors.Join(inErr, outErr, victim.Start()))
	first := make([]byte, 1)
	if _, err := io.ReadFull(told, first); err != nil || first[0] != reached {
		rest, _ := io.ReadAll(told)
		if err := victim.Wait(); err != nil {
			r.t.Fatalf("the process ended by itself: %v: %s%s", err, first, rest)
		}
		return false
	}
	_, err := goOn.Write(first)
	for began := time.Now(); time.Since(began) < after; { //nolint:revive // a sleep is too coarse
	}
	apptest.Must(r.t, errors.Join(err, victim.Process.Kill()))
	if _ = victim.Wait(); victim.ProcessState.Success() {
		r.t.Fatal("the process outlived its kill")
	}
	return true
}

// TestVictim is the process that is killed. It works the real queue, tells of one step, and
// never takes the next, so that the kill lands in that step however busy the machine is.
func TestVictim(t *testing.T) {
	fatal, err := strconv.Atoi(os.Getenv(stepVariable))
	if err != nil {
		t.Skip("skipped: only another test starts it")
	}
	// Below zero while the store opens, and for the commit with which the queue starts.
	var next atomic.Int64
	next.Store(-1 << 30)
	a := open(t, os.Getenv(dataVariable), func(string) (err error) {
		switch step := int(next.Add(1) - 1); {
		case step == fatal:
			if _, err = os.Stdout.Write([]byte{reached}); err == nil {
				_, err = os.Stdin.Read(make([]byte, 1))
			}
		case step > fatal:
			time.Sleep(time.Hour)
		}
		return err
	})
	next.Store(-1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _ = a.Jobs().Run(ctx) }()
	apptest.Eventually(t, "the work ended", func() bool {
		filing, err := jobs.Busy(a.Store.Read(ctx), jobs.Filing)
		scanning, failure := jobs.Busy(a.Store.Read(ctx), jobs.Scanning)
		return !filing && !scanning && errors.Join(err, failure) == nil && next.Load() >= 0 && int(next.Load()) <= fatal && next.CompareAndSwap(next.Load(), -1<<30)
	})
}
