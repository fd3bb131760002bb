package titles

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// formatOrder puts the best described and most readable format first.
func formatOrder(file *File) int {
	return slices.Index([]string{"epub", "azw3", "mobi", "fb2", "cbz", "cb7", "cbr", "pdf"}, file.Facts.Container)
}

// addReading adds books and comics. Files that differ only in extension are one
// title in several formats, and go by what the best of them says.
func (g *grouping) addReading(files []*File) {
	var home *Directory
	if len(groupBy(g.Media, func(e Entry) string { return strings.ToLower(e.Stem()) })) == 1 {
		home = g.Directory
	}
	for _, formats := range groupBy(files, lowerStem) {
		slices.SortFunc(formats, func(a, b *File) int { return cmp.Compare(formatOrder(a), formatOrder(b)) })
		best := formats[0]
		t, describe := catalog.Book, g.describeBook
		if best.Family == mediafile.Comic || (best.Family == mediafile.PDF && best.Kind == library.Comics) {
			t, describe = catalog.Comic, g.describeComic
		}
		said, key := describe(best, home)
		if said.value(metadata.Title) == "" {
			for _, file := range formats {
				g.addUnidentified(file, t)
			}
			continue
		}
		g.offerNamesakes(&said, best)
		g.offerNamed(&said, artwork.Cover, home, coverNames...)
		title, _ := g.namesake(best.Kind, t, key, &said)
		for _, file := range formats {
			g.offerOwnPictures(&said, file)
			file.Edition = catalog.Edition{Order: formatOrder(file)}
		}
		title.Holdings = append(title.Holdings, Holding{File: best, Evidence: said})
		for _, file := range formats[1:] {
			title.Holdings = append(title.Holdings, Holding{File: file})
		}
	}
}

func (g *grouping) describeBook(file *File, home *Directory) (said Evidence, key string) {
	name := filename.Book(g.pathOf(file.Name, false))
	described := g.described(g.Directory, sidecar.OPF, lowerStem(file)+".opf")
	if described == nil {
		described = g.described(home, sidecar.OPF, "metadata.opf")
	}
	if said.sayAll(metadata.Sidecar, described); described != nil {
		said.saySeries(metadata.Sidecar, described.Series, described.Position)
	}
	// A PDF's title is too often the name of the template it was made from, so
	// it is believed only where the file's name bears it out or says nothing.
	if named := usable(name.Title); file.Family == mediafile.PDF && !strings.Contains(fold.Key(file.Name), fold.Key(file.Facts.Title)) {
		said.say(metadata.FileName, metadata.Title, named)
	}
	said.sayAll(metadata.Tags, file.Facts)
	said.saySeries(metadata.Tags, file.Facts.Series, file.Facts.Position)
	said.sayName(name)
	if file.Kind == library.OtherReading {
		said.say(metadata.FileName, metadata.Title, text(file.entry().Stem()))
		if g.Parent != nil {
			said.saySeries(metadata.FileName, g.name(), name.Position)
		}
	}

	key = fold.Key(said.value(metadata.Title)) + "|" + fold.Key(said.value(creditField(format.Author)))
	// Volumes of a series may share a title, and books by nobody may share anything.
	if position := said.value(metadata.SeriesPosition); position != "" && fold.Key(said.value(metadata.Series)) == fold.Key(said.value(metadata.Title)) {
		key += "|" + position
	}
	if said.value(creditField(format.Author)) == "" {
		key += "|" + g.placeKey(g.locationOf(lowerStem(file)))
	}
	return said, key
}

// firstRunYear separates a Volume that is a year, which names a run, from one that is a number.
const firstRunYear = 1900

var folderWithYear = regexp.MustCompile(`^(.+) \((\d{4})\)$`)

func (g *grouping) describeComic(file *File, home *Directory) (said Evidence, key string) {
	name := filename.Comic(g.pathOf(file.Name, false))
	tags := file.Facts
	if file.Family == mediafile.PDF {
		tags = &format.Facts{}
	}
	sayIssue := func(source metadata.Source, facts *format.Facts) {
		said.sayAll(source, facts)
		said.say(source, metadata.Series, facts.Series)
		said.say(source, metadata.SeriesPosition, number(facts.Position))
		if facts.Volume != nil && *facts.Volume >= firstRunYear {
			said.say(source, metadata.SeriesYear, number(facts.Volume))
		} else {
			said.say(source, metadata.Volume, number(facts.Volume))
		}
	}
	if described := g.described(home, sidecar.ComicInfo, "comicinfo.xml"); described != nil {
		sayIssue(metadata.Sidecar, described)
	}
	if described := g.described(g.Directory, sidecar.OPF, lowerStem(file)+".opf"); described != nil {
		sayIssue(metadata.Sidecar, described)
	}
	sayIssue(metadata.Tags, tags)
	named := format.Facts{Title: name.Title, Series: usable(name.Series), Position: name.Position, Volume: name.Volume, Year: name.Year}
	if named.Position == nil && named.Volume == nil && said.value(metadata.SeriesPosition) == "" && named.Title == "" {
		named.Title, named.Series = named.Series, "" // a name without a number is a title, not a series
	}
	sayIssue(metadata.FileName, &named)
	series, issue, volume := said.value(metadata.Series), said.value(metadata.SeriesPosition), said.value(metadata.Volume)
	if match := folderWithYear.FindStringSubmatch(g.name()); match != nil && fold.Key(match[1]) == fold.Key(series) && home == nil {
		said.say(metadata.FileName, metadata.SeriesYear, match[2])
	}
	said.say(metadata.FileName, metadata.Title, issueTitle(series, volume, issue))

	key = strings.Join([]string{fold.Key(series), said.value(metadata.Year), volume, issue}, "|")
	if series == "" || issue+volume == "" {
		key += "|" + fold.Key(said.value(metadata.Title))
	}
	// An annual or a one-shot shares its number with a regular issue, but not its name.
	if more, extends := strings.CutPrefix(fold.Key(name.Series), fold.Key(series)); extends {
		key += "|" + more
	}
	return said, key
}

func issueTitle(series, volume, issue string) string {
	switch {
	case series == "":
		return ""
	case issue != "":
		return series + " #" + issue
	case volume != "":
		return series + " Vol. " + volume
	default:
		return series
	}
}
