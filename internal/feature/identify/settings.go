package identify

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
)

// Lookups is all that an administrator sets about them.
type Lookups struct {
	provider.Settings
	Providers []Provider `json:"providers" doc:"In the order in which they are asked."`
}

// Provider is one outside service.
type Provider struct {
	ID             string            `json:"id"`
	Name           string            `json:"name"`
	Home           string            `json:"home"`
	Gives          string            `json:"gives"`
	Sends          string            `json:"sends" doc:"What it is told."`
	Credit         string            `json:"credit" doc:"The attribution that it asks for."`
	Enabled        bool              `json:"enabled"`
	KeyURL         string            `json:"key_url,omitempty" doc:"Where a key is got, if it needs one."`
	HasKey         bool              `json:"has_key"`
	DefaultBaseURL string            `json:"default_base_url"`
	BaseURL        string            `json:"base_url" doc:"Empty, unless a mirror is asked instead."`
	HasFiles       bool              `json:"has_files" doc:"Pictures or downloads come from other hosts of its own."`
	FilesURL       string            `json:"files_url"`
	LibraryIDs     []db.ID           `json:"library_ids" doc:"The libraries that it is limited to, of which some may have been removed. Empty is all."`
	Health         []provider.Health `json:"health" doc:"Its changes of health and its tests, newest first."`
}

func (i *Identifier) getLookups(ctx context.Context, call *access.Call, _ *struct{}) (l Lookups, err error) {
	read := call.Read(ctx)
	if l.Settings, err = provider.LoadSettings(read); err != nil {
		return l, err
	}
	all, err := i.exchange.Configured(read)
	for _, c := range all {
		health, err := provider.History(read, c.ID)
		libraries, failure := plugin.Limits(read, plugin.Source(c.ID))
		if err = cmp.Or(err, failure); err != nil {
			return l, err
		}
		l.Providers = append(l.Providers, Provider{
			ID: c.ID, Name: c.Name, Home: c.Home, Gives: c.Gives, Sends: c.Sends, Credit: c.Credit, Enabled: c.Enabled,
			KeyURL: c.KeyURL, HasKey: c.HasKey(), DefaultBaseURL: c.BaseURL, BaseURL: c.OwnBaseURL,
			HasFiles: len(c.FileHosts) > 0, FilesURL: c.OwnFilesURL, Health: health, LibraryIDs: append([]db.ID{}, libraries...),
		})
	}
	return l, err
}

// LookupsChange is what to alter. What is absent stays.
type LookupsChange struct {
	Enabled  *bool   `json:"enabled,omitempty"`
	Language *string `json:"language,omitempty" pattern:"^[a-z]{2,3}$" example:"en"`
	Country  *string `json:"country,omitempty" pattern:"^[A-Z]{2}$" example:"US"`
	Contact  *string `json:"contact,omitempty" maxLength:"200"`
}

func (i *Identifier) changeLookups(ctx context.Context, call *access.Call, in *struct{ Body LookupsChange }) (Lookups, error) {
	err := call.Curate(ctx, nil, func(tx *db.Tx) error {
		before, err := provider.LoadSettings(tx)
		after := provider.Settings{
			Enabled: *cmp.Or(in.Body.Enabled, &before.Enabled), Language: *cmp.Or(in.Body.Language, &before.Language),
			Country: *cmp.Or(in.Body.Country, &before.Country), Contact: strings.TrimSpace(*cmp.Or(in.Body.Contact, &before.Contact)),
		}
		if err = cmp.Or(err, after.Save(tx)); err != nil {
			return err
		}
		return i.reconsider(ctx, tx, after.Language != before.Language || after.Country != before.Country)
	})
	if err != nil {
		return Lookups{}, err
	}
	return i.getLookups(ctx, call, nil)
}

// reconsider makes due the titles that new settings may help, or all if they change what is said of a match.
func (i *Identifier) reconsider(ctx context.Context, tx *db.Tx, matchedToo bool) error {
	i.exchange.Wake()
	tx.Exec(`
		UPDATE identity_jobs SET next_retry_at = min(coalesce(next_retry_at, ?1), ?1), attempts = 0
		WHERE outcome IS NOT 'kept_as_is' AND (?2 OR outcome IS NOT 'matched' OR last_error IS NOT NULL)`, tx.Now, matchedToo)
	return i.Request(ctx, tx)
}

// ByProvider is the input of a route that names one.
type ByProvider struct {
	Provider string `path:"provider"`
}

func (i *Identifier) changeProvider(ctx context.Context, call *access.Call, in *struct {
	ByProvider
	Body provider.Change
}) (Lookups, error) {
	err := call.Curate(ctx, nil, func(tx *db.Tx) error {
		if err := i.exchange.Configure(tx, in.Provider, in.Body); err != nil {
			return err
		}
		gained := *cmp.Or(in.Body.Enabled, new(false)) || *cmp.Or(in.Body.Key, new("")) != ""
		return i.reconsider(ctx, tx, gained)
	})
	if err != nil {
		return Lookups{}, err
	}
	return i.getLookups(ctx, call, nil)
}

// ProviderTest is how one request went.
type ProviderTest struct {
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

func (i *Identifier) testProvider(ctx context.Context, _ *access.Call, in *ByProvider) (ProviderTest, error) {
	lines, err := i.exchange.Open(ctx)
	line := lines.To(in.Provider)
	switch {
	case err != nil || Names()[in.Provider] == "":
		return ProviderTest{}, cmp.Or(err, problem.ErrNotFound)
	case line == nil:
		return ProviderTest{}, problem.Conflict("Nothing is sent to %s until lookups are on, it is on, and it has any key that it needs.", Names()[in.Provider])
	}
	err = clientOn(line.Testing()).Test(ctx)
	if failure, outside := errors.AsType[*provider.Failure](err); outside {
		return ProviderTest{Detail: failure.Error() + "."}, nil
	}
	if absent(err) {
		return ProviderTest{Detail: line.Name + " answered, but not with what was asked for. Check its address."}, nil
	}
	return ProviderTest{true, line.Name + " answered."}, explain(err)
}
