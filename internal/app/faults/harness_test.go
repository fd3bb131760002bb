package faults_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/operations"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// scenario is one job that changes files. Each of its steps costs two rounds, so it should have few files.
type scenario struct {
	name string
	// prepare writes files and scans them, and ends with the request that queues the job. Two people are then given a place in every title.
	prepare func(t *testing.T, a *apptest.Alcove, w *world)
	// check, if set, looks at the end of the undisturbed run. Every other round must end as that one does.
	check func(t *testing.T, a *app.App, w *world)
	// again, if set, is what a person or a schedule does after a failure, besides pressing Retry.
	again func(t *testing.T, a *app.App)
	// scans is for a job that runs among the scans, whose commits are then its steps too.
	scans bool

	// What the job is meant to do that would otherwise be a fault: make a second copy, change
	// the bytes of files, take titles out of the library, remove files for good.
	duplicates, rewrites, deletes, destroys bool
}

var stopsInRecovery = flag.Int("again", 0, "at how many steps to stop each recovery from a stop")

func TestNoFaultHarmsAFile(t *testing.T) {
	all := scenarios()
	for i, s := range all {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			r := rehearse(t, s)
			if t.Failed() {
				return
			}
			r.stopAt(r.stops, "stopped at ", *stopsInRecovery)
			r.failAtEachStep()
			kills := (*killsInAll + i) / len(all)
			r.kill(kills)
			t.Logf("%d steps, %d stops, %d kills", len(r.steps), len(r.stops), kills)
		})
	}
}

// rig runs a scenario again and again from one prepared image.
type rig struct {
	*world
	expectation
	start image
	record
}

// record is the steps of one run.
type record struct {
	steps []string
	// stops holds what a kill before each step would leave, unless that is what the last would.
	stops []stop
}

func (c *record) keep(w *world) func(name string) error {
	return func(name string) error {
		c.steps = append(c.steps, name)
		if left := w.capture(true); len(c.stops) == 0 || !left.same(c.stops[len(c.stops)-1].left) {
			c.stops = append(c.stops, stop{c.nameOf(len(c.steps) - 1), left})
		}
		return nil
	}
}

func (c *record) nameOf(step int) string { return fmt.Sprintf("step %d (%s)", step, c.steps[step]) }

type stop struct {
	at   string
	left image
}

// rehearse prepares a scenario and runs it undisturbed.
func rehearse(t *testing.T, s scenario) *rig {
	r := &rig{world: newWorld(t), expectation: expectation{scenario: s}}
	if !t.Run("prepare", func(t *testing.T) {
		a := apptest.NewAt(t, r.Folder("media"), func(c *app.Config) { c.DataDir = r.data() })
		s.prepare(t, a, r.world)
		giveEveryoneAPlace(a)
		r.before = r.observe(a.App)
	}) {
		t.FailNow()
	}
	r.start = r.capture(true)
	r.run(r.start, r.keep(r.world), func(a *app.App) {
		r.report("undisturbed", r.unannounced(append(slices.Clone(r.stops), stop{"the end", r.capture(false)})))
		r.scan(a)
		r.after = r.observe(a)
		r.report("undisturbed", slices.Concat(r.broken(r.after), r.after.unfinished))
		if slices.Equal(slices.Sorted(slices.Values(r.before.lines()[len(r.before.unfinished):])), slices.Sorted(slices.Values(r.after.lines()))) {
			t.Error("the job changed nothing")
		}
		if s.check != nil {
			s.check(t, a, r.world)
		}
	})
	return r
}

// unannounced finds changes that were made with no step between them, at which no round would stop or fail.
// One step may give one name and take one away.
func (r *rig) unannounced(stops []stop) (faults []string) {
	before := r.start
	for _, s := range stops {
		if given, taken := r.onlyIn(s.left, before), r.onlyIn(before, s.left); len(given) > 1 || len(taken) > 1 {
			faults = append(faults, fmt.Sprintf("before %s, one step made %q and removed %q", s.at, given, taken))
		}
		before = s.left
	}
	return faults
}

func giveEveryoneAPlace(a *apptest.Alcove) {
	a.Exec(`
		INSERT INTO profiles (id, household_id, display_name, avatar_color, role, created_at)
		SELECT ?, household_id, 'Housemate', avatar_color, 'StandardUser', created_at FROM profiles WHERE id = ?`, db.NewID(), a.Profile)
	a.Exec(`
		INSERT OR IGNORE INTO user_states (profile_id, work_id, asset_id, percent, finished, updated_at)
		SELECT p.id, e.work_id, a.id, 1 + abs(a.sample_hash % 80) + length(p.display_name), 0, a.ingested_at
		FROM profiles p, media_assets a JOIN editions e ON e.id = a.edition_id`)
}

// run starts Alcove on an image, or on the world as it is, and works until nothing is left. step, which
// may be nil, is asked about what the jobs that change files do, and not about the scans that follow them.
func (r *rig) run(from image, step func(name string) error, then func(*app.App)) {
	if from != nil {
		r.restore(from)
	}
	var armed atomic.Bool
	a := open(r.t, r.data(), func(name string) error {
		if step == nil || !armed.Load() {
			return nil
		}
		return step(name)
	})
	defer func() { apptest.Must(r.t, a.Close()) }()
	ctx := r.t.Context()
	apptest.Must(r.t, a.Jobs().Restart(ctx, jobs.Filing))
	for busy := true; busy; {
		armed.Store(true)
		err := a.Jobs().WorkOff(ctx, jobs.Filing)
		armed.Store(r.scans)
		apptest.Must(r.t, errors.Join(err, a.Jobs().WorkOff(ctx, jobs.Scanning)))
		busy, err = jobs.Busy(a.Store.Read(ctx), jobs.Filing)
		apptest.Must(r.t, err)
	}
	armed.Store(false)
	then(a)
}

// stopAt recovers from each stop. It then stops that recovery in its turn, at so many of its first steps.
func (r *rig) stopAt(stops []stop, round string, again int) {
	for _, s := range stops {
		var recovery record
		var step func(string) error
		if again > 0 {
			step = recovery.keep(r.world)
		}
		r.report(round+s.at, r.lost(r.files(s.left)))
		r.run(s.left, step, func(a *app.App) { r.judge(round+s.at, a) })
		r.stopAt(recovery.stops[:min(again, len(recovery.stops))], round+s.at+" and then at ", 0)
	}
}

func (r *rig) failAtEachStep() {
	for failing, name := range r.steps {
		if strings.HasPrefix(name, "record ") {
			continue // it only announces the commit that is the next step
		}
		taken := 0
		r.run(r.start, func(string) error {
			if taken++; taken-1 == failing {
				return syscall.EIO
			}
			return nil
		}, func(a *app.App) { r.judge("failed at "+r.nameOf(failing), a) })
	}
}

// judge holds a recovered Alcove to the invariants, then has it finish the job, as a person would.
func (r *rig) judge(round string, a *app.App) {
	ctx := r.t.Context()
	apptest.Must(r.t, a.Filer.Recover(ctx)) // as the scan with which a server starts does
	recovered := r.observe(a)
	r.report(round+" and recovered", r.broken(recovered))
	if len(r.differences(recovered)) > 0 {
		apptest.Must(r.t, a.Store.Write(ctx, "", func(tx *db.Tx) error {
			failed, err := operations.List(tx, operations.Filter{States: []operations.State{operations.Failed}}, 100)
			for _, op := range failed {
				if op.Reason == "" && op.FlaggedFiles == 0 {
					r.t.Errorf("%s: %q failed for no reason", round, op.Title)
				}
				err = errors.Join(err, a.Operations.Do(ctx, tx, op.ID, a.Operations.Actions(op)[0]))
			}
			return err
		}))
		if r.again != nil {
			r.again(r.t, a)
		}
		apptest.Must(r.t, a.WorkOff(ctx))
	}
	r.scan(a)
	end := r.observe(a)
	r.report(round+", retried and scanned", slices.Concat(r.broken(end), r.differences(end)))
}

func (r *rig) scan(a *app.App) {
	_, err := a.Scanner.Scan(r.t.Context(), db.ID{})
	apptest.Must(r.t, err)
}

func (r *rig) report(round string, faults []string) {
	r.t.Helper()
	if slices.Sort(faults); len(faults) > 0 {
		r.t.Errorf("%s:\n%s", round, strings.ReplaceAll(strings.Join(slices.Compact(faults), "\n"), r.roots[0], ""))
	}
}
