package identify

import (
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/feature/identify/score"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider"
)

func TestAlbumsOfOneNameArePartedByTheirYearOrAPerson(t *testing.T) {
	album := func(year int, group string) format.Facts {
		return format.Facts{
			Title: "Herons", Year: year, Credits: []format.Credit{{Role: format.AlbumArtist, Name: "Herons"}},
			IDs: map[format.IDType]string{format.MusicBrainzReleaseGroup: group},
		}
	}
	taken := func(year int, offered ...format.Facts) string {
		query := provider.Query{Kind: provider.Album, Facts: album(year, "")}
		var finds []find
		for _, facts := range offered {
			record := provider.Record{Kind: provider.Album, Facts: facts}
			finds = append(finds, find{Record: record, score: score.Retail(&query, &record, score.Extras{})})
		}
		if slices.SortStableFunc(finds, likelier); !certain(&query, finds) {
			return "review"
		}
		return finds[0].IDs[format.MusicBrainzReleaseGroup]
	}
	testenv.Equal(t, "with a year", taken(2001, album(1994, "blue"), album(2001, "green")), "green")
	testenv.Equal(t, "without", taken(0, album(1994, "blue"), album(2001, "green")), "review")
	testenv.Equal(t, "reissues", taken(0, album(1994, "blue"), album(2004, "blue")), "blue")
}
