package musicbrainz

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

const maxGenres = 5

type searchReply struct{ Releases releases }

func (r *searchReply) Check() error { return r.Releases.check() }

type group struct {
	ID           string
	FirstRelease string  `json:"first-release-date"`
	Artists      artists `json:"artist-credit"`
	Genres       []genre
	Releases     releases
}

func (g *group) Check() error {
	return cmp.Or(provider.Expect(provider.MBID(g.ID) != "", "release group"), g.Releases.check())
}

type releases []release

func (list releases) check() error {
	return provider.Expect(list != nil && !slices.ContainsFunc(list, func(r release) bool { return provider.MBID(r.ID) == "" }), "list of releases")
}

func (list releases) records() []provider.Record {
	var records []provider.Record
	for _, r := range list {
		records = append(records, r.record())
	}
	return records
}

type release struct {
	ID, Title, Status, Date, Country, Disambiguation, ASIN string

	Artists artists                                 `json:"artist-credit"`
	Group   group                                   `json:"release-group"`
	Labels  []struct{ Label struct{ Name string } } `json:"label-info"`
	Text    struct{ Language string }               `json:"text-representation"`
	Genres  []genre
	Media   []medium
}

type medium struct {
	Format     string
	Position   int
	TrackCount int `json:"track-count"`
	Tracks     []track
}

type track struct {
	Title     string
	Position  int
	Length    float64
	Artists   artists `json:"artist-credit"`
	Recording struct {
		ID, Title string
		Length    float64
		ISRCs     []string
		Artists   artists `json:"artist-credit"`
	}
}

type genre struct {
	Name  string
	Count int
}

type artists []struct {
	Name   string
	Artist struct{ Name string }
}

// names returns those of the first of lists to have any, as they were printed.
func names(lists ...artists) (printed []string) {
	for _, list := range lists {
		for _, credit := range list {
			printed = append(printed, cmp.Or(credit.Name, credit.Artist.Name))
		}
		if printed != nil {
			break
		}
	}
	return printed
}

func (r *release) Check() error {
	return provider.Expect(provider.MBID(r.ID) != "" && r.Title != "", "release")
}

func (r *release) trackCount() (count int) {
	for _, m := range r.Media {
		count += max(m.TrackCount, len(m.Tracks))
	}
	return count
}

func (r *release) record() provider.Record {
	id := provider.MBID(r.ID)
	record := provider.Record{
		Key: id, Kind: provider.Album, PartCount: r.trackCount(), Note: r.note(),
		TextLanguage: provider.Subtag(r.Text.Language), PageURL: "https://musicbrainz.org/release/" + id,
		Facts: format.Facts{Title: provider.Text(r.Title), Year: provider.Year(r.Group.FirstRelease, r.Date)},
	}
	field.SetID(&record.Facts, format.MusicBrainzReleaseID, id)
	field.SetID(&record.Facts, format.MusicBrainzReleaseGroup, r.Group.ID)
	field.SetID(&record.Facts, format.ASIN, r.ASIN)
	record.AddCredits(format.AlbumArtist, names(r.Artists, r.Group.Artists)...)
	// A name in square brackets, such as "[no label]", is a placeholder.
	if len(r.Labels) > 0 && !strings.HasPrefix(r.Labels[0].Label.Name, "[") {
		record.Publisher = provider.Text(r.Labels[0].Label.Name)
	}
	genres := slices.Concat(r.Group.Genres, r.Genres)
	slices.SortStableFunc(genres, func(a, b genre) int { return cmp.Compare(b.Count, a.Count) })
	for _, g := range genres[:min(len(genres), maxGenres)] {
		record.AddGenres(g.Name)
	}
	for i, m := range r.Media {
		for _, t := range m.Tracks {
			part := t.record(r.Artists)
			part.Album, part.Disc = record.Title, cmp.Or(m.Position, i+1)
			record.Parts = append(record.Parts, part)
			record.DurationSeconds += part.DurationSeconds
		}
	}
	return record
}

func (r *release) note() string {
	parts := []string{r.Country, r.Date}
	for _, m := range r.Media {
		parts = append(parts, m.Format)
	}
	return provider.Listed(append(parts, r.Disambiguation)...)
}

func (t track) record(albumArtists artists) provider.Record {
	record := provider.Record{Key: provider.MBID(t.Recording.ID), Kind: provider.Track, Facts: format.Facts{
		Title: provider.Text(cmp.Or(t.Title, t.Recording.Title)), Position: new(float64(t.Position)),
		DurationSeconds: cmp.Or(t.Length, t.Recording.Length) / 1000,
	}}
	if record.Key != "" {
		record.PageURL = "https://musicbrainz.org/recording/" + record.Key
	}
	field.SetID(&record.Facts, format.MusicBrainzRecordingID, record.Key)
	for _, isrc := range t.Recording.ISRCs {
		field.SetID(&record.Facts, format.ISRC, isrc)
	}
	record.AddCredits(format.Artist, names(t.Artists, t.Recording.Artists, albumArtists)...)
	return record
}
