package titles

import (
	"maps"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Identity is what can tell apart two titles of one name, such as their ids in a catalogue.
type Identity map[string]string

// IdentityOf gathers it from a title's fields. key is the one that its name gave it.
func IdentityOf(t catalog.Type, key string, value func(metadata.Field) string) Identity {
	identity := Identity{}
	note := func(name, said string) {
		if said != "" {
			identity[name] = said
		}
	}
	switch t {
	case catalog.Movie, catalog.Show:
		for _, id := range []format.IDType{format.IMDbID, format.TMDBID, format.TVDBID} {
			note(string(id), value(metadata.Field(id)))
		}
		// Where the names agree on a year, sidecars that differ by one still mean the same title.
		if strings.HasSuffix(key, "|") || strings.HasSuffix(key, catalog.KeyVariant) {
			note("year", value(metadata.Year))
		}
	case catalog.Book:
		note(fold.Key(value(metadata.Series)), value(metadata.SeriesPosition))
	}
	return identity
}

// Contradicts reports whether the two cannot be one title. What only one of them knows does not count.
func (i Identity) Contradicts(other Identity) bool {
	for name, value := range i {
		if theirs, known := other[name]; known && theirs != value {
			return true
		}
	}
	return false
}

// Apart returns the key for a title of this identity whose own has been taken by another.
func (i Identity) Apart(key string) string {
	for _, name := range slices.Sorted(maps.Keys(i)) {
		key += "#" + i[name]
	}
	return key
}

// namesake is title for the top-level types whose names may clash.
func (g *grouping) namesake(kind library.Kind, t catalog.Type, key string, said *Evidence) (title *Title, isNew bool) {
	identity := IdentityOf(t, key, said.value)
	if title, isNew = g.title(nil, kind, t, key); identity.Contradicts(title.Identity) {
		title, isNew = g.title(nil, kind, t, identity.Apart(key))
	}
	if len(title.Identity) == 0 {
		title.Identity = identity
	}
	return title, isNew
}
