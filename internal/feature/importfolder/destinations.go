package importfolder

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// subFolders are those that the Import folder always has.
var subFolders = map[library.Kind]string{
	library.Movies: "Movies", library.TV: "TV", library.Music: "Music",
	library.Audiobooks: "Audiobooks", library.Books: "Books", library.Comics: "Comics",
}

var subFolderKinds = []library.Kind{library.Movies, library.TV, library.Music, library.Audiobooks, library.Books, library.Comics}

var kindWords = map[library.Kind]string{
	library.Movies: "a film", library.TV: "a TV episode", library.YouTube: "a YouTube video", library.Music: "music",
	library.Audiobooks: "an audiobook", library.Books: "a book", library.Comics: "a comic",
}

// destination is where a library takes new files.
type destination struct {
	folder library.Folder
	// template is set if named is. Otherwise files keep the names that they came with.
	template filing.Template
	named    bool
	// lack says why it can take none just now.
	lack string
}

// destinations remembers, for one look or one parcel, what it has worked out.
type destinations struct {
	Config
	known map[destinationKey]destination
}

type destinationKey struct {
	kind   library.Kind
	chosen db.ID
}

func newDestinations(c Config) *destinations {
	return &destinations{c, map[destinationKey]destination{}}
}

// of returns the destination of the chosen library, or else of the kind's own.
func (all *destinations) of(ctx context.Context, kind library.Kind, chosen db.ID) (d destination, err error) {
	if known, found := all.known[destinationKey{kind, chosen}]; found {
		return known, nil
	}
	defer func() { all.known[destinationKey{kind, chosen}] = d }()
	read, id, found := all.Store.Read(ctx), chosen, false
	if id.IsZero() {
		if id, err = libraryOf(read, kind); id.IsZero() {
			return destination{lack: "It looks like " + kindWords[kind] + ", and there is no library of that kind."}, err
		}
	}
	if d.folder, found, err = library.Destination(read, id); !found {
		if d.lack = "The library chosen for it has no managed folder."; chosen.IsZero() {
			d.lack = "It looks like " + kindWords[kind] + ", and the library for that has no managed folder."
		}
		return d, err
	}
	_, err = all.Permits.Permit(read, d.folder.ID)
	if refusal, refused := errors.AsType[*problem.Problem](err); refused {
		return destination{lack: "Its library's folder cannot take it yet. " + refusal.Sentence}, nil
	} else if err == nil {
		d.template, d.named, err = filing.TemplateOf(read, id)
	}
	return d, err
}

// libraryOf returns the kind's own library, or zero. No other stands in for it, since another may be for other eyes.
func libraryOf(read db.Reader, kind library.Kind) (id db.ID, err error) {
	_, err = read.Query(`
		SELECT id FROM libraries WHERE kind = ? AND id NOT IN (SELECT library_id FROM main.vault_libraries) ORDER BY id LIMIT 1`, kind).Find(&id)
	return id, err
}

var errNoSuchLibrary = problem.Invalid("There is no such library.")

// chosenLibrary finds one that a person has named, among those that read sees.
func chosenLibrary(read db.Reader, id db.ID) (library.Info, error) {
	all, err := library.All(read)
	if i := slices.IndexFunc(all, func(l library.Info) bool { return l.ID == id }); i >= 0 {
		return all[i], err
	}
	return library.Info{}, cmp.Or(err, errNoSuchLibrary)
}
