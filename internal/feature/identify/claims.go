package identify

import (
	"cmp"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/feature/identify/score"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/provider"
)

// How far a provider is trusted. A file's tags are surer than a catalogue, and its name less so.
const (
	retailConfidence         = 0.85
	wikidataConfidence       = 0.90
	wikidataTitleConfidence  = 0.98
	wikidataAuthorConfidence = 0.75
)

// voice gathers all that one provider says of one Work.
type voice struct {
	metadata.Statement
	source     metadata.Source
	confidence float64
	chosen     bool
}

func newVoice(source string, confidence float64, chosen bool) *voice {
	if chosen {
		confidence = metadata.Chosen
	}
	return &voice{metadata.Statement{Replacing: []metadata.Source{metadata.Source(source)}}, metadata.Source(source), confidence, chosen}
}

// say returns the last claim that it made, for its caller to add to.
func (v *voice) say(field metadata.Field, language string, values ...string) *metadata.Claim {
	last := &metadata.Claim{}
	for _, value := range values {
		v.Claims = append(v.Claims, metadata.Claim{Field: field, Value: value, Source: v.source, Confidence: v.confidence, Language: language})
		last = &v.Claims[len(v.Claims)-1]
	}
	return last
}

func (v *voice) sayNumber(field metadata.Field, n *float64) {
	if n != nil {
		v.say(field, "", strconv.FormatFloat(*n, 'f', -1, 64))
	}
}

func (v *voice) sayWhole(field metadata.Field, n int) {
	if n != 0 {
		v.say(field, "", strconv.Itoa(n))
	}
}

// sayTitle leaves a book in another language its own name.
func (v *voice) sayTitle(s subject, title, language string) *metadata.Claim {
	read := s.work.Type == catalog.Book || s.work.Type == catalog.Audiobook || s.work.Type == catalog.Comic
	if read && language != "" && language != "mul" && s.query.Language != "" && s.query.Language != language {
		return v.say(metadata.AlternateTitle, language, title)
	}
	return v.say(metadata.Title, language, title)
}

// saySeries places a title, unless a sidecar has it in another Series. Where the two
// are one, a sidecar's number stands, and the file's fills in for none. It reports whether it did.
func (v *voice) saySeries(s subject, key, title string, position *float64) bool {
	own := s.own.Of(metadata.Series)
	same := catalog.SameSeries(s.query.Series, title)
	if title == "" || (own.Source == metadata.Sidecar && !same && !v.chosen && s.work.Type != catalog.Comic) {
		return false
	}
	written := s.own.Of(metadata.SeriesPosition).Source == metadata.Sidecar && !v.chosen
	if (same || s.work.Type == catalog.Comic) && (position == nil || written) {
		position = s.own.Number(metadata.SeriesPosition)
	}
	v.say(metadata.Series, "", title)
	v.say(metadata.SeriesKey, "", key)
	v.sayNumber(metadata.SeriesPosition, position)
	return true
}

// statementOf turns a catalogue's entry into claims. What belongs to one edition,
// such as an ISBN or a publisher, is left out, since the entry may be of another.
func statementOf(s subject, source string, r *provider.Record, chosen bool) metadata.Statement {
	v := newVoice(source, retailConfidence, chosen)
	v.sayTitle(s, r.Title, r.TextLanguage)
	if fold.Key(r.OriginalTitle) != fold.Key(r.Title) {
		v.say(metadata.OriginalTitle, "", r.OriginalTitle)
	}
	v.say(metadata.AlternateTitle, "", r.AlternateTitles[:min(len(r.AlternateTitles), maxAlternateTitles)]...)
	if v.say(metadata.Description, r.TextLanguage, r.Description); r.Description != "" {
		v.say(metadata.DescriptionURL, "", r.PageURL)
	}
	v.say(metadata.Tagline, r.TextLanguage, r.Tagline)
	v.sayWhole(metadata.Year, r.Year)
	if access.RatingAge(r.ContentRating) != access.Unrated { // "not rated" must not lift a file's rating
		v.say(metadata.ContentRating, "", r.ContentRating)
	}
	v.say(metadata.Genre, r.TextLanguage, r.Genres...)
	if r.Rating > 0 {
		v.say(metadata.Rating, "", strconv.FormatFloat(r.Rating, 'f', 1, 64))
	}
	for _, credit := range r.Credits {
		// Nor does a catalogue know who reads this recording, unless it has the very one.
		if credit.Role != format.Narrator || chosen || score.SharesID(&s.query, r) {
			v.say(metadata.Field(credit.Role), "", credit.Name)
		}
	}
	for kind, id := range r.IDs {
		if kind != format.ISBN {
			v.say(metadata.Field(kind), "", id)
		}
	}
	if s.work.Type == catalog.Comic {
		v.say(metadata.Publisher, "", r.Publisher)
		v.sayWhole(metadata.SeriesYear, r.SeriesYear)
	}
	if s.work.ParentID.IsZero() {
		v.saySeries(s, seriesKey(source, r.SeriesKey), r.Series, cmp.Or(r.SeriesPosition, r.Position))
	}
	return v.Statement
}

const maxAlternateTitles = 12

func seriesKey(source, key string) string {
	if key == "" {
		return ""
	}
	return source + ":" + key
}
