package scan

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/format/subtitle"
)

// Inspection is what the readers make of one file, by key. What they do not find is left out.
type Inspection map[string]any

func set[T comparable](in Inspection, key string, value T) {
	var zero T
	if value != zero {
		in[key] = value
	}
}

func setList[T any](in Inspection, key string, values []T) {
	if len(values) > 0 {
		in[key] = values
	}
}

// InspectName says what a path, taken as within a library's folder, tells by itself.
func InspectName(kind library.Kind, path string) Inspection {
	in := Inspection{"path": path}
	path = filepath.ToSlash(path)
	if kind == library.Documents || readAsPhoto(kind, path) {
		in["kind"] = cmp.Or(kind, library.Photos)
		in.describeMoment(photo.TakenByName(path))
		return in
	}
	if kind == library.Mixed {
		kind = titles.GuessKind(path, mediafile.FamilyByName(path), &format.Facts{})
	}
	name := nameOf(kind, path)
	in["kind"], in["extra"] = kind, name.Extra
	set(in, "title", name.Title)
	set(in, "series", name.Series)
	set(in, "album", name.Album)
	set(in, "year", name.Year)
	set(in, "season", name.Season)
	setList(in, "episodes", name.Episodes)
	set(in, "air_date", name.AirDate)
	set(in, "position", name.Position)
	set(in, "volume", name.Volume)
	set(in, "part", name.Part)
	set(in, "edition", name.Edition)
	setList(in, "creators", name.Creators)
	setList(in, "narrators", name.Narrators)
	for idType, id := range name.IDs {
		set(in, string(idType), id)
	}
	return in
}

func nameOf(kind library.Kind, path string) filename.Name {
	switch kind {
	case library.Movies:
		return filename.Film(path)
	case library.TV:
		return filename.Episode(path, nil)
	case library.Music, library.OtherAudio:
		return filename.Track(path)
	case library.Audiobooks:
		return filename.Audiobook(path)
	case library.Comics:
		return filename.Comic(path)
	case library.Books, library.OtherReading:
		return filename.Book(path)
	default:
		return filename.Video(path)
	}
}

// Inspect says what a media file or a sidecar holds.
func Inspect(ctx context.Context, reader *mediafile.Reader, kind library.Kind, path string) Inspection {
	in := Inspection{"path": path}
	if err := withFile(path, func(file *os.File, size int64) error { return in.read(ctx, reader, kind, path, file, size) }); err != nil {
		in["error"] = mediafile.Reason(err)
	}
	return in
}

func withFile(path string, read func(file *os.File, size int64) error) error {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	dir, err := os.OpenRoot(filepath.Dir(resolved))
	if err != nil {
		return err
	}
	defer dir.Close()
	file, info, err := library.OpenIn(dir, filepath.Base(resolved))
	if err != nil {
		return err
	}
	defer file.Close()
	return read(file, info.Size())
}

func (in Inspection) read(ctx context.Context, reader *mediafile.Reader, kind library.Kind, path string, file *os.File, size int64) error {
	if readAsPhoto(kind, path) {
		return in.readPhoto(cmp.Or(kind, library.Photos), path, file, size)
	}
	if read := sidecarReader(path); read != nil {
		contents, err := format.ReadDocument(file, size)
		if err != nil {
			return err
		}
		return read(in, contents)
	}
	facts, err := reader.Read(ctx, file, size)
	set(in, "encrypted", errors.Is(err, format.ErrProtected))
	if facts.Container == "" {
		return err
	}
	in["kind"] = cmp.Or(kind, titles.GuessKind(filepath.ToSlash(path), mediafile.FamilyOf(&facts), &facts))
	in["has_cover"] = facts.HasCover
	in.describe(&facts)
	if mediafile.FamilyOf(&facts) == mediafile.Audio {
		setList(in, "creators", facts.Names(format.Artist))
	}
	return err
}

func (in Inspection) describe(facts *format.Facts) Inspection {
	set(in, "container", facts.Container)
	set(in, "title", facts.Title)
	set(in, "original_title", facts.OriginalTitle)
	set(in, "description", facts.Description)
	set(in, "album", facts.Album)
	set(in, "album_artist", strings.Join(facts.Names(format.AlbumArtist), "; "))
	set(in, "compilation", facts.Compilation)
	set(in, "series", facts.Series)
	set(in, "series_position", facts.SeriesPosition)
	set(in, "season", facts.Season)
	set(in, "position", facts.Position)
	set(in, "volume", facts.Volume)
	set(in, "disc", facts.Disc)
	set(in, "year", facts.Year)
	set(in, "language", facts.Language)
	set(in, "publisher", facts.Publisher)
	set(in, "content_rating", facts.ContentRating)
	setList(in, "genres", facts.Genres)
	setList(in, "creators", facts.Names(format.Author))
	setList(in, "narrators", facts.Names(format.Narrator))
	setList(in, "directors", facts.Names(format.Director))
	set(in, "duration_seconds", facts.DurationSeconds)
	set(in, "chapters", len(facts.Chapters))
	setList(in, "streams", facts.Streams)
	set(in, "replay_gain", facts.ReplayGain)
	set(in, "has_lyrics", facts.Lyrics != "")
	set(in, "width", facts.Width)
	set(in, "height", facts.Height)
	set(in, "pages", facts.Pages)
	for idType, id := range facts.IDs {
		set(in, string(idType), id)
	}
	return in
}

// sidecarReader returns nil for a file that is no sidecar.
func sidecarReader(path string) func(Inspection, []byte) error {
	ofFacts := func(read func([]byte) (format.Facts, error)) func(Inspection, []byte) error {
		return func(in Inspection, contents []byte) error {
			facts, err := read(contents)
			in.describe(&facts)
			return err
		}
	}
	switch mediafile.Extension(path) {
	case "opf":
		return ofFacts(sidecar.OPF)
	case "xml":
		return ofFacts(sidecar.ComicInfo)
	case "json":
		return ofFacts(sidecar.InfoJSON)
	case "nfo":
		return Inspection.describeNFO
	case "cue":
		return Inspection.describeCue
	case "m3u", "m3u8":
		return Inspection.describePlaylist
	case "srt", "ass", "ssa", "vtt", "lrc":
		return Inspection.describeSubtitles
	default:
		return nil
	}
}

func (in Inspection) describeNFO(contents []byte) error {
	description, err := sidecar.NFO(contents)
	var all []Inspection
	for _, facts := range description.Titles {
		all = append(all, Inspection{}.describe(&facts))
	}
	if len(all) > 0 {
		in.describe(&description.Titles[0])
		setList(in, "further_titles", all[1:])
	}
	return err
}

func (in Inspection) describeCue(contents []byte) error {
	sheet, err := sidecar.CUE(contents)
	var tracks []Inspection
	for _, file := range sheet.Files {
		for _, track := range file.Tracks {
			tracks = append(tracks, Inspection{
				"file": file.Name, "position": track.Number, "title": track.Title,
				"performer": track.Performer, "start_seconds": track.StartSeconds,
			})
		}
	}
	setList(in.describe(&sheet.Album), "tracks", tracks)
	return err
}

func (in Inspection) describePlaylist(contents []byte) error {
	list, err := sidecar.M3U(contents)
	var entries []string
	for _, entry := range list.Entries {
		entries = append(entries, entry.Location)
	}
	set(in, "title", list.Name)
	setList(in, "entries", entries)
	return err
}

func (in Inspection) describeSubtitles(contents []byte) error {
	track, err := subtitle.Read(contents)
	var lines []Inspection
	for _, cue := range track.Cues {
		lines = append(lines, Inspection{"start_seconds": cue.Start.Seconds(), "text": cue.Text})
	}
	set(in, "container", track.Format)
	setList(in, "lines", lines)
	setList(in, "broken_lines", track.BrokenLines)
	return err
}
