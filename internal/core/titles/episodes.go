package titles

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

func (g *grouping) addEpisode(file *File) {
	siblings := g.videoNames().siblings
	name := filename.Episode(g.pathOf(file.Name, false), siblings)
	if name.Series == "" && file.Facts.Series == "" {
		name = filename.Episode(g.pathOf(file.Name, true), siblings)
	}
	show, showDirectory := g.addShow(file, name)
	if show == nil {
		g.addUnidentified(file, catalog.Video)
		return
	}
	g.setVideoEdition(file, name)
	if name.Extra {
		show.Holdings = append(show.Holdings, Holding{File: file})
		return
	}

	described := g.nfo(g.Directory, sidecar.Episode, lowerStem(file)+".nfo")
	seasonNumber, numbers := episodeNumbers(name, described, file.Facts)
	season := g.addSeason(show, showDirectory, seasonNumber)
	g.offerShowFrame(show, file, described)
	if len(numbers) == 0 {
		holding := g.episodeHolding(show, file, nth(described, 0), true)
		title := cmp.Or(name.Title, name.AirDate, text(file.entry().Stem()))
		holding.say(metadata.FileName, metadata.Title, title)
		if name.AirDate != "" {
			holding.say(metadata.FileName, metadata.SortTitle, name.AirDate+" "+title)
			holding.say(metadata.FileName, metadata.Year, name.AirDate[:4])
		}
		episode, _ := g.title(season, file.Kind, catalog.Episode, name.AirDate+"|"+fold.Key(title))
		episode.Holdings = append(episode.Holdings, holding)
		return
	}
	titles := episodeTitles(name.Title, file.Facts, len(numbers))
	for i, n := range numbers {
		holding := g.episodeHolding(show, file, nth(described, i), len(numbers) == 1)
		holding.say(metadata.FileName, metadata.Title, cmp.Or(titles[i], "Episode "+strconv.Itoa(n)))
		holding.say(metadata.FileName, metadata.EpisodeNumber, strconv.Itoa(n))
		if len(numbers) > 1 {
			holding.Stretch = stretchOf(file.Facts.Chapters, i, len(numbers))
		}
		episode, _ := g.title(season, file.Kind, catalog.Episode, strconv.Itoa(n))
		episode.Holdings = append(episode.Holdings, holding)
	}
}

// addShow returns the file's show, or nil if nothing names one, and the show's
// own directory, if it has one.
func (g *grouping) addShow(file *File, name filename.Name) (*Title, *Directory) {
	home := g.showDirectory(name)
	described := nth(g.nfo(home, sidecar.Show, "tvshow.nfo"), 0)
	called := cmp.Or(usable(name.Series), file.Facts.Series)
	if called == "" && described != nil {
		called = described.Title
	}
	if called == "" {
		return nil, nil
	}
	var said Evidence
	said.sayAll(metadata.Sidecar, described)
	if fold.Key(file.Facts.Series) == fold.Key(called) {
		said.say(metadata.Tags, metadata.Title, file.Facts.Series)
	}
	said.say(metadata.FileName, metadata.Title, withColon(called))
	said.say(metadata.FileName, metadata.Year, whole(name.Year))
	said.sayIDs(metadata.FileName, name.IDs)
	show, isNew := g.namesake(file.Kind, catalog.Show, fold.Key(called)+catalog.KeyVariant+whole(name.Year), &said)
	if isNew {
		show.Evidence = said
		g.offerFolderPictures(&show.Evidence, home)
	}
	return show, home
}

// offerShowFrame lets an episode stand for its show, unless it is rated above the
// show, and so hidden from some who see the show.
func (g *grouping) offerShowFrame(show *Title, file *File, described []format.Facts) {
	showAge := access.RatingAge(show.value(metadata.ContentRating))
	ratedAbove := func(episode format.Facts) bool { return access.RatingAge(episode.ContentRating) > showAge }
	if !ratedAbove(*file.Facts) && !slices.ContainsFunc(described, ratedAbove) {
		g.offer(&show.Evidence, artwork.Cover, artwork.Frame, g.locate(file))
		g.offer(&show.Evidence, artwork.Backdrop, artwork.Frame, g.locate(file))
	}
}

// withColon undoes the usual way of writing "Show: Subtitle" where a name may have no colon.
func withColon(title string) string {
	if strings.Count(title, " - ") != 1 {
		return title
	}
	return strings.Replace(title, " - ", ": ", 1)
}

// showDirectory is the nearest directory that has a tvshow.nfo or bears the show's name.
func (g *grouping) showDirectory(name filename.Name) *Directory {
	var named *Directory
	for d := g.Directory; d != nil; d = d.Parent {
		if _, found := d.find("tvshow.nfo"); found {
			return d
		}
		if name.Series != "" && strings.HasPrefix(fold.Key(d.name()), fold.Key(name.Series)) {
			named = d // the outermost, as a season's may bear the name too
		}
	}
	return named
}

func (g *grouping) addSeason(show *Title, showDirectory *Directory, n int) *Title {
	season, isNew := g.title(show, show.Kind, catalog.Season, strconv.Itoa(n))
	if !isNew {
		return season
	}
	season.say(metadata.FileName, metadata.Title, catalog.SeasonTitle(n))
	season.say(metadata.FileName, metadata.SeasonNumber, strconv.Itoa(n))
	g.offerSeasonPoster(&season.Evidence, showDirectory, n)
	if showDirectory != nil && showDirectory != g.Directory {
		g.offerSeasonPoster(&season.Evidence, g.Directory, n)
		g.offerNamed(&season.Evidence, artwork.Cover, g.Directory, coverNames...)
	}
	return season
}

// episodeNumbers trusts the name first, since that is what people mend when an
// episode is in the wrong place. A dated episode's season is its year.
func episodeNumbers(name filename.Name, described []format.Facts, tags *format.Facts) (season int, numbers []int) {
	known, numbers := name.Season, name.Episodes
	if len(numbers) == 0 {
		if len(described) == 0 && tags.Season != nil {
			described = []format.Facts{*tags}
		}
		for _, facts := range described {
			if facts.Position != nil {
				known, numbers = cmp.Or(facts.Season, known), append(numbers, int(*facts.Position))
			}
		}
	}
	switch {
	case known != nil:
		return *known, numbers
	case name.AirDate != "":
		year, _ := strconv.Atoi(name.AirDate[:4])
		return year, numbers
	default:
		return 1, numbers
	}
}

// episodeTitles gives each episode of a file its own title, where the file has as many.
func episodeTitles(named string, tags *format.Facts, count int) []string {
	titles := make([]string, count)
	for i := range titles {
		titles[i] = named
	}
	if count == 1 {
		return titles
	}
	for _, separator := range []string{" + ", " & ", " - "} {
		if split := strings.Split(named, separator); len(split) == count {
			titles = split
			break
		}
	}
	if len(tags.Chapters) == count {
		for i, chapter := range tags.Chapters {
			if !strings.HasPrefix(chapter.Title, "Chapter") {
				titles[i] = cmp.Or(usable(chapter.Title), titles[i])
			}
		}
	}
	return titles
}

// episodeHolding gathers an episode's evidence. Tags describe the whole file, so
// of a file that holds several episodes only the rating is taken.
func (g *grouping) episodeHolding(show *Title, file *File, described *format.Facts, alone bool) Holding {
	holding := Holding{File: file}
	holding.sayAll(metadata.Sidecar, described)
	if alone {
		tags := videoTags(file)
		if fold.Key(tags.Title) == fold.Key(show.value(metadata.Title)) {
			tags.Title = ""
		}
		holding.sayAll(metadata.Tags, tags)
	}
	holding.say(metadata.Tags, metadata.ContentRating, file.Facts.ContentRating)
	g.offerOwnPictures(&holding.Evidence, file)
	return holding
}

// stretchOf places the i-th of a file's episodes: by chapter if there is one for each.
func stretchOf(chapters []format.Chapter, i, count int) *catalog.Stretch {
	if len(chapters) != count {
		return &catalog.Stretch{Position: i + 1, Source: "filename"}
	}
	stretch := &catalog.Stretch{Position: i + 1, Source: "chapters", Start: &chapters[i].StartSeconds}
	if i+1 < count {
		stretch.End = &chapters[i+1].StartSeconds
	}
	return stretch
}
