package opds

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const catalogueName = "Alcove"

// A feed holds either signposts or publications, as its kind says.
type feed struct {
	title string
	// at is its first page. cursor names this page, and next the one after.
	at           target
	cursor, next string
	up           *target
	// updated is when the newest title arrived, so that the same store gives the same bytes.
	updated      time.Time
	signposts    []signpost
	publications []shelf.Publication
}

type kind string

const (
	navigation  kind = "navigation"
	acquisition kind = "acquisition"
)

// A target is where a feed is, below the root of either version.
type target struct {
	kind kind
	path string
}

func startTarget() target { return target{navigation, ""} }

func libraryTarget(id db.ID) target { return target{navigation, "/libraries/" + id.String()} }

func seriesTarget(id db.ID) target { return target{acquisition, seriesPath + "/" + id.String()} }

func authorTarget(id db.ID) target { return target{acquisition, peoplePath + "/" + id.String()} }

// with adds a query parameter, unless its value is empty.
func (t target) with(name, value string) target {
	separator := "?"
	if strings.Contains(t.path, "?") {
		separator = "&"
	}
	if value != "" {
		t.path += separator + name + "=" + url.QueryEscape(value)
	}
	return t
}

// A signpost leads to another feed.
type signpost struct {
	title, note string
	to          target
	// rel is "subsection" when empty.
	rel     string
	picture db.ID
	// count is how many titles it leads to, where that is known.
	count int
}

// A relation is a link from a feed as a whole to another.
type relation struct {
	rel string
	to  target
}

func (f feed) relations() []relation {
	all := []relation{{"self", f.at.with("cursor", f.cursor)}, {"start", startTarget()}}
	if f.up != nil {
		all = append(all, relation{"up", *f.up})
	}
	if f.cursor != "" {
		all = append(all, relation{"first", f.at})
	}
	if f.next != "" {
		all = append(all, relation{"next", f.at.with("cursor", f.next)})
	}
	return all
}

// A link leads to bytes. It is spelt alike in both versions.
type link struct {
	Rel   string `xml:"rel,attr" json:"rel,omitempty"`
	Href  string `xml:"href,attr" json:"href"`
	Type  string `xml:"type,attr" json:"type"`
	Title string `xml:"title,attr,omitempty" json:"title,omitempty"`
	Bytes int64  `xml:"length,attr,omitempty" json:"size,omitempty"`
}

func pictureLinks(address string, picture db.ID) []link {
	if picture.IsZero() {
		return nil
	}
	href := address + artworkPath + picture.String()
	return []link{
		{Rel: "http://opds-spec.org/image", Href: href, Type: "image/jpeg"},
		{Rel: "http://opds-spec.org/image/thumbnail", Href: href + "?size=" + string(artwork.Small), Type: "image/jpeg"},
	}
}

// downloadLinks end in the file's own name. KOReader takes the format from there, and
// the name too when it is not ASCII.
func downloadLinks(address string, files []shelf.PublicationFile) []link {
	links, alike := make([]link, len(files)), map[string]int{}
	for _, file := range files {
		alike[labelOf(file)]++
	}
	for i, file := range files {
		name, label := strings.ToValidUTF8(file.Name, "_"), labelOf(file)
		if alike[label] > 1 {
			label = name
		}
		links[i] = link{
			Rel: "http://opds-spec.org/acquisition", Href: address + FilesPath + file.ID.String() + "/" + url.PathEscape(name),
			Type: mediafile.MIMETypeOfFile(file.Container, file.Name), Title: label, Bytes: file.SizeBytes,
		}
	}
	return links
}

func labelOf(file shelf.PublicationFile) string {
	if file.EditionTitle == "" {
		return strings.ToUpper(file.Container)
	}
	return strings.ToUpper(file.Container) + " (" + file.EditionTitle + ")"
}

// streamed picks the one file whose pages are offered: the one being read, or else the first that has any.
func streamed(p shelf.Publication) (file shelf.PublicationFile, lastRead int) {
	files := slices.DeleteFunc(slices.Clone(p.Files), func(f shelf.PublicationFile) bool { return f.Pages == 0 || f.IsExtra })
	if len(files) == 0 {
		return file, 0
	}
	place := p.Progress
	i := slices.IndexFunc(files, func(f shelf.PublicationFile) bool {
		return place != nil && place.FileID != nil && *place.FileID == f.ID
	})
	switch file = files[max(i, 0)]; {
	case place != nil && place.Finished:
		return file, file.Pages
	case i >= 0 && place.Page != nil:
		return file, min(*place.Page, file.Pages)
	default:
		return file, 0
	}
}

func (s signpost) relation() string { return cmp.Or(s.rel, "subsection") }

func timestamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }
