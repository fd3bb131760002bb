package identify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
)

var errNotLookedUp = problem.Conflict("Titles of this library are never looked up.")

// subject is a Work as it describes itself, with no provider's word in it.
type subject struct {
	work  catalog.Entry
	own   metadata.Values
	query provider.Query
}

func loadSubject(read db.Reader, id db.ID) (s subject, err error) {
	var found bool
	if s.work, found, err = catalog.Get(read, id); !found {
		return s, cmp.Or(err, problem.ErrNotFound)
	}
	if s.own, err = metadata.Own(read, id, true); err != nil {
		return s, err
	}
	s.query = provider.Query{Kind: provider.Kind(s.work.Type), Facts: factsOf(s.work.Type, s.own)}
	if s.work.Type == catalog.Comic && s.work.SeriesLocked { // its place in a reading order is not its issue's number
		files, err := metadata.Own(read, id, false)
		if err != nil {
			return s, err
		}
		s.query.Position = cmp.Or(factsOf(s.work.Type, files).Position, s.query.Position)
	}
	return s, read.Query(`
		SELECT duration_sec, (SELECT count(*) FROM works WHERE parent_id = w.id AND +ready_at IS NOT NULL),
			(SELECT max(a.page_count) FROM editions e CROSS JOIN media_assets a ON a.edition_id = e.id WHERE e.work_id = w.id)
		FROM works w WHERE id = ?`, id).Scan(&s.query.DurationSeconds, &s.query.PartCount, &s.query.Pages)
}

// mayBeLookedUp refuses a Work of a plain library, or of the Vault.
func mayBeLookedUp(read db.Reader, work catalog.Entry) error {
	may, err := read.Query(`SELECT 1 WHERE ?2 IN `+lookedUpLibraries, lookedUpKinds(), work.LibraryID).Exists()
	if !may {
		return cmp.Or(err, errNotLookedUp)
	}
	return nil
}

func factsOf(t catalog.Type, values metadata.Values) format.Facts {
	facts := format.Facts{
		Title: values.One(metadata.Title), OriginalTitle: values.One(metadata.OriginalTitle), Year: values.Whole(metadata.Year),
		Series: values.One(metadata.Series), Position: values.Number(metadata.PositionField(t)), Disc: values.Whole(metadata.DiscNumber),
		Language: values.One(metadata.Language), Publisher: values.One(metadata.Publisher), IDs: map[format.IDType]string{},
	}
	if t == catalog.Comic { // a manga's volumes are a catalogue's issues
		facts.Position = cmp.Or(facts.Position, values.Number(metadata.Volume))
	}
	for _, value := range values {
		if value.Field.Bridge() {
			facts.IDs[format.IDType(value.Field)] = value.Values[0]
		}
	}
	for _, role := range metadata.Roles() {
		for _, name := range values.All(metadata.Field(role)) {
			facts.Credits = append(facts.Credits, format.Credit{Role: role, Name: name})
		}
	}
	return facts
}

// evidence is a digest of what a match rests on. Of a person's edits only the
// identifiers count, so that renaming a title does not unmatch it.
func (s subject) evidence(read db.Reader) (int64, error) {
	files, err := metadata.Own(read, s.work.ID, false)
	f := factsOf(s.work.Type, files)
	position := *cmp.Or(f.Position, new(0.0))
	return int64(xxh3.HashString(fmt.Sprint(s.work.Type, f.Title, f.Year, f.Series, position, f.Names(leadRole(s.query.Kind)), s.query.IDs))), err
}

// typed compares an entry with the identifiers that a person has given the title.
// A book has many ISBNs, and its QID is the second stage's concern, so neither contradicts.
func (s subject) typed(r *provider.Record) (confirmed bool, contradicted []metadata.Field) {
	for kind, id := range r.IDs {
		switch own := s.own.Of(metadata.Field(kind)); {
		case own.Source != metadata.Person || id == "":
		case own.Values[0] == id:
			confirmed = true
		case kind != format.ISBN && kind != format.WikidataID:
			contradicted = append(contradicted, own.Field)
		}
	}
	return confirmed, contradicted
}

// leadRole is the credit by which titles of one name are told apart.
func leadRole(kind provider.Kind) format.Role { return metadata.CreatorRole(catalog.Type(kind)) }

// parts returns the subjects directly below a Work that are on the shelves, in order.
func parts(read db.Reader, parent db.ID) (all []subject, err error) {
	children, err := catalog.Children(read, parent)
	for _, child := range slices.DeleteFunc(children, func(c catalog.Entry) bool { return !c.Ready }) {
		part, err := loadSubject(read, child.ID)
		if err != nil {
			return nil, err
		}
		all = append(all, part)
	}
	slices.SortFunc(all, func(a, b subject) int {
		return cmp.Or(cmp.Compare(a.query.Disc, b.query.Disc), cmp.Compare(number(a.query.Position), number(b.query.Position)), cmp.Compare(a.work.MatchKey, b.work.MatchKey))
	})
	return all, err
}

func number(position *float64) float64 { return *cmp.Or(position, new(0.0)) }
