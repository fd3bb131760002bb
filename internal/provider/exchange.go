package provider

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

const ofFiles = " files"

// Exchange holds every service, and opens Lines to those that are on.
type Exchange struct {
	store     *db.Store
	key       *secrets.MachineKey
	version   string
	transport http.RoundTripper
	services  []Service
	pacers    map[string]*pacer
	// unlisted holds the pacers of Unlisted Lines.
	unlisted sync.Map
}

// NewExchange takes the services in their usual order. A nil transport is Go's own.
func NewExchange(store *db.Store, key *secrets.MachineKey, version string, transport http.RoundTripper, services ...Service) *Exchange {
	e := &Exchange{store: store, key: key, version: version, transport: transport, services: services, pacers: map[string]*pacer{}}
	for _, service := range services {
		e.pacers[service.ID], e.pacers[service.ID+ofFiles] = &pacer{}, &pacer{}
	}
	return e
}

// Lines is the services that may be asked, in the administrator's order.
type Lines []*Line

// To returns the Line to a service, or nil if it is off.
func (lines Lines) To(id string) *Line {
	if i := slices.IndexFunc(lines, func(l *Line) bool { return l.ID == id }); i >= 0 {
		return lines[i]
	}
	return nil
}

// Fresh returns Lines that ask again rather than use what they have kept.
func (lines Lines) Fresh() (fresh Lines) {
	for _, line := range lines {
		fresh = append(fresh, line.Fresh())
	}
	return fresh
}

// Open returns a Line to each service that is on and has any key that it needs.
// While lookups are off there are none.
func (e *Exchange) Open(ctx context.Context) (Lines, error) {
	general, err := LoadSettings(e.store.Read(ctx))
	if err != nil || !general.Enabled {
		return nil, err
	}
	all, err := e.Configured(e.store.Read(ctx))
	var lines Lines
	for _, c := range all {
		if !c.Enabled || (c.NeedsKey() && c.key == "") {
			continue
		}
		line := &Line{Service: c.Service, Key: c.key, Language: general.Language, Country: general.Country, exchange: e, pacer: e.pacers[c.ID]}
		line.filePacer = e.pacers[c.ID+ofFiles]
		if line.agent = "Alcove/" + e.version; general.Contact != "" {
			line.agent += " (" + general.Contact + ")"
		}
		if line.base, err = parseAddress(cmp.Or(c.OwnBaseURL, c.BaseURL), general.Language); err == nil && c.OwnFilesURL != "" {
			line.files, err = parseAddress(c.OwnFilesURL, general.Language)
		}
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, err
}

// Unlisted opens a Line to a service that is not one of the Exchange's own. It leaves no
// trace in the cache or the record of health, and does not send the contact address. Each
// request needs lookups to be on, and allowed to say so.
func (e *Exchange) Unlisted(service Service, key string, allowed func(context.Context) (bool, error)) (*Line, error) {
	base, err := parseAddress(service.BaseURL, "")
	if err != nil {
		return nil, err
	}
	kept, _ := e.unlisted.LoadOrStore(service.ID+" "+service.BaseURL, &[2]pacer{})
	pacers := kept.(*[2]pacer)
	return &Line{
		Service: service, Key: key, exchange: e, pacer: &pacers[0], filePacer: &pacers[1],
		base: base, agent: "Alcove/" + e.version, allowed: allowed,
	}, nil
}

// Testing returns a Line for an administrator's test: it asks afresh, and its outcome is recorded.
func (l *Line) Testing() *Line {
	test := l.Fresh()
	test.testing = true
	return test
}

func (e *Exchange) permits(ctx context.Context, id string) (bool, error) {
	return e.store.Read(ctx).Query(`
		SELECT 1 FROM lookup_settings WHERE enabled AND NOT EXISTS (SELECT 1 FROM metadata_providers WHERE id = ? AND NOT enabled)`, id).Exists()
}

// Wake ends every service's rest, for when a person asks to try again or has changed the settings.
// One that asked to be left alone still is.
func (e *Exchange) Wake() {
	for _, p := range e.pacers {
		p.mutex.Lock()
		if p.last != nil && !p.last.throttled {
			p.last = nil
		}
		p.mutex.Unlock()
	}
}
