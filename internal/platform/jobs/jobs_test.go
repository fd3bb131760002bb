package jobs

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/db/dbtest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

type chore struct {
	Name string `json:"name"`
}

func (chore) Kind() string { return "chore" }
func (chore) Lane() Lane   { return Background }

type errand struct{}

func (errand) Kind() string { return "errand" }
func (errand) Lane() Lane   { return Scanning }

// process is one run of the program on a store.
type process struct {
	*Queue
	t       *testing.T
	store   dbtest.Store
	logPath string
	// started receives each chore as its handler begins.
	started chan string
}

// start makes a queue whose chores end as finish says, or at once if it is nil.
func start(t *testing.T, store dbtest.Store, finish func(context.Context, chore) error) *process {
	logFile, err := os.Create(filepath.Join(t.TempDir(), "log"))
	testenv.Must(t, err)
	t.Cleanup(func() { logFile.Close() })
	queue, err := New(store.Store, slog.New(slog.NewTextHandler(logFile, nil)))
	testenv.Must(t, err)
	p := &process{queue, t, store, logFile.Name(), make(chan string, 100)}
	Handle(queue, func(ctx context.Context, job chore) error {
		if p.started <- job.Name; finish == nil {
			return nil
		}
		return finish(ctx, job)
	})
	return p
}

func (p *process) run() (stop func()) {
	ctx, cancel := context.WithCancel(p.t.Context())
	stopped := make(chan error)
	go func() { stopped <- p.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		testenv.Must(p.t, <-stopped)
	})
	p.t.Cleanup(stop)
	return stop
}

func (p *process) enqueue(jobs ...Job) {
	p.t.Helper()
	for _, job := range jobs {
		p.store.Change(func(tx *db.Tx) error { return p.Enqueue(p.t.Context(), tx, job) })
	}
}

func (p *process) expect(names ...string) {
	p.t.Helper()
	for _, name := range names {
		select {
		case got := <-p.started:
			testenv.Equal(p.t, "the next chore", got, name)
		case <-time.After(time.Minute):
			p.t.Fatalf("%s never started", name)
		}
	}
}

func (p *process) states() []string {
	return p.store.Strings(`SELECT concat_ws(' ', args ->> 'name', state, attempt) FROM river_job ORDER BY id`)
}

func (p *process) logged() string {
	contents, err := os.ReadFile(p.logPath)
	testenv.Must(p.t, err)
	return string(contents)
}

func (p *process) busy(lane Lane) bool {
	busy, err := Busy(p.store.Read(p.t.Context()), lane)
	testenv.Must(p.t, err)
	return busy
}

func untilStopped(ctx context.Context, _ chore) error {
	<-ctx.Done()
	return errors.New("ffmpeg was killed")
}

func TestJobsRunInOrderUnlessTheirTransactionRolledBack(t *testing.T) {
	t.Parallel()
	p := start(t, dbtest.New(t), nil)
	refusal := errors.New("no")
	p.enqueue(chore{"first"})
	err := p.store.Try(func(tx *db.Tx) error { return errors.Join(p.Enqueue(t.Context(), tx, chore{"undone"}), refusal) })
	testenv.Equal(t, "the transaction's error", err.Error(), "no")
	p.enqueue(chore{"second"})
	testenv.Equal(t, "busy lanes", []bool{p.busy(Background), p.busy(Scanning)}, []bool{true, false})

	stop := p.run()
	p.expect("first", "second")
	testenv.Eventually(t, "the lane fell idle", func() bool { return !p.busy(Background) })
	stop()
	testenv.Equal(t, "jobs", p.states(), []string{"first completed 1", "second completed 1"})
	testenv.Equal(t, "log", p.logged(), "")
}

func TestWaitingJobIsNotAddedTwiceButARunningOneIs(t *testing.T) {
	t.Parallel()
	p := start(t, dbtest.New(t), untilStopped)
	const name = `<é & "a">`
	p.enqueue(chore{name}, chore{name}, chore{"other"}, chore{name})
	testenv.Equal(t, "waiting", p.states(), []string{name + " available 0", "other available 0"})
	p.run()
	p.expect(name)
	p.enqueue(chore{name}, chore{name}, chore{"other"})
	testenv.Equal(t, "once it runs", p.states(), []string{name + " running 1", "other available 0", name + " available 0"})
}

func TestLongJobHoldsUpOnlyItsOwnLane(t *testing.T) {
	t.Parallel()
	p := start(t, dbtest.New(t), untilStopped)
	Handle(p.Queue, func(context.Context, errand) error {
		p.started <- "errand"
		return nil
	})
	p.enqueue(chore{"long"}, chore{"behind it"})
	p.run()
	p.expect("long")
	p.enqueue(errand{})
	p.expect("errand")
}

func TestJobsLeftRunningByAKillRunAgainUnlessOutOfAttempts(t *testing.T) {
	t.Parallel()
	store := dbtest.New(t)
	start(t, store, nil).enqueue(chore{"fatal"}, chore{"interrupted"})
	store.Exec(`
		UPDATE river_job SET state = 'running', attempted_at = datetime('now'),
			attempt = iif(args ->> 'name' = 'fatal', max_attempts, 1)`)
	store.Exec(`INSERT INTO river_leader VALUES (datetime('now'), datetime('now', '+1 day'), 'the dead process', 'default')`)

	p := start(t, store, nil)
	p.Every(24*time.Hour, chore{"daily"}) // which only a leader enqueues
	p.run()
	p.expect("interrupted", "daily")
	testenv.Eventually(t, "the lane fell idle", func() bool { return !p.busy(Background) })
	testenv.Equal(t, "jobs", p.states(), []string{"fatal discarded 5", "interrupted completed 2", "daily completed 1"})
	discarded, err := p.client.JobGet(t.Context(), 1)
	testenv.Must(t, err)
	testenv.Equal(t, "River reads when it was discarded", discarded.FinalizedAt != nil, true)
}

func TestStoppingCostsAJobNoAttempt(t *testing.T) {
	t.Parallel()
	store := dbtest.New(t)
	p := start(t, store, untilStopped)
	p.enqueue(chore{"long"})
	stop := p.run()
	p.expect("long")
	stop()
	testenv.Equal(t, "jobs", p.states(), []string{"long available 0"})
	testenv.Equal(t, "log", p.logged(), "")

	next := start(t, store, nil)
	next.run()
	next.expect("long")
}

func TestFailureOrPanicIsLoggedAndTriedAgain(t *testing.T) {
	t.Parallel()
	for says, fail := range map[string]func() error{
		`msg="job failed" kind=chore attempt=1 error=jammed`:   func() error { return errors.New("jammed") },
		`msg="job panicked" kind=chore attempt=1 cause=jammed`: func() error { panic("jammed") },
	} {
		p := start(t, dbtest.New(t), func(context.Context, chore) error { return fail() })
		p.enqueue(chore{"wash"})
		stop := p.run()
		p.expect("wash", "wash")
		stop()
		if !strings.Contains(p.logged(), says) {
			t.Errorf("the log lacks %s:\n%s", says, p.logged())
		}
	}
}

func TestJobWithNoHandlerOrTwoStopsStartUp(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		wire func(*process)
		says string
	}{
		"two":               {func(p *process) { Handle(p.Queue, untilStopped) }, `"chore" is already registered`},
		"none for periodic": {func(p *process) { p.Every(time.Hour, errand{}) }, `no handler for the job "errand"`},
		"none for stored": {func(p *process) {
			p.store.Exec(`INSERT INTO river_job (kind, queue) VALUES ('errand', 'scanning')`)
		}, `no handler for the job "errand"`},
	} {
		p := start(t, dbtest.New(t), nil)
		c.wire(p)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		if err := p.Run(ctx); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %v", name, err)
		}
		cancel()
	}
}

func TestJobWithNoHandlerIsNotAccepted(t *testing.T) {
	t.Parallel()
	p := start(t, dbtest.New(t), nil)
	err := p.store.Try(func(tx *db.Tx) error { return p.Enqueue(t.Context(), tx, errand{}) })
	if err == nil || !strings.Contains(err.Error(), "errand") {
		t.Errorf("got %v", err)
	}
	testenv.Equal(t, "jobs", p.states(), []string{})
}
