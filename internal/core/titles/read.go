package titles

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

const (
	audiobookSeconds = 3600
)

// ErrPassedOver marks a sound file that simply is not for its library, such as a
// music video among albums.
var ErrPassedOver = errors.New("the file is not for this library")

// Wanted reports whether a folder of that kind reads a file of that name. A mixed
// folder leaves PDFs alone, since one may as well be a bank statement as a book.
func Wanted(kind library.Kind, name string) bool {
	family := mediafile.FamilyByName(name)
	switch kind.Area() {
	case household.Watch:
		return family == mediafile.Video
	case household.Listen:
		// These two are as often sound alone.
		return family == mediafile.Audio || mediafile.Extension(name) == "mp4" || mediafile.Extension(name) == "webm"
	case household.Read:
		return family == mediafile.Book || family == mediafile.Comic || family == mediafile.PDF ||
			(family == mediafile.Archive && kind == library.Comics)
	default:
		return slices.Contains([]mediafile.Family{mediafile.Audio, mediafile.Video, mediafile.Book, mediafile.Comic}, family)
	}
}

// Read reads one of the directory's media files. here is the directory, open.
func Read(ctx context.Context, reader *mediafile.Reader, d *Directory, here *os.Root, entry Entry) (*File, error) {
	opened, _, err := library.OpenIn(here, entry.Name)
	if err != nil {
		// A link to a file elsewhere in the folder leads out of the directory.
		if opened, _, err = library.OpenIn(d.Root, path.Join(d.Path, entry.Name)); err != nil {
			return nil, err
		}
	}
	defer opened.Close()

	facts, err := reader.Read(ctx, opened, entry.Size)
	file := &File{File: catalog.File{
		DirectoryID: d.ID, Name: entry.Name, Size: entry.Size, ModifiedNS: entry.ModifiedNS, Facts: &facts,
	}}
	if errors.Is(err, tools.ErrMissing) {
		facts, file.WaitsFor = format.Facts{Container: mediafile.Extension(entry.Name)}, tools.FFprobe.Name
	} else if err != nil {
		return nil, err
	}
	file.Family = mediafile.FamilyOf(&facts)
	if file.SampleHash, err = library.SampleHash(opened, entry.Size); err == nil && d.Written != nil {
		err = d.Written.Undo(file)
	}
	if err == nil {
		file.Kind, err = kindOf(d, file)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

func kindOf(d *Directory, file *File) (library.Kind, error) {
	guessed := GuessKind(path.Join(d.Path, file.Name), file.Family, file.Facts)
	switch kind := d.Folder.Kind; {
	case kind == library.Mixed && file.Family != mediafile.PDF:
		return guessed, nil
	case kind.Area() == guessed.Area():
		return kind, nil
	case kind == library.Mixed || mediafile.FamilyByName(file.Name) == file.Family:
		return kind, ErrPassedOver
	default:
		return kind, fmt.Errorf("%w here: despite its name it is of the kind %q", format.ErrUnknownFormat, guessed)
	}
}

// GuessKind sorts a file by what it is.
func GuessKind(path string, family mediafile.Family, facts *format.Facts) library.Kind {
	switch family {
	case mediafile.Audio:
		if mediafile.Extension(path) == "m4b" || facts.DurationSeconds > audiobookSeconds && len(facts.Chapters) > 0 ||
			slices.ContainsFunc(facts.Genres, IsAudiobookGenre) || len(facts.Names(format.Narrator)) > 0 {
			return library.Audiobooks
		}
		return library.Music
	case mediafile.Video:
		if filename.LooksLikeEpisode(path) || (facts.Series != "" && facts.Season != nil) {
			return library.TV
		}
		if filename.Video(path).IDs[format.YouTubeID] != "" {
			return library.YouTube
		}
		if film := filename.Film(path); film.Year != 0 && usable(film.Title) != "" && filename.Video(path).AirDate == "" {
			return library.Movies
		}
		return library.OtherVideos
	case mediafile.Comic, mediafile.Archive:
		return library.Comics
	default:
		return library.Books
	}
}
