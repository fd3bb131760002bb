package editor

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Fields is all that can be edited of a title.
type Fields struct {
	Items          []EditableField `json:"items"`
	SeriesLocked   bool            `json:"series_locked" doc:"A person chose its Series, or chose none."`
	FilesPinned    bool            `json:"files_pinned" doc:"A person has moved, merged, split or named files of it, which scans now leave where they are."`
	UniverseLocked bool            `json:"universe_locked" doc:"A person chose its Universe, or chose none."`
}

// EditableField is one field, with all that has been said of it.
type EditableField struct {
	Name       metadata.Field `json:"name"`
	Label      string         `json:"label"`
	Kind       Kind           `json:"kind" enum:"line,prose,list,number,identifier"`
	Values     []string       `json:"values" doc:"At most one, unless it is a list."`
	Locked     bool           `json:"locked"`
	Source     string         `json:"source,omitempty" doc:"Whose word stands: person, sidecar, tags, name or a provider's id."`
	SourceName string         `json:"source_name,omitempty"`
	Claims     []FieldClaim   `json:"claims" doc:"Each source's word, the surest first."`
}

// FieldClaim is what one source says of a field.
type FieldClaim struct {
	Source     string    `json:"source"`
	SourceName string    `json:"source_name"`
	Values     []string  `json:"values"`
	Language   string    `json:"language,omitempty"`
	Confidence float64   `json:"confidence"`
	HeardAt    time.Time `json:"heard_at"`
}

func (e editor) nameOf(source metadata.Source, plugins map[metadata.Source]string) string {
	own := map[metadata.Source]string{
		metadata.Person: "Edited by hand", metadata.Sidecar: "A file beside it", metadata.Tags: "The file's tags", metadata.FileName: "The file's name",
	}
	return cmp.Or(own[source], e.ProviderNames[string(source)], plugins[source], string(source))
}

func (e editor) getFields(ctx context.Context, call *access.Call, in *access.ByID) (fields Fields, err error) {
	read := call.ListingUnmatched().Read(ctx)
	work, found, err := catalog.Get(read, in.ID)
	if !found {
		return fields, cmp.Or(err, problem.ErrNotFound)
	}
	values, err := metadata.Stored(read, work.ID)
	claims, failure := metadata.Claims(read, work.ID)
	if err = cmp.Or(err, failure); err != nil {
		return fields, err
	}
	plugins := map[metadata.Source]string{}
	for _, claim := range claims {
		if _, named := plugins[claim.Source]; !named {
			if plugins[claim.Source], err = claim.Source.PluginName(read); err != nil {
				return fields, err
			}
		}
	}
	slices.SortFunc(claims, func(a, b metadata.Claim) int {
		return cmp.Or(cmp.Compare(a.Ordinal, b.Ordinal), cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Value, b.Value))
	})
	for _, f := range formsOf(work.Type) {
		won := values.Of(f.name)
		item := EditableField{Name: f.name, Label: f.label, Kind: f.kind, Values: append([]string{}, won.Values...), Claims: []FieldClaim{}}
		for _, claim := range claims {
			if claim.Field == f.name {
				item.add(claim, e.nameOf(claim.Source, plugins))
			}
		}
		if len(item.Claims) == 0 && slices.Contains(guessedForms(), f) {
			continue
		}
		if item.Locked {
			won.Source = metadata.Person
		}
		item.Source, item.SourceName = string(won.Source), e.nameOf(won.Source, plugins)
		fields.Items = append(fields.Items, item)
	}
	fields.SeriesLocked = work.SeriesLocked
	err = read.Query(`
		SELECT EXISTS (SELECT 1 FROM universe_placements WHERE work_id = ?1),
			EXISTS (SELECT 1 FROM media_asset_coverage c JOIN media_assets a ON a.id = c.asset_id WHERE c.work_id = ?1 AND a.placement_locked)
			OR EXISTS (SELECT 1 FROM editions e CROSS JOIN media_assets a ON a.edition_id = e.id WHERE a.placement_locked AND e.work_id IN (
				SELECT ?1 UNION ALL SELECT id FROM works WHERE parent_id = ?1
				UNION ALL SELECT inner_part.id FROM works part CROSS JOIN works inner_part ON inner_part.parent_id = part.id WHERE part.parent_id = ?1))`,
		work.ID).Scan(&fields.UniverseLocked, &fields.FilesPinned)
	return fields, err
}

func (f *EditableField) add(claim metadata.Claim, sourceName string) {
	f.Locked = f.Locked || claim.Locked
	i := slices.IndexFunc(f.Claims, func(c FieldClaim) bool { return c.Source == string(claim.Source) })
	if i < 0 {
		i = len(f.Claims)
		heard := cmp.Or(claim.ConfirmedAt, claim.CreatedAt)
		f.Claims = append(f.Claims, FieldClaim{string(claim.Source), sourceName, []string{}, claim.Language, claim.Confidence, heard})
	}
	if said := &f.Claims[i].Values; claim.Value != "" && !slices.Contains(*said, claim.Value) {
		*said = append(*said, claim.Value)
	}
}

// FieldEdit changes fields, by their names. Each that it touches is locked, but for those that it unlocks.
type FieldEdit struct {
	Set    map[metadata.Field][]string `json:"set,omitempty" doc:"An empty list keeps the field blank."`
	Add    map[metadata.Field][]string `json:"add,omitempty" doc:"For lists."`
	Remove map[metadata.Field][]string `json:"remove,omitempty" doc:"For lists."`
	Unlock []metadata.Field            `json:"unlock,omitempty" doc:"Hands them back to the files and the providers."`
}

// wanted returns the values that each field is to be locked at.
func (edit FieldEdit) wanted(work *catalog.Entry, now metadata.Values) (map[metadata.Field][]string, error) {
	wanted := map[metadata.Field][]string{}
	maps.Copy(wanted, edit.Set)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(edit.Add)), slices.Collect(maps.Keys(edit.Remove))) {
		if f, err := formOf(work.Type, name); f.kind != List {
			return nil, cmp.Or(err, problem.Invalid("%s is not a list, so it can only be set.", f.label))
		}
		base, set := edit.Set[name]
		if !set {
			base = now.All(name)
		}
		wanted[name] = slices.DeleteFunc(slices.Concat(base, edit.Add[name]), func(value string) bool {
			return slices.ContainsFunc(edit.Remove[name], func(unwanted string) bool { return strings.EqualFold(strings.TrimSpace(unwanted), value) })
		})
	}
	return wanted, nil
}

func (e editor) apply(tx *db.Tx, work *catalog.Entry, edit FieldEdit) error {
	now, err := metadata.Stored(tx, work.ID)
	wanted, failure := edit.wanted(work, now)
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	said := metadata.Statement{Claims: metadata.Unlock(edit.Unlock...)}
	for _, name := range slices.Concat(edit.Unlock, slices.Sorted(maps.Keys(wanted))) {
		f, err := formOf(work.Type, name)
		if err != nil {
			return err
		}
		if given, set := wanted[name]; set {
			values, err := f.clean(given)
			if err != nil {
				return err
			}
			said.Claims = append(said.Claims, metadata.Lock(name, values...)...)
		}
	}
	if err := e.Resolver.Hear(tx, work, said); err != nil {
		return err
	}
	// A name is all that a file needs to go on the shelves, but a song needs an album too.
	if _, named := wanted[metadata.Title]; named && !work.Ready && work.Type != catalog.Track {
		return e.keeper.Accept(tx, work)
	}
	return nil
}

func (e editor) editFields(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body FieldEdit
}) (Fields, error) {
	if err := e.change(ctx, call, []db.ID{in.ID}, func(tx *db.Tx, work *catalog.Entry) error { return e.apply(tx, work, in.Body) }); err != nil {
		return Fields{}, err
	}
	return e.getFields(ctx, call, &access.ByID{ID: in.ID})
}

// BulkEdit is made to every title or, if any refuses it, to none.
type BulkEdit struct {
	WorkIDs []db.ID `json:"work_ids" minItems:"1" maxItems:"500" uniqueItems:"true"`
	FieldEdit
	Placement *Placement `json:"placement,omitempty" doc:"Its position is the first title's, and the rest count on from it."`
}

func (e editor) bulkEdit(ctx context.Context, call *access.Call, in *struct{ Body BulkEdit }) error {
	to := in.Body.Placement
	return call.Curate(ctx, append(slices.Clone(in.Body.WorkIDs), to.named()...), func(tx *db.Tx) error {
		for _, id := range in.Body.WorkIDs {
			err := with(tx, id, func(tx *db.Tx, work *catalog.Entry) error {
				if err := e.apply(tx, work, in.Body.FieldEdit); err != nil || to == nil {
					return err
				}
				return e.move(tx, call.Read(ctx), work, to)
			})
			if err != nil {
				return err
			}
			if to != nil && to.Position != nil {
				to.Position = new(*to.Position + 1)
			}
		}
		return e.Edited(ctx, tx)
	})
}
