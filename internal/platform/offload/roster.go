package offload

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	// awayAfter allows for two presences that are missed.
	awayAfter   = 3 * presenceEvery
	forgottenIn = 24 * time.Hour
	mostWorkers = 500
	restAfter   = 3
	restFor     = time.Minute
)

// MostSlots is the most jobs of one kind that a worker can do at once.
const MostSlots = 256

// strikes keeps what fails time after time from costing every piece of work a wait.
type strikes struct {
	inARow int
	last   time.Time
}

func (s *strikes) record(failed bool) {
	if s.inARow, s.last = s.inARow+1, time.Now(); !failed {
		s.inARow = 0
	}
}

func (s *strikes) resting() bool {
	return s != nil && s.inARow >= restAfter && time.Since(s.last) < restFor
}

// member is a worker, as the server knows it.
type member struct {
	presence
	seen time.Time
	// lost is true from a job in which it fell silent until its next presence.
	lost    bool
	tallies map[string]*tally
}

type tally struct {
	strikes
	running, done, failed int
}

// State is whether a worker is given work, or why not.
type State string

// The states.
const (
	Ready        State = "ready"
	Connecting   State = "connecting"
	CannotReach  State = "cannot_reach_server"
	OtherVersion State = "other_version"
	Away         State = "away"
)

func (p *Pool) stateOf(m *member) State {
	switch {
	case m.lost || time.Since(m.seen) > awayAfter:
		return Away
	case m.Version != p.version:
		return OtherVersion
	case m.Reaches:
		return Ready
	case m.Problem != "":
		return CannotReach
	}
	return Connecting
}

func (p *Pool) note(said presence, now time.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	m := p.workers[said.ID]
	if m == nil {
		m = &member{tallies: map[string]*tally{}}
		for _, kind := range p.kinds {
			m.tallies[kind.Name] = &tally{}
		}
	}
	said.Slots = min(max(said.Slots, 0), MostSlots)
	m.presence, m.seen, m.lost = said, now, false
	// One that has been started again has a new id, and takes the place of its old self.
	maps.DeleteFunc(p.workers, func(_ string, other *member) bool {
		return p.stateOf(other) == Away && (other.Name == said.Name || now.Sub(other.seen) > forgottenIn)
	})
	if len(p.workers) < mostWorkers {
		p.workers[said.ID] = m
	}
}

func (p *Pool) suits(m *member, kind string, needs []string) bool {
	abilities, takes := m.Kinds[kind]
	return takes && p.stateOf(m) == Ready && !m.tallies[kind].resting() &&
		!slices.ContainsFunc(needs, func(need string) bool { return !slices.Contains(abilities, need) })
}

// slots counts the places that workers have for some work, and how many of them are free.
func (p *Pool) slots(kind string, needs []string) (all, free int) {
	if p.queue == nil || p.unclaimed[kind].resting() {
		return 0, 0
	}
	for _, m := range p.workers {
		if p.suits(m, kind, needs) {
			all, free = all+m.Slots, free+m.Slots-m.tallies[kind].running
		}
	}
	for _, l := range p.leases {
		if l.Name == kind && l.holder == nil {
			free--
		}
	}
	return all, free
}

// Slots is how many jobs of a kind the workers can do at once, for a caller to keep them busy.
func (p *Pool) Slots(kind Terms, needs ...string) int {
	if p == nil {
		return 0
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	all, _ := p.slots(kind.Name, needs)
	return all
}

// HasRoom reports whether a worker is free, so that nothing is prepared for an offer in vain.
func (p *Pool) HasRoom(kind Terms, needs ...string) bool {
	if p == nil {
		return false
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	_, free := p.slots(kind.Name, needs)
	return free > 0
}

// WorkerPool is how a server's workers stand.
type WorkerPool struct {
	Broker  *WorkerBroker  `json:"broker,omitempty" doc:"Absent unless the server was started with --nats."`
	Workers []WorkerStatus `json:"workers" doc:"Those seen since the server started, by name."`
}

// WorkerBroker is the state of the server's connection.
type WorkerBroker struct {
	Address   string `json:"address" doc:"Without any name, password or token."`
	Connected bool   `json:"connected"`
	Problem   string `json:"problem,omitempty"`
}

// WorkerStatus is one worker.
type WorkerStatus struct {
	ID         string       `json:"id" doc:"A new one each time that it is started."`
	Name       string       `json:"name"`
	Version    string       `json:"version"`
	State      State        `json:"state" enum:"ready,connecting,cannot_reach_server,other_version,away"`
	Problem    string       `json:"problem,omitempty" doc:"Why it cannot reach the server, in its own words."`
	LastSeenAt time.Time    `json:"last_seen_at"`
	JobsAtOnce int          `json:"jobs_at_once" doc:"Of each kind."`
	Kinds      []WorkerKind `json:"kinds"`
}

// WorkerKind is a worker's record with one kind of work, since the server or the worker started.
type WorkerKind struct {
	Kind    string   `json:"kind" doc:"segments, copies, thumbnails, recognition or alignment."`
	Needs   []string `json:"needs" doc:"The programs that it takes, if the worker lacks any of them."`
	Resting bool     `json:"resting" doc:"It has failed three times running, and is given one a minute until it succeeds."`
	Running int      `json:"running"`
	Done    int      `json:"done"`
	Failed  int      `json:"failed" doc:"Each was then done elsewhere."`
}

// Status says nothing of what the work is about.
func (p *Pool) Status() WorkerPool {
	status := WorkerPool{Workers: []WorkerStatus{}}
	if p == nil {
		return status
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	status.Broker = &WorkerBroker{p.dialer.address, p.queue != nil, p.trouble}
	for _, m := range p.workers {
		w := WorkerStatus{m.ID, m.Name, m.Version, p.stateOf(m), m.Problem, m.seen.UTC(), m.Slots, nil}
		for _, kind := range p.kinds {
			t, needs := m.tallies[kind.Name], []string{}
			if _, takes := m.Kinds[kind.Name]; !takes {
				for _, program := range kind.Programs {
					needs = append(needs, program.Name)
				}
			}
			w.Kinds = append(w.Kinds, WorkerKind{kind.Name, needs, t.resting(), t.running, t.done, t.failed})
		}
		status.Workers = append(status.Workers, w)
	}
	slices.SortFunc(status.Workers, func(a, b WorkerStatus) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return status
}
