package apple

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

type rowsReply struct{ Results []row }

func (r *rowsReply) Check() error {
	blank := func(one row) bool { return one.WrapperType == "" && one.Kind == "" }
	return provider.Expect(r.Results != nil && !slices.ContainsFunc(r.Results, blank), "list of results")
}

// row is a result of any kind. The store counts an ebook as a track, and an audiobook as a collection.
type row struct {
	WrapperType, Kind                     string
	TrackID, CollectionID                 int64
	TrackName, CollectionName, ArtistName string
	Description, ReleaseDate              string
	PrimaryGenreName                      string
	Genres                                []string
	AverageUserRating, TrackTimeMillis    float64
	TrackCount, TrackNumber, DiscNumber   int
}

// identify returns what a row is, and where its page is. The kind is empty for one of no use.
func (r row) identify() (kind provider.Kind, id int64, title, page string) {
	switch {
	case r.Kind == "ebook":
		return provider.Book, r.TrackID, r.TrackName, "https://books.apple.com/%s/book/id%d"
	case r.Kind == "song":
		return provider.Track, r.TrackID, r.TrackName, "https://music.apple.com/%s/song/%d"
	case r.WrapperType == "audiobook":
		return provider.Audiobook, r.CollectionID, r.CollectionName, "https://books.apple.com/%s/audiobook/id%d"
	case r.WrapperType == "collection":
		return provider.Album, r.CollectionID, r.CollectionName, "https://music.apple.com/%s/album/%d"
	}
	return "", 0, "", ""
}

// records reads the rows that are of one kind.
func (c Client) records(wanted provider.Kind, rows []row) []provider.Record {
	var records []provider.Record
	for _, r := range rows {
		kind, id, title, page := r.identify()
		if kind != wanted || id <= 0 {
			continue
		}
		record := provider.Record{Key: provider.Serial(id), Kind: kind, PageURL: fmt.Sprintf(page, url.PathEscape(strings.ToLower(c.Line.Country)), id)}
		record.Title = provider.Text(title)
		r.describe(&record)
		records = append(records, record)
	}
	return records
}

// editionPattern finds what the store adds to a title to say which edition it is.
var editionPattern = regexp.MustCompile(`(?i) [(\[]((?:un)?abridged)\b.*$| - (Single|EP)$`)

func (r row) describe(record *provider.Record) {
	field.SetID(&record.Facts, format.AppleID, record.Key)
	record.Year, record.Description = provider.Year(r.ReleaseDate), provider.Prose(r.Description)
	record.Rating = provider.OutOfTen(r.AverageUserRating, 5)
	for _, genre := range append([]string{r.PrimaryGenreName}, r.Genres...) {
		if genre != "Books" && genre != "Audiobooks" {
			record.AddGenres(genre)
		}
	}
	switch record.Kind {
	case provider.Track:
		record.AddCredits(format.Artist, r.ArtistName)
		record.Album, record.Disc = provider.Text(r.CollectionName), r.DiscNumber
		record.Position, record.DurationSeconds = new(float64(r.TrackNumber)), r.TrackTimeMillis/1000
		return
	case provider.Album:
		record.AddCredits(format.AlbumArtist, r.ArtistName)
		record.PartCount = r.TrackCount
	default:
		record.AddCredits(format.Author, authors(r.ArtistName)...)
	}
	if edition := editionPattern.FindStringSubmatch(record.Title); edition != nil {
		record.Title, record.Note = strings.TrimSuffix(record.Title, edition[0]), edition[1]+edition[2]
	}
}

// authors splits "Ann Reed, Tom Hale & Eve Marsh". Commas part names only in a list that ends so.
func authors(list string) []string {
	if strings.Contains(list, " & ") {
		list = strings.ReplaceAll(list, ", ", ";")
	}
	return field.Authors(list)
}
