package titles

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// videoNames is what the names of a directory's videos say together.
type videoNames struct {
	siblings *filename.Siblings
	// oneFilm is true when the directory is a single film's own.
	oneFilm bool
}

func (g *grouping) videoNames() *videoNames {
	if g.videos != nil {
		return g.videos
	}
	var names []string
	films := map[string]bool{}
	for _, entry := range g.Media {
		if mediafile.FamilyByName(entry.Name) != mediafile.Video {
			continue
		}
		names = append(names, entry.Name)
		if len(films) < 2 {
			if name := filename.Film(g.pathOf(entry.Name, false)); !name.Extra {
				films[filmKey(name.Title, name.Year)] = true
			}
		}
	}
	g.videos = &videoNames{filename.NewSiblings(names), len(films) == 1}
	return g.videos
}

func filmKey(title string, year int) string { return fold.Key(title) + "|" + whole(year) }

// videoTags returns a video's tags without a title that only a release group could love.
func videoTags(file *File) *format.Facts {
	tags := *file.Facts
	if filename.LooksLikeRelease(tags.Title) {
		tags.Title = ""
	}
	// A date with nothing else to go with it is that of the encoding.
	if tags.Description == "" && len(tags.Genres) == 0 {
		tags.Year = 0
	}
	return &tags
}

// addFilm finds a film by its name, so that versions, stacked parts and extras
// meet in one Work however differently they are tagged.
func (g *grouping) addFilm(file *File) {
	name := filename.Film(g.pathOf(file.Name, false))
	var home *Directory
	if g.videoNames().oneFilm {
		home = g.home()
	}
	holding := Holding{File: file}
	if !name.Extra {
		described := nth(g.nfo(g.Directory, sidecar.Movie, lowerStem(file)+".nfo"), 0)
		if described == nil {
			described = nth(g.nfo(home, sidecar.Movie, "movie.nfo"), 0)
		}
		if holding.sayAll(metadata.Sidecar, described); described != nil {
			holding.saySeries(metadata.Sidecar, described.Series, nil)
		}
		if tags := videoTags(file); name.Part == 0 || usable(name.Title) == "" {
			// A title with no other tag beside it is most often the disc's label or an editor's default.
			if name.Year != 0 && tags.Description == "" && len(tags.Genres)+len(tags.Credits) == 0 && fold.Key(tags.Title) != fold.Key(name.Title) && usable(name.Title) != "" {
				tags.Title = ""
			}
			holding.sayAll(metadata.Tags, tags)
		}
		g.offerNamesakes(&holding.Evidence, file)
		g.offerFolderPictures(&holding.Evidence, home)
		g.offerOwnPictures(&holding.Evidence, file)
		g.offer(&holding.Evidence, artwork.Backdrop, artwork.Frame, g.locate(file))
	}
	holding.say(metadata.FileName, metadata.Title, usable(name.Title))
	holding.say(metadata.FileName, metadata.Year, whole(name.Year))
	holding.sayIDs(metadata.FileName, name.IDs)

	title := cmp.Or(usable(name.Title), holding.value(metadata.Title))
	if title == "" {
		g.addUnidentified(file, catalog.Movie)
		return
	}
	g.setVideoEdition(file, name)
	film, _ := g.namesake(file.Kind, catalog.Movie, filmKey(title, name.Year), &holding.Evidence)
	film.Holdings = append(film.Holdings, holding)
}

// setVideoEdition tells a version from an extra, and chains stacked files together.
func (g *grouping) setVideoEdition(file *File, name filename.Name) {
	if name.Extra {
		file.Edition = catalog.Edition{Extra: true, Title: cmp.Or(name.ExtraTitle, text(file.entry().Stem()))}
		return
	}
	// The plain cut comes before a special edition, and a larger picture before a smaller.
	const specialEdition = 1 << 20
	file.Edition = catalog.Edition{Title: name.Edition, Order: -file.Facts.Width}
	if name.Edition != "" {
		file.Edition.Order += specialEdition
	}
	if dvd := dvdFile.FindStringSubmatch(file.Name); dvd != nil {
		g.setDVDEdition(file, dvd[1], dvd[2])
	} else if name.Part > 0 {
		file.PartOrder = name.Part
		file.Edition.Key = strings.Join([]string{
			g.placeKey(g.homePath()), fold.Key(name.Edition), file.Facts.Container, whole(file.Facts.Width),
		}, "|")
	}
}

var dvdFile = regexp.MustCompile(`(?i)^(VTS_\d\d|VIDEO_TS)(?:_(\d))?\.VOB$`)

// setDVDEdition chains the files of a DVD's title set. The largest set is the film, and file 0 of each is a menu.
func (g *grouping) setDVDEdition(file *File, set, part string) {
	if file.PartOrder, _ = strconv.Atoi(part); file.PartOrder == 0 {
		file.Edition = catalog.Edition{Extra: true, Title: "Disc menu"}
		return
	}
	var size int64
	for _, entry := range g.Media {
		if strings.HasPrefix(strings.ToUpper(entry.Name), strings.ToUpper(set)) {
			size += entry.Size
		}
	}
	file.Edition.Key, file.Edition.Order = g.placeKey(g.Path)+"|"+strings.ToUpper(set), -int(size>>10)
}

// home returns the directory of the title whose files are here: this one, or the
// one above if this holds only a disc of it.
func (g *grouping) home() *Directory {
	if rest, _, isDisc := filename.DiscFolder(g.name()); isDisc && rest == "" && g.Parent != nil {
		return g.Parent
	}
	return g.Directory
}

// homePath is the same for every disc of one title: "Album/CD1" and "Album (Disc 2)"
// both give "Album".
func (g *grouping) homePath() string {
	if rest, _, isDisc := filename.DiscFolder(g.name()); isDisc && g.Parent != nil {
		return path.Join(g.Parent.Path, rest)
	}
	return g.Path
}
