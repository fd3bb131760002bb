package titles

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

// File is a media file that has been read.
type File struct {
	catalog.File
	// Kind is that of the library in which it belongs.
	Kind   library.Kind
	Family mediafile.Family
	// WaitsFor names the missing program without which only its name is known.
	WaitsFor string
	// Pictured, if set, is the size and time by which its pictures are known: those before Alcove retagged it.
	Pictured Entry
}

func (f *File) entry() Entry { return Entry{f.Name, f.Size, f.ModifiedNS} }

// Evidence is what one file, or one directory, says about a title. The offers'
// Origin is left for whoever stores them.
type Evidence struct {
	Claims   []metadata.Claim
	Pictures []artwork.Offer
}

// Title is a Work as one directory shows it.
type Title struct {
	Kind library.Kind
	Type catalog.Type
	// Key is how the same Work is found again, from this or another directory.
	Key      string
	Identity Identity
	// Evidence is the directory's: what its files say together.
	Evidence
	Holdings []Holding
	Children []*Title
}

// Holding is a file that holds a title, with what that file alone says of it.
type Holding struct {
	File *File
	Evidence
	// Stretch is set when the file holds other titles too.
	Stretch *catalog.Stretch
}

// Hosts reports whether the file is attached to this title, rather than only covering it.
func (h Holding) Hosts() bool { return h.Stretch == nil || h.Stretch.Position == 1 }

// Playable reports whether the title has what it takes to be Ready.
func (t *Title) Playable() bool {
	return slices.ContainsFunc(t.Children, (*Title).Playable) ||
		slices.ContainsFunc(t.Holdings, func(h Holding) bool {
			return !h.File.Edition.Extra && h.File.Unmatched != catalog.NoIdentity
		})
}

// Files returns the files that are attached to the title or to one below it.
func (t *Title) Files() []*File {
	var files []*File
	for _, holding := range t.Holdings {
		if holding.Hosts() {
			files = append(files, holding.File)
		}
	}
	for _, child := range t.Children {
		files = append(files, child.Files()...)
	}
	return files
}

// Group returns the top-level titles that files make up. Audio files are grouped
// by what they say together, so all of a directory's must be given at once.
func Group(d *Directory, files []*File) []*Title {
	d.index()
	g := &grouping{Directory: d, byKey: map[titleKey]*Title{}, parsed: map[string]any{}, own: map[string]bool{}}
	var tracks, parts, reading []*File
	for _, file := range files {
		switch file.Kind {
		case library.Music, library.OtherAudio:
			tracks = append(tracks, file)
		case library.Audiobooks:
			parts = append(parts, file)
		case library.Books, library.Comics, library.OtherReading:
			reading = append(reading, file)
		case library.Movies:
			g.addFilm(file)
		case library.TV:
			g.addEpisode(file)
		default:
			g.addVideo(file)
		}
		file.TextTracks = g.textTracksOf(file)
	}
	g.addAlbums(tracks)
	g.addAudiobooks(parts)
	g.addReading(reading)
	return g.top
}

type titleKey struct {
	parent *Title
	kind   library.Kind
	key    string
}

// grouping is the work in progress on one directory.
type grouping struct {
	*Directory
	top   []*Title
	byKey map[titleKey]*Title
	// parsed keeps each sidecar that has been read, by path.
	parsed map[string]any
	// own tells of each whether Alcove wrote it.
	own    map[string]bool
	videos *videoNames
}

// title returns the title with that key under parent, which is nil at the top,
// and whether this is its first mention.
func (g *grouping) title(parent *Title, kind library.Kind, t catalog.Type, key string) (_ *Title, isNew bool) {
	if parent == nil {
		key = string(t) + "|" + key
	}
	if known := g.byKey[titleKey{parent, kind, key}]; known != nil {
		return known, false
	}
	added := &Title{Kind: kind, Type: t, Key: key}
	g.byKey[titleKey{parent, kind, key}] = added
	if parent == nil {
		g.top = append(g.top, added)
	} else {
		parent.Children = append(parent.Children, added)
	}
	return added, true
}

// addUnidentified keeps a file about which nothing is known off the shelves, but playable.
func (g *grouping) addUnidentified(file *File, t catalog.Type) {
	file.Unmatched, file.Edition = catalog.NoIdentity, catalog.Edition{}
	holding := Holding{File: file}
	holding.say(metadata.FileName, metadata.Title, text(file.entry().Stem()))
	g.offerOwnPictures(&holding.Evidence, file)
	alone, _ := g.title(nil, file.Kind, t, g.placeKey(g.locationOf(file.Name)))
	alone.Holdings = append(alone.Holdings, holding)
}

// placeKey is the part of a key that ties a title to a path of this folder.
func (g *grouping) placeKey(path string) string {
	id := g.Folder.ID.String()
	return id[len(id)-8:] + "/" + path // the end of an id is its random part
}

// groupBy splits items by key, keeping their order and that of the keys' first appearance.
func groupBy[T any](items []T, key func(T) string) [][]T {
	var groups [][]T
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		i, known := index[k]
		if !known {
			i, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

func firstOf(lists ...[]string) []string {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

func first(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[0]
}

func creditField(role format.Role) metadata.Field { return metadata.Field(role) }
