package identify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/sdk"
)

// A provider has library limits and an Activity, as a plugin has.

// withinLimitsOf returns the SQL condition that a provider may be asked about a library, which is an expression.
func withinLimitsOf(source, library string) string {
	return plugin.WithinLimits(`'`+plugin.Source(source)+`'`, library)
}

// linesFor parts the lines that may be asked about a library's titles from those that are limited to others.
func linesFor(read db.Reader, lines provider.Lines, library db.ID) (allowed, limited provider.Lines, err error) {
	elsewhere, err := db.Column[string](read.Query(`
		SELECT plugin_id FROM main.plugin_library_limits GROUP BY plugin_id HAVING NOT max(library_id IS ?)`, library))
	for _, line := range lines {
		if slices.Contains(elsewhere, plugin.Source(line.ID)) {
			limited = append(limited, line)
		} else {
			allowed = append(allowed, line)
		}
	}
	return allowed, limited, err
}

// report adds to the Activity of the providers that this lookup newly matched with, failed on or passed over.
func (l *lookup) report(tx *db.Tx, failed error) (err error) {
	record := func(id string, a plugin.Activity) { err = cmp.Or(err, plugin.Record(tx, plugin.Source(id), "", a)) }
	if l.outcome == Matched && l.matchBefore != l.provider+" "+l.key {
		record(l.provider, plugin.Activity{Kind: sdk.ActivityRun, Work: l.work.ID, ItemsChanged: 1, Summary: "It matched a title."})
	}
	if failure, outside := errors.AsType[*provider.Failure](failed); outside && !failure.Resting {
		if at := slices.IndexFunc(l.lines, func(line *provider.Line) bool { return line.Name == failure.Service }); at >= 0 {
			record(l.lines[at].ID, plugin.Activity{Kind: sdk.ActivityFailure, Cause: causeOf(failure), Work: l.work.ID, Summary: failure.Error() + "."})
		}
	}
	for _, passed := range cataloguesFor(l.limited, l.query.Kind) {
		record(passed.line.ID, plugin.Activity{Kind: sdk.ActivitySkipped, Cause: sdk.NotAllowedAudience, Summary: "It was not asked about a title, as it is limited to other libraries."})
	}
	return err
}

func causeOf(failure *provider.Failure) sdk.Cause {
	switch {
	case failure.Throttled():
		return sdk.ServiceRateLimited
	case failure.KeyRejected:
		return sdk.KeyRejected
	case failure.Unreachable:
		return sdk.ServiceUnreachable
	}
	return sdk.ServiceRefused
}

// ProviderLibraries is the libraries that a provider is limited to.
type ProviderLibraries struct {
	LibraryIDs []db.ID `json:"library_ids" maxItems:"500" doc:"None of them the Vault's. Empty lifts the limit."`
}

func (i *Identifier) limitProvider(ctx context.Context, call *access.Call, in *struct {
	ByProvider
	Body ProviderLibraries
}) error {
	if Names()[in.Provider] == "" {
		return problem.ErrNotFound
	}
	return call.Curate(ctx, nil, func(tx *db.Tx) error {
		id, chosen := plugin.Source(in.Provider), in.Body.LibraryIDs
		before, err := plugin.Limits(tx, id)
		if err = cmp.Or(err, plugin.SetLimits(tx, id, chosen)); err != nil {
			return err
		}
		gained := len(before) > 0 && (len(chosen) == 0 || slices.ContainsFunc(chosen, func(l db.ID) bool { return !slices.Contains(before, l) }))
		return i.reconsider(ctx, tx, gained)
	})
}

func listProviderActivity(ctx context.Context, call *access.Call, in *struct {
	ByProvider
	httpx.Paging
}) (page httpx.Page[plugin.LoggedActivity], err error) {
	if Names()[in.Provider] == "" {
		return page, problem.ErrNotFound
	}
	return plugin.ListActivity(ctx, call.Viewer, plugin.Source(in.Provider), in.Paging)
}
