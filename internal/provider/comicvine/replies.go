package comicvine

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/provider"
)

const (
	volumeFields = "id,name,start_year,count_of_issues,publisher"
	issueFields  = "id,name,issue_number,cover_date,store_date,image,volume"
)

// entry is what issues and volumes have in common.
type entry struct {
	ID                      int64
	Name, Deck, Description string
	Image                   struct {
		Large string `json:"super_url"`
		Small string `json:"small_url"`
	}
}

// appendixPattern finds the table of variant covers, or its heading, with which descriptions end.
var appendixPattern = regexp.MustCompile(`(?i)<table|<h\d>\s*List of covers`)

func (e entry) common(page string) provider.Record {
	key := provider.Serial(e.ID)
	record := provider.Record{Key: key, Kind: provider.Comic, TextLanguage: "en", PageURL: site + page + key + "/"}
	record.Title = provider.Text(e.Name)
	record.Description = cmp.Or(provider.Prose(appendixPattern.Split(e.Description, 2)[0]), provider.Prose(e.Deck))
	// An entry with no picture is given a placeholder.
	if !strings.HasSuffix(e.Image.Large, "-blank.png") {
		record.CoverURL, record.ThumbnailURL = e.Image.Large, e.Image.Small
	}
	return record
}

type volume struct {
	entry
	StartYear string `json:"start_year"`
	Issues    int    `json:"count_of_issues"`
	Publisher struct{ Name string }
}

func (v *volume) Check() error { return provider.Expect(v.ID > 0 && v.Name != "", "volume") }

func (v *volume) year() int { return provider.Year(v.StartYear) }

func (v *volume) record() provider.Record {
	record := v.common("/volume/4050-")
	record.Year, record.SeriesYear, record.Publisher = v.year(), v.year(), provider.Text(v.Publisher.Name)
	return record
}

type volumes []volume

func (list *volumes) Check() error {
	return provider.Expect(*list != nil && !slices.ContainsFunc(*list, func(v volume) bool { return v.ID <= 0 }), "list of volumes")
}

type issue struct {
	entry
	Number    string `json:"issue_number"`
	CoverDate string `json:"cover_date"`
	StoreDate string `json:"store_date"`
	Volume    volume
	People    []struct{ Name, Role string } `json:"person_credits"`
}

func (i *issue) Check() error { return provider.Expect(i.ID > 0 && i.Volume.ID > 0, "issue") }

func (i *issue) record(run volume) provider.Record {
	record := i.common("/issue/4000-")
	field.SetID(&record.Facts, format.ComicVineID, record.Key)
	record.Series, record.SeriesKey, record.SeriesYear = provider.Text(run.Name), provider.Serial(run.ID), run.year()
	record.Position, record.Year = field.Number(i.Number), provider.Year(i.CoverDate, i.StoreDate)
	record.Publisher = provider.Text(run.Publisher.Name)
	if record.Note = record.Publisher; record.SeriesYear != 0 {
		record.Note = provider.Listed(record.Publisher, "run of "+strconv.Itoa(record.SeriesYear))
	}
	for _, person := range i.People {
		for _, job := range field.Split(person.Role, ",") {
			switch strings.ToLower(job) {
			case "writer":
				record.AddCredits(format.Author, person.Name)
			case "penciler", "penciller", "artist":
				record.AddCredits(format.Illustrator, person.Name)
			}
		}
	}
	return record
}

// issuesOf is a page of one volume's issues. The service ignores a filter that
// it does not understand, and then lists every issue that there is.
type issuesOf struct {
	volumeID int64
	issues   []issue
}

func (l *issuesOf) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &l.issues) }

func (l *issuesOf) Check() error {
	stray := func(i issue) bool { return i.ID <= 0 || i.Volume.ID != l.volumeID }
	return provider.Expect(l.issues != nil && !slices.ContainsFunc(l.issues, stray), "list of the volume's issues")
}
