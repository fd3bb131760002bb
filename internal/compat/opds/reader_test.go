package opds_test

import (
	"encoding/json"
	"encoding/xml"
	"image/color"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

const (
	acquisition = "http://opds-spec.org/acquisition"
	pageStream  = "http://vaemendis.net/opds-pse/stream"
)

var roots = []string{"/opds", "/opds/v2"}

type link struct {
	Rel          string `xml:"rel,attr"`
	Href         string `xml:"href,attr"`
	Type         string `xml:"type,attr"`
	Title        string `xml:"title,attr"`
	Count        int    `xml:"http://vaemendis.net/opds-pse/ns count,attr"`
	LastRead     int    `xml:"http://vaemendis.net/opds-pse/ns lastRead,attr"`
	LastReadDate string `xml:"http://vaemendis.net/opds-pse/ns lastReadDate,attr"`
}

type links []link

func (all links) of(rel string) links {
	return slices.DeleteFunc(slices.Clone(all), func(l link) bool { return l.Rel != rel })
}

type entry struct {
	Title   string `xml:"title"`
	Content string `xml:"content"`
	Links   links  `xml:"link"`
}

// feed is what an app makes of either version.
type feed struct {
	Links   links   `xml:"http://www.w3.org/2005/Atom link"`
	Entries []entry `xml:"http://www.w3.org/2005/Atom entry"`
	text    string
}

// reader is a reading app.
type reader struct {
	*apptest.Client
	t *testing.T
}

func connect(t *testing.T, a *apptest.Alcove, c *apptest.Client) reader {
	return reader{a.ConnectApp(c.Profile).Client, t}
}

func (r reader) feed(address string) feed {
	r.t.Helper()
	f := feed{text: r.Expect(http.StatusOK, http.MethodGet, address, nil)}
	if !strings.Contains(address, "/opds/v2") {
		apptest.Must(r.t, xml.Unmarshal([]byte(f.text), &f))
		return f
	}
	var parsed struct {
		Links, Navigation links
		Publications      []struct {
			Metadata      struct{ Title, Description string }
			Links, Images links
		}
	}
	apptest.Must(r.t, json.Unmarshal([]byte(f.text), &parsed))
	f.Links = parsed.Links
	for _, l := range parsed.Navigation {
		if l.Rel != "start" {
			f.Entries = append(f.Entries, entry{Title: l.Title, Links: links{l}})
		}
	}
	for _, p := range parsed.Publications {
		f.Entries = append(f.Entries, entry{p.Metadata.Title, p.Metadata.Description, append(p.Links, p.Images...)})
	}
	return f
}

// entries follows a feed to its last page.
func (r reader) entries(address string) []entry {
	r.t.Helper()
	f := r.feed(address)
	if next := f.Links.of("next"); len(next) > 0 {
		return append(f.Entries, r.entries(next[0].Href)...)
	}
	return f.Entries
}

// open returns the entry that is reached from a feed by way of these titles.
func (r reader) open(address string, titles ...string) (found entry) {
	r.t.Helper()
	for _, title := range titles {
		all := r.entries(address)
		i := slices.IndexFunc(all, func(e entry) bool { return e.Title == title })
		if i < 0 {
			r.t.Fatalf("%s has no %q", address, title)
		}
		found, address = all[i], all[i].Links[0].Href
	}
	return found
}

func (r reader) titles(address string, way ...string) []string {
	r.t.Helper()
	if len(way) > 0 {
		address = r.open(address, way...).Links[0].Href
	}
	titles := []string{}
	for _, e := range r.entries(address) {
		titles = append(titles, e.Title)
	}
	return titles
}

// crawl returns the text of each feed that can be reached, and no text for each other link. A page stream stands for its first page.
func (r reader) crawl(start ...string) map[string]string {
	r.t.Helper()
	seen := map[string]string{}
	var visit func(address string)
	visit = func(address string) {
		f := r.feed(address)
		seen[address] = f.text
		for _, e := range f.Entries {
			f.Links = append(f.Links, e.Links...)
		}
		for _, l := range f.Links {
			href := strings.Replace(l.Href, "{pageNumber}", "0", 1)
			if _, known := seen[href]; known || l.Rel == "search" {
				continue
			}
			if seen[href] = ""; strings.Contains(l.Type, "opds") {
				visit(href)
			}
		}
	}
	for _, address := range start {
		visit(address)
	}
	return seen
}

// pageOf is an invented page that differs for each number.
func pageOf(number int) []byte { return synth.JPEG(8, 8+number, color.White) }

func comic(tags format.Facts, length int) []byte {
	pages := make([][]byte, length)
	for i := range pages {
		pages[i] = pageOf(i + 1)
	}
	return synth.CBZ(tags, pages)
}

func inSeries(series string, position float64, title, author string) format.Facts {
	return format.Facts{Title: title, Series: series, Position: &position, Credits: apptest.By(format.Author, author)}
}
