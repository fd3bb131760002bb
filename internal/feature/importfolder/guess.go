package importfolder

import (
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

// How sure a guess is. From acceptFrom it is acted on, and from offerFrom it is put to a person.
const (
	certain    = 0.95
	likely     = 0.80
	acceptFrom = 0.70
	doubtful   = 0.50
	offerFrom  = 0.40
	clueless   = 0.20
)

const (
	longSeconds = 60 * 60
	songSeconds = 7 * 60
	speechKbps  = 96
)

// guess is what a file is taken for. doubt says why that is not enough to act on.
type guess struct {
	kind       library.Kind
	confidence float64
	doubt      string
}

// guessAll says what each file of one directory is. suggested is the kind of the sub-folder that it lies in, and
// amongEpisodes whether it came with any. Where the files came as a folder, they speak for each other.
func guessAll(d *titles.Directory, files []*titles.File, suggested library.Kind, amongEpisodes bool) []guess {
	guesses := make([]guess, len(files))
	together := map[string][]*titles.File{}
	for _, file := range files {
		if file.Family == mediafile.Audio {
			together[recordingOf(d, file)] = append(together[recordingOf(d, file)], file)
		}
	}
	recordings := map[string]guess{}
	for key, parts := range together {
		recordings[key] = guessSound(d, parts)
	}
	for i, file := range files {
		switch file.Family {
		case mediafile.Audio:
			guesses[i] = recordings[recordingOf(d, file)]
		case mediafile.Video:
			guesses[i] = guessVideo(path.Join(d.Path, file.Name), file, amongEpisodes)
		case mediafile.PDF:
			guesses[i] = guess{library.Books, doubtful, "A PDF may be a book, a comic or somebody's papers."}
		default:
			guesses[i] = guess{kind: titles.GuessKind(file.Name, file.Family, file.Facts), confidence: certain}
		}
		if doubted := &guesses[i]; doubted.confidence == doubtful && isBelowFolderOf(doubted.kind, d.Path) {
			*doubted = guess{kind: doubted.kind, confidence: acceptFrom}
		}
		// Only a PDF can be either a book or a comic. What else is in the wrong sub-folder goes by what it is.
		if area := suggested.Area(); area == guesses[i].kind.Area() && (area != library.Books.Area() || file.Family == mediafile.PDF) {
			guesses[i] = guess{kind: suggested, confidence: certain}
		}
	}
	return guesses
}

// isBelowFolderOf finds a familiar name anywhere in a path, as in "Old laptop/Music/Herons".
func isBelowFolderOf(kind library.Kind, dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool { return library.KindOfFolder(name) == kind })
}

// recordingOf is the same for the files of one album or audiobook.
func recordingOf(d *titles.Directory, file *titles.File) string {
	if file.Facts.Album == "" && d.Parent == nil {
		return "/" + file.Name
	}
	return file.Facts.Album
}

// guessSound judges a recording as a whole, so that neither a long finale nor a short prologue is parted from the rest.
func guessSound(d *titles.Directory, parts []*titles.File) guess {
	var seconds float64
	var bytes int64
	var short, long int
	for _, part := range parts {
		if titles.GuessKind(part.Name, part.Family, part.Facts) == library.Audiobooks {
			return guess{kind: library.Audiobooks, confidence: certain}
		}
		seconds, bytes = seconds+part.Facts.DurationSeconds, bytes+part.Size
		switch length := part.Facts.DurationSeconds; {
		case length > longSeconds:
			long++
		case length > 0 && length < songSeconds:
			short++
		}
	}
	thin := seconds > 0 && !slices.Contains([]string{"flac", "wav", "aiff"}, parts[0].Facts.Container) && float64(bytes)*8/1000/seconds < speechKbps
	hasCueSheet := slices.ContainsFunc(d.Sidecars, func(e titles.Entry) bool { return mediafile.Extension(e.Name) == "cue" })
	switch songs := short*2 > len(parts); {
	case songs && thin:
		return guess{library.Music, doubtful, "It is as short as a song, but has the sound quality of an audiobook."}
	case songs, hasCueSheet && !thin && d.Parent != nil: // an album ripped to one file
		return guess{kind: library.Music, confidence: likely}
	case thin, long*2 > len(parts):
		return guess{kind: library.Audiobooks, confidence: likely}
	default:
		return guess{kind: library.Music, confidence: acceptFrom}
	}
}

func guessVideo(name string, file *titles.File, amongEpisodes bool) guess {
	film := filename.Film(name)
	switch kind := titles.GuessKind(name, file.Family, file.Facts); {
	case amongEpisodes && film.Extra:
		return guess{kind: library.TV, confidence: likely}
	case kind != library.OtherVideos:
		return guess{kind: kind, confidence: likely}
	case amongEpisodes:
		return guess{library.TV, doubtful, "It came with episodes, but has no episode's number."}
	case filename.IsPlaceholder(film.Title):
		return guess{library.Movies, clueless, "Its name does not say what it is."}
	case file.Facts.DurationSeconds > longSeconds:
		return guess{kind: library.Movies, confidence: acceptFrom}
	default:
		return guess{library.Movies, doubtful, "It has neither a year nor an episode's number, and is short for a film."}
	}
}
