package access

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// pluginScope has usable_plugins: those that are on, with the Viewer in their audience.
// A plugin's own words may name any title, so its activity is not for anyone with a content limit.
const pluginScope = `,
plugins AS {view} main.plugins t WHERE {administers}),
usable_plugins AS {view} main.plugins t WHERE t.state = 'on' AND t.audience IN ({audiences})),
plugin_library_limits AS {view} main.plugin_library_limits t WHERE {administers}),
plugin_activity AS {view} main.plugin_activity t WHERE {administers} AND {unlimited} AND (t.item_id IS NULL OR {work} t.item_id)))`

// Audience is who may use a plugin.
type Audience string

// The audiences, narrowest first.
const (
	ForAdministrators Audience = "administrators"
	ForAdults         Audience = "adults"
	ForEveryone       Audience = "everyone"
)

// Includes reports whether someone with these rights is in the audience. An adult is anyone with no content limit who is not a child.
func (a Audience) Includes(r household.Rights) bool {
	return a == ForEveryone || r.ServerAdmin || (a == ForAdults && !r.Kids && r.ContentLimit == nil)
}

// audiencesOf lists, as SQL, the audiences that include someone.
func audiencesOf(r household.Rights) string {
	switch {
	case ForAdministrators.Includes(r):
		return `'administrators','adults','everyone'`
	case ForAdults.Includes(r):
		return `'adults','everyone'`
	}
	return `'everyone'`
}

// Within returns the Viewer that sees only what v sees of some libraries, and administers nothing.
func (v *Viewer) Within(libraries []db.ID) *Viewer {
	return v.seeing(func(s *sight) {
		s.libraries = slices.DeleteFunc(slices.Clone(s.libraries), func(id db.ID) bool { return !slices.Contains(libraries, id) })
		s.vault, s.administers, s.curates, s.ownSpace, s.sharedSpace = nil, false, false, db.ID{}, db.ID{}
	})
}

// OfLibraries returns the Viewer of something that acts for nobody: it sees the titles of some libraries, and nothing personal.
func OfLibraries(store *db.Store, libraries []db.ID) *Viewer {
	return Everything(store).seeing(func(s *sight) { s.libraries = libraries })
}
