package tvmaze

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

const maxCast = 20

// entry is what shows and episodes have in common.
type entry struct {
	ID            int64
	Name, Summary string
	Rating        struct{ Average float64 }
	Image         struct{ Medium, Original string }
}

func (e entry) common(kind provider.Kind, section string) provider.Record {
	key := provider.Serial(e.ID)
	record := provider.Record{
		Key: key, Kind: kind, TextLanguage: "en", Rating: provider.OutOfTen(e.Rating.Average, 10),
		PageURL: site + section + key, CoverURL: e.Image.Original, ThumbnailURL: e.Image.Medium,
		Facts: format.Facts{Title: provider.Text(e.Name), Description: provider.Prose(e.Summary)},
	}
	field.SetID(&record.Facts, format.TVmazeID, key)
	return record
}

type show struct {
	entry
	Premiered           string
	Genres              []string
	Network, WebChannel struct {
		Name    string
		Country struct{ Code string }
	}
	Externals struct {
		TheTVDB int64
		IMDb    string
	}
	Embedded struct {
		Cast []struct{ Person struct{ Name string } }
	} `json:"_embedded"`
}

func (s *show) Check() error { return provider.Expect(s.ID > 0 && s.Name != "", "show") }

func (s *show) record() provider.Record {
	record, channel := s.common(provider.Show, "/shows/"), cmp.Or(s.Network, s.WebChannel)
	record.Year, record.Publisher = provider.Year(s.Premiered), provider.Text(channel.Name)
	record.Note = provider.Listed(channel.Country.Code, channel.Name)
	field.SetID(&record.Facts, format.IMDbID, s.Externals.IMDb)
	field.SetID(&record.Facts, format.TVDBID, provider.Serial(s.Externals.TheTVDB))
	record.AddGenres(s.Genres...)
	for _, part := range s.Embedded.Cast[:min(len(s.Embedded.Cast), maxCast)] {
		record.AddCredits(format.CastMember, part.Person.Name)
	}
	return record
}

type (
	hit  struct{ Show show }
	hits []hit
)

func (list *hits) Check() error {
	return provider.Expect(*list != nil && !slices.ContainsFunc(*list, func(h hit) bool { return h.Show.ID <= 0 }), "list of shows")
}

type episode struct {
	entry
	Season  int
	Number  *float64
	AirDate string
	Runtime float64
}

func (e episode) record() provider.Record {
	record := e.common(provider.Episode, "/episodes/")
	record.Season, record.Position = &e.Season, e.Number
	record.Year, record.DurationSeconds = provider.Year(e.AirDate), max(e.Runtime, 0)*60
	return record
}

type episodes []episode

func (list *episodes) Check() error {
	return provider.Expect(*list != nil && !slices.ContainsFunc(*list, func(e episode) bool { return e.ID <= 0 }), "list of episodes")
}
