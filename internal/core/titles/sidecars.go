package titles

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/format/subtitle"
)

// IsSidecar reports whether a file may say something about the media beside it.
func IsSidecar(name string) bool {
	switch mediafile.Extension(name) {
	case "nfo", "opf", "cue", "srt", "ass", "ssa", "vtt", "lrc":
		return true
	case "json":
		return strings.HasSuffix(strings.ToLower(name), ".info.json")
	case "xml":
		return strings.EqualFold(name, "ComicInfo.xml")
	default:
		return isPicture(name)
	}
}

// ReachesDown reports whether a sidecar may speak for titles in sub-directories
// too, as a show's poster does for its seasons and an album's cover for its discs.
func ReachesDown(name string) bool {
	lower := strings.ToLower(name)
	switch lower {
	case "tvshow.nfo", "movie.nfo", "album.nfo", "metadata.opf":
		return true
	default:
		return isPicture(name) && namesFolderPicture(Entry{Name: lower}.Stem())
	}
}

// parse reads a sidecar once. A fault is noted for its owner, and whatever could
// be read despite it is still used.
func parse[T any](g *grouping, at located, found bool, read func([]byte) (T, error)) (parsed T) {
	if !found {
		return parsed
	}
	if known, ok := g.parsed[at.path].(T); ok {
		return known
	}
	contents, err := g.Document(at.path)
	var own bool
	if err == nil && g.Written != nil {
		own, err = g.Written.OwnsSidecar(contents)
	}
	if g.own[at.path] = own; err == nil && !own {
		parsed, err = read(contents)
	}
	// Release notes share the extension of Kodi's files, and are nobody's mistake.
	if releaseNotes := errors.Is(err, format.ErrUnknownFormat) && mediafile.Extension(at.Name) == "nfo"; err != nil && !releaseNotes {
		if g.Faults == nil {
			g.Faults = map[string]error{}
		}
		name := at.Name
		if path.Dir(at.path) != g.Path {
			name = strings.Repeat("../", strings.Count(g.Path, "/")+1-strings.Count(at.path, "/")) + name
		}
		g.Faults[name] = err
	}
	g.parsed[at.path] = parsed
	return parsed
}

// nfo returns what the first of the named NFO files in d says, if it is of that kind.
func (g *grouping) nfo(d *Directory, kind sidecar.Kind, names ...string) []format.Facts {
	if d == nil {
		return nil
	}
	at, found := d.find(names...)
	description := parse(g, at, found, sidecar.NFO)
	// On the ordinary shelves they would drown the genres, but the Vault is browsed by them.
	if d.Folder.InVault && len(description.Titles) == 1 {
		tagged := description.Titles[0]
		tagged.Genres = slices.Clone(tagged.Genres)
		field.AddGenres(&tagged, description.Tags...)
		description.Titles = []format.Facts{tagged}
	}
	if description.Kind == kind || (description.Kind == sidecar.Link && kind != sidecar.Album && kind != sidecar.Song) {
		return description.Titles
	}
	return nil
}

// described returns what the first of the named sidecars in d says, or nil.
func (g *grouping) described(d *Directory, read func([]byte) (format.Facts, error), names ...string) *format.Facts {
	if d == nil {
		return nil
	}
	at, found := d.find(names...)
	if !found {
		return nil
	}
	if facts := parse(g, at, found, read); !g.own[at.path] {
		return &facts
	}
	return nil
}

func nth(all []format.Facts, i int) *format.Facts {
	if i >= len(all) {
		return nil
	}
	return &all[i]
}

func lowerStem(file *File) string { return strings.ToLower(file.entry().Stem()) }

// cueFor returns the sheet that cuts file into tracks, and those tracks.
func (g *grouping) cueFor(file *File) (*format.Facts, []sidecar.CueTrack) {
	for _, entry := range g.Sidecars {
		if mediafile.Extension(entry.Name) != "cue" {
			continue
		}
		sheet := parse(g, located{entry, path.Join(g.Path, entry.Name)}, true, sidecar.CUE)
		sheetStem := strings.ToLower(entry.Stem())
		for _, listed := range sheet.Files {
			// The sheet often still names the WAV from which the file was made.
			listedStem := Entry{Name: path.Base(strings.ReplaceAll(listed.Name, `\`, "/"))}.Stem()
			byOwnName := len(sheet.Files) == 1 &&
				(sheetStem == lowerStem(file) || sheetStem == strings.ToLower(file.Name) || len(g.Media) == 1)
			if len(listed.Tracks) < 2 || (!byOwnName && !strings.EqualFold(listedStem, lowerStem(file))) {
				continue
			}
			if length := file.Facts.DurationSeconds; length == 0 || listed.Tracks[len(listed.Tracks)-1].StartSeconds < length {
				return &sheet.Album, listed.Tracks
			}
		}
	}
	return nil, nil
}

func (g *grouping) textTracksOf(file *File) []catalog.TextTrack {
	var tracks []catalog.TextTrack
	stem := file.entry().Stem()
	for _, entry := range g.Sidecars {
		if len(entry.Name) <= len(stem) || !strings.EqualFold(entry.Name[:len(stem)], stem) {
			continue
		}
		kind, wanted := catalog.Subtitles, mediafile.Video
		if mediafile.Extension(entry.Name) == "lrc" {
			kind, wanted = catalog.Lyrics, mediafile.Audio
		}
		if label, belongs := subtitle.ParseName(stem, entry.Name); belongs && file.Family == wanted {
			tracks = append(tracks, catalog.TextTrack{
				Kind: kind, FileName: entry.Name, Language: label.Language, Title: label.Title,
				Forced: label.Forced, HearingImpaired: label.HearingImpaired,
			})
		}
	}
	// A person's own lyrics file beats what came in the tags.
	if len(tracks) == 0 && file.Family == mediafile.Audio && file.Facts.Lyrics != "" {
		tracks = append(tracks, catalog.TextTrack{Kind: catalog.Lyrics})
	}
	return tracks
}
