package titles

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// PartsPerDisc is what a disc counts for in the PartOrder of an audiobook.
const PartsPerDisc = 100_000

// part is one file of an audiobook.
type part struct {
	*File
	name filename.Name
	// taggedBook is the book's title as the tags give it.
	taggedBook string
	disc       int
}

func (p *part) book() string { return cmp.Or(p.taggedBook, usable(p.name.Title)) }

func (g *grouping) addAudiobooks(files []*File) {
	var parts []*part
	for _, file := range files {
		p := g.partOf(file, len(files) == 1)
		if p.book() == "" {
			g.addUnidentified(file, catalog.Audiobook)
			continue
		}
		parts = append(parts, p)
	}
	books := groupBy(parts, func(p *part) string { return fold.Key(p.book()) })
	if len(books) == 2 && (books[0][0].taggedBook == "") != (books[1][0].taggedBook == "") && g.Parent != nil {
		books = [][]*part{parts} // a few parts of one book have lost their tags
	}
	var home *Directory
	if len(books) == 1 {
		home = g.home()
	}
	for _, book := range books {
		g.addAudiobook(book, home)
	}
}

func (g *grouping) partOf(file *File, alone bool) *part {
	p := &part{File: file, name: filename.Audiobook(g.pathOf(file.Name, false))}
	if usable(p.name.Title) == "" {
		p.name = filename.Audiobook(g.pathOf(file.Name, true))
	}
	var albumDisc int
	p.taggedBook, albumDisc = withoutDisc(usable(file.Facts.Album))
	_, folderDisc, _ := filename.DiscFolder(g.name())
	p.disc = cmp.Or(folderDisc, albumDisc, file.Facts.Disc)
	// Without an album tag, the title tag of a book that is one file is the book's.
	if oneFile := p.disc == 0 && p.name.Part == 0 && (alone || mediafile.Extension(file.Name) == "m4b" && file.Facts.Position == nil); oneFile {
		p.taggedBook = cmp.Or(p.taggedBook, usable(file.Facts.Title))
	}
	if len(file.Facts.Chapters) == 0 {
		_, cuts := g.cueFor(file)
		for _, cut := range cuts {
			file.Facts.Chapters = append(file.Facts.Chapters, format.Chapter{Title: cut.Title, StartSeconds: cut.StartSeconds})
		}
	}
	return p
}

// addAudiobook adds one recording. home is its own directory, or nil if it shares one.
func (g *grouping) addAudiobook(parts []*part, home *Directory) {
	sortParts(parts)
	lead := parts[max(slices.IndexFunc(parts, func(p *part) bool { return p.taggedBook != "" }), 0)]
	tags, name := lead.Facts, lead.name

	var said Evidence
	described := g.described(g.Directory, sidecar.OPF, lowerStem(lead.File)+".opf")
	if described == nil {
		described = g.described(home, sidecar.OPF, "metadata.opf")
	}
	if said.sayAll(metadata.Sidecar, described); described != nil {
		said.saySeries(metadata.Sidecar, described.Series, described.Position)
	}
	// Audiobooks borrow music's tags: the artist is the author, the composer the narrator.
	authors := firstOf(tags.Names(format.Author), tags.Names(format.AlbumArtist), tags.Names(format.Artist))
	said.say(metadata.Tags, metadata.Title, lead.taggedBook)
	said.say(metadata.Tags, creditField(format.Author), authors...)
	said.say(metadata.Tags, creditField(format.Narrator), firstOf(tags.Names(format.Narrator), tags.Names(format.Composer))...)
	about := *tags
	about.Genres = slices.DeleteFunc(slices.Clone(tags.Genres), IsAudiobookGenre)
	said.sayAbout(metadata.Tags, &about)
	said.sayIDs(metadata.Tags, tags.IDs)
	said.saySeries(metadata.Tags, tags.Series, tags.SeriesPosition)
	said.sayName(name)

	// The folder keeps two recordings of one book from being played as one.
	key := fold.Key(first(firstOf(authors, name.Creators))) + "|" + fold.Key(lead.book()) + catalog.KeyVariant + g.placeKey(g.homePath())
	book, _ := g.title(nil, lead.Kind, catalog.Audiobook, key)
	book.Evidence = said

	files := make([]*File, len(parts))
	for i, p := range parts {
		files[i] = p.File
		p.PartOrder = p.disc*PartsPerDisc + i
		p.PartTitle = cmp.Or(p.Facts.Title, text(p.entry().Stem()))
		p.Edition = catalog.Edition{Key: "parts"}
		// A whole book kept beside its own parts is another edition, not one more part.
		if p.Facts.Container != parts[0].Facts.Container && mediafile.Extension(p.Name) == "m4b" != (mediafile.Extension(parts[0].Name) == "m4b") {
			p.Edition = catalog.Edition{Key: "other parts", Order: 1}
		}
		book.Holdings = append(book.Holdings, Holding{File: p.File})
	}
	g.offerAudioCover(&book.Evidence, home, files)
}

// sortParts orders by disc, then by track number if every part has its own, else
// by name with numbers in their natural order.
func sortParts(parts []*part) {
	slots := map[string]bool{}
	for _, p := range parts {
		if p.Facts.Position != nil {
			slots[whole(p.disc)+"."+number(p.Facts.Position)] = true
		}
	}
	slices.SortStableFunc(parts, func(a, b *part) int {
		if a.disc != b.disc {
			return cmp.Compare(a.disc, b.disc)
		}
		if len(slots) == len(parts) {
			return cmp.Compare(*a.Facts.Position, *b.Facts.Position)
		}
		return strings.Compare(fold.SortKey(a.entry().Stem()), fold.SortKey(b.entry().Stem()))
	})
}

// IsAudiobookGenre reports whether a genre only says that a recording is a book.
func IsAudiobookGenre(genre string) bool {
	return slices.Contains([]string{"audiobook", "audiobooks", "horbuch", "livreaudio", "audiolibro", "spokenword"}, fold.Key(genre))
}

// sayName claims what the path of a book or an audiobook says.
func (e *Evidence) sayName(name filename.Name) {
	e.say(metadata.FileName, metadata.Title, usable(name.Title))
	e.say(metadata.FileName, creditField(format.Author), name.Creators...)
	e.say(metadata.FileName, creditField(format.Narrator), name.Narrators...)
	e.say(metadata.FileName, metadata.Year, whole(name.Year))
	e.sayIDs(metadata.FileName, name.IDs)
	// Any folder above a title looks like a series; a number shows that it is one.
	if name.Position != nil {
		e.saySeries(metadata.FileName, name.Series, name.Position)
	}
}
