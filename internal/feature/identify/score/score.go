// Package score says how likely a catalogue's entry is to be an owned title, from 0 to 1.
package score

import (
	"math"
	"regexp"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/provider"
)

// The thresholds: a match from Accept, a question for a person from Review.
const (
	Accept = 0.90
	Review = 0.65

	wrong  = 0.50
	agrees = 0.8
)

// Extras is what is known of a candidate besides its record.
type Extras struct {
	SimilarCover bool
	// Corroborated means that its parts fit those that are owned.
	Corroborated bool
}

// tally adds up the evidence. A field that is not weighed drops out, and the others rescale.
type tally struct {
	sum, weight, bonus, ceiling float64
	agreeing                    int
}

func (t *tally) weigh(weight, similarity float64) {
	t.sum, t.weight = t.sum+weight*similarity, t.weight+weight
	if similarity >= agrees {
		t.agreeing++
	}
}

func (t *tally) addIf(holds bool, bonus float64) {
	if holds {
		t.bonus += bonus
	}
}

func (t *tally) capIf(holds bool, ceiling float64) {
	if holds {
		t.ceiling = min(t.ceiling, ceiling)
	}
}

// creators scores 0 when only the file names any, and drops out when it names none.
func (t *tally) creators(weight float64, q *provider.Query, r *provider.Record, role format.Role) {
	if ours := q.Names(role); len(ours) > 0 {
		t.weigh(weight, Names(ours, r.Names(role)))
	}
}

func (t *tally) year(weight float64, ours, theirs int) {
	if ours != 0 && theirs != 0 {
		t.weigh(weight, map[int]float64{0: 1, 1: agrees, -1: agrees}[ours-theirs])
	}
}

// firstYear is year for what is published again and again: a later edition disagrees with nothing.
func (t *tally) firstYear(weight float64, ours, theirs int) {
	if math.Abs(float64(ours-theirs)) <= 1 {
		t.year(weight, ours, theirs)
	}
}

// SharesID reports whether both have the same identifier in some catalogue.
func SharesID(q *provider.Query, r *provider.Record) bool {
	for kind, id := range q.IDs {
		if id != "" && r.IDs[kind] == id {
			return true
		}
	}
	return false
}

// Retail scores one candidate.
func Retail(q *provider.Query, r *provider.Record, extras Extras) float64 {
	exact := SharesID(q, r) && q.Kind != provider.Episode
	if q.Kind == provider.Video && exact {
		return 1
	}
	t := &tally{ceiling: 1}
	if !t.weighFields(q, r) {
		return 0
	}
	if extras.Corroborated || extras.SimilarCover {
		t.agreeing++
	}
	t.addIf(extras.SimilarCover, 0.10)
	t.addIf(q.Language != "" && r.Language != "" && q.Language != r.Language, -0.10)
	t.addIf(exact, 0.35)
	t.capIf(q.Kind != r.Kind, wrong)
	t.capIf(t.agreeing < 2 && !exact, Review)
	return math.Round(1000*min(max(t.sum/t.weight+t.bonus, 0), t.ceiling)) / 1000
}

// weighFields reports false if either side has nothing to lead with.
func (t *tally) weighFields(q *provider.Query, r *provider.Record) bool {
	switch q.Kind {
	case provider.Comic:
		return t.comic(q, r)
	case provider.Episode:
		return t.episode(q, r)
	}
	if q.Title == "" || r.Title == "" || filename.IsPlaceholder(q.Title) {
		return false
	}
	title := func(compare func(a, b string) float64) float64 {
		theirs := append([]string{r.Title, r.OriginalTitle}, r.AlternateTitles...)
		best := max(Best(compare, q.Title, theirs), Best(compare, q.OriginalTitle, theirs))
		t.capIf(best < 0.97 && numbersConflict(Bare(q.Title), Bare(r.Title)) && !SharesID(q, r), wrong)
		t.capIf(best < 0.97 && isSequel(Bare(q.Title)) != isSequel(Bare(r.Title)) && !SharesID(q, r), Review)
		return best
	}
	switch q.Kind {
	case provider.Book, provider.Audiobook:
		t.book(q, r, title(BookTitle))
	case provider.Album:
		t.weigh(0.50, title(Release))
		t.creators(0.35, q, r, format.AlbumArtist)
		t.capIf(len(q.Names(format.AlbumArtist)) == 0 && !SharesID(q, r), Review)
		if q.PartCount > 0 && r.PartCount > 0 {
			t.weigh(0.10, float64(min(q.PartCount, r.PartCount))/float64(max(q.PartCount, r.PartCount)))
		}
		t.firstYear(0.05, q.Year, r.Year)
		// Enough to part an artist's albums of one name, and too little to refuse a reissue.
		t.addIf(yearsDiffer(q, r), -0.03)
	case provider.Track:
		t.track(q, r, title(Release))
	case provider.Film:
		t.weigh(0.65, title(Similarity))
		t.year(0.35, q.Year, r.Year)
		t.addIf(Names(q.Names(format.Director), r.Names(format.Director)) >= agrees, 0.05)
		t.addIf(yearsDiffer(q, r), -0.15)
		t.addIf(lengthsDiffer(q, r, 0.15), -0.10)
	default:
		t.weigh(0.75, title(Release))
		t.year(0.25, q.Year, r.Year)
	}
	return true
}

func yearsDiffer(q *provider.Query, r *provider.Record) bool {
	return q.Year != 0 && r.Year != 0 && math.Abs(float64(q.Year-r.Year)) > 1
}

func lengthsDiffer(q *provider.Query, r *provider.Record, share float64) bool {
	return q.DurationSeconds > 0 && r.DurationSeconds > 0 && math.Abs(q.DurationSeconds-r.DurationSeconds) > share*r.DurationSeconds
}

var derivative = regexp.MustCompile(`\b(summary|study guide|analysis of|workbook|sparknotes|cliffsnotes|colou?ring book|trivia|unofficial|companion to)\b`)

func (t *tally) book(q *provider.Query, r *provider.Record, title float64) {
	if q.Kind == provider.Book {
		t.weigh(0.50, title)
		t.creators(0.35, q, r, format.Author)
		t.firstYear(0.15, q.Year, r.Year)
		t.addIf(Similarity(q.Publisher, r.Publisher) >= agrees, 0.05)
		t.addIf(q.Pages > 0 && math.Abs(float64(q.Pages-r.Pages)) <= 0.1*float64(q.Pages), 0.05)
	} else {
		t.weigh(0.45, title)
		t.creators(0.30, q, r, format.Author)
		if len(r.Names(format.Narrator)) > 0 { // a catalogue of books knows none
			t.creators(0.15, q, r, format.Narrator)
		}
		t.firstYear(0.10, q.Year, r.Year)
		t.addIf(q.DurationSeconds > 0 && r.DurationSeconds > 0 && !lengthsDiffer(q, r, 0.05), 0.05)
		t.addIf(lengthsDiffer(q, r, 0.25), -0.10)
	}
	t.addIf(fold.Text(q.Series) != "" && strings.Contains(fold.Text(r.Description), fold.Text(q.Series)), 0.05)
	t.capIf(derivative.MatchString(fold.Text(r.Title)) && !derivative.MatchString(fold.Text(q.Title)), wrong)
	// A later book that is called "Series: Title" is not the one that gave the Series its name.
	t.capIf(q.Position != nil && *q.Position > 1 && strings.Contains(q.Title, ":") && Similarity(q.Series, Bare(r.Title)) == 1 && !SharesID(q, r), Review)
	t.capIf((len(q.Names(format.Author)) == 0 || len(r.Names(format.Author)) == 0) && !SharesID(q, r), Review)
}

// SameLength is true of two recordings within three seconds of each other.
func SameLength(a, b float64) bool { return a > 0 && math.Abs(a-b) <= 3 }

// SameSlot is true of two tracks or episodes with one number, on one disc.
func SameSlot(q *provider.Query, r *provider.Record) bool {
	return q.Position != nil && r.Position != nil && *q.Position == *r.Position && max(q.Disc, 1) == max(r.Disc, 1)
}

// track is for the tracks of an album that has been matched, so the album agrees.
func (t *tally) track(q *provider.Query, r *provider.Record, title float64) {
	t.weigh(0.40, title)
	t.creators(0.30, q, r, format.Artist)
	t.weigh(0.15, 1)
	switch gap := math.Abs(q.DurationSeconds - r.DurationSeconds); {
	case q.DurationSeconds == 0 || r.DurationSeconds == 0:
	case SameLength(q.DurationSeconds, r.DurationSeconds):
		t.weigh(0.10, 1)
	case gap <= 10:
		t.weigh(0.10, 0.5)
	default:
		t.weigh(0.10, 0)
		t.bonus -= 0.15
	}
	t.firstYear(0.05, q.Year, r.Year)
	t.addIf(SameSlot(q, r), 0.05)
}

// episode is for the episodes of a season of a show that has been matched, so those agree.
func (t *tally) episode(q *provider.Query, r *provider.Record) bool {
	if q.Position == nil {
		return false
	}
	t.agreeing++
	if SameSlot(q, r) {
		t.weigh(0.60, 1)
	} else {
		t.weigh(0.60, 0)
		t.bonus -= 0.25
	}
	if q.Title != "" && r.Title != "" {
		t.weigh(0.30, Release(q.Title, r.Title))
	}
	t.firstYear(0.10, q.Year, r.Year)
	return true
}

func (t *tally) comic(q *provider.Query, r *provider.Record) bool {
	series := q.Series
	if series == "" { // a graphic novel is a run of one
		series = q.Title
	}
	if series == "" || r.Series == "" {
		return false
	}
	t.weigh(0.40, Release(series, r.Series))
	if same := SameSlot(q, r); same {
		t.weigh(0.40, 1)
	} else if q.Position != nil {
		t.weigh(0.40, 0)
		t.capIf(r.Position != nil, wrong)
	}
	t.year(0.10, q.Year, r.Year)
	// Runs of one name share their numbers, and only the year tells them apart.
	t.capIf(yearsDiffer(q, r) && !SharesID(q, r), Review)
	if own := q.Title != "" && !strings.HasPrefix(q.Title, series); own && r.Title != "" {
		t.weigh(0.10, Similarity(q.Title, r.Title))
	}
	t.addIf(Names(q.Names(format.Author), r.Names(format.Author)) >= agrees, 0.05)
	return true
}
