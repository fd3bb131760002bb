// Package metadata decides what is true of a title. Files, providers and people
// make claims; the Priority Cascade picks a winner for each field; the winners
// are stored as canonical values and copied to the catalogue.
package metadata

import (
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Field is what a claim is about. Each format.Role and format.IDType is one too.
type Field string

// The fields besides roles and identifiers.
const (
	Title            Field = "title"
	SortTitle        Field = "sort_title"
	OriginalTitle    Field = "original_title"
	AlternateTitle   Field = "alternate_title"
	Description      Field = "description"
	Tagline          Field = "tagline"
	Edition          Field = "edition"
	Year             Field = "year"
	ContentRating    Field = "content_rating"
	Genre            Field = "genre"
	Language         Field = "language"
	Publisher        Field = "publisher"
	ReadingDirection Field = "reading_direction"
	Series           Field = "series"
	SeriesYear       Field = "series_year"
	SeriesPosition   Field = "series_position"
	Volume           Field = "volume"
	SeasonNumber     Field = "season_number"
	EpisodeNumber    Field = "episode_number"
	TrackNumber      Field = "track_number"
	DiscNumber       Field = "disc_number"
	// SeriesKey is the QID of the Series that the same source names, or the provider's own key for it.
	SeriesKey Field = "series_key"
	// DescriptionURL is the page from which the same source's description is quoted.
	DescriptionURL Field = "description_url"
	// Rating is an audience's score; ContentRating is about suitability.
	Rating Field = "rating"
)

// The fields that only Local AI, or a person correcting it, fills in.
const (
	Vibe            Field = "vibe"
	Themes          Field = "themes"
	ContentWarnings Field = "content_warnings"
	// Summary is a description in one sentence.
	Summary Field = "summary"
	// LikelyType is the catalog.Type that a title seems to be, where that is not the one it has.
	LikelyType Field = "likely_type"
)

// RightToLeft is the ReadingDirection of manga, and of Arabic and Hebrew books.
const RightToLeft = "rtl"

// roles lists the credits in the order in which they are shown.
var roles = [...]format.Role{
	format.Author, format.AlbumArtist, format.Artist, format.Director, format.Narrator, format.Illustrator,
	format.Translator, format.Screenwriter, format.Composer, format.Producer, format.CastMember,
}

// Roles lists the credits in the order in which they are shown.
func Roles() []format.Role { return slices.Clone(roles[:]) }

// MultiValued reports whether the field takes all of the winner's values.
func (f Field) MultiValued() bool {
	switch f {
	case AlternateTitle, Genre, Language, Publisher, "original_language", "subtitle_languages", "country_of_origin",
		"production_company", "record_label", "network", "voice_actor", "guest_star", "attributed_to",
		"characters", "narrative_location", "filming_location", "main_subject", "set_in_period",
		"based_on", "fictional_universe", "first_appearance", "series_placement",
		"nationality", "occupation", "pseudonym", "notable_work",
		"award_received", "award_nominated", "award_family", "nomination_family",
		Themes, "mood", Vibe, ContentWarnings, "enrichment_providers":
		return true
	default:
		return slices.Contains(roles[:], format.Role(f))
	}
}

// Bridge reports whether the field is an identifier in an outside catalogue.
func (f Field) Bridge() bool {
	switch format.IDType(f) {
	case format.ISBN, format.ASIN, format.ISRC:
		return true
	default:
		return strings.HasSuffix(string(f), "_id")
	}
}

// Source is who made a claim: one of those below, or a provider's name.
type Source string

// The sources that the cascade knows by name.
const (
	Person   Source = "person"
	Sidecar  Source = "sidecar"
	Tags     Source = "tags"
	FileName Source = "name"
	Wikidata Source = "wikidata"
	// LocalAI is a provider whose word stands only where nothing but a file's name says otherwise.
	LocalAI Source = "local_ai"
	// AnyProvider stands for them all, but for LocalAI, in Statement.Replacing.
	AnyProvider Source = "*"
)

// Chosen is the confidence of the claims of a match that a person picked. Only
// they, and a lock, outrank a sidecar.
const Chosen = 0.99

// fromFile reports whether the claim was read from the household's own files.
func (s Source) fromFile() bool { return s == Sidecar || s == Tags || s == FileName }

// Provider reports whether the claim came from outside.
func (s Source) Provider() bool { return s != Person && !s.fromFile() }

// Claim is one source's word on one field.
type Claim struct {
	Field      Field
	Value      string
	Source     Source
	Confidence float64
	// Locked makes a person's claim win over every other. With no Value, it keeps the field blank.
	Locked bool
	// QID says which person a credit names. Language is that of the Value, where it is known.
	QID, Language string

	// The rest is set when the claim is stored.

	Origin db.ID
	// Ordinal is its place among values of its field that were stated together.
	Ordinal     int
	CreatedAt   time.Time
	ConfirmedAt time.Time
}

// lastHeard is when the claim was made or last repeated.
func (c *Claim) lastHeard() time.Time {
	if c.ConfirmedAt.IsZero() {
		return c.CreatedAt
	}
	return c.ConfirmedAt
}

// Statement is all that one origin has to say about a Work.
type Statement struct {
	// Origin is a file or a directory. Its statement replaces its last one, since
	// a retagged file no longer says what it did; an empty one withdraws it.
	//
	// With no Origin the claims are a provider's, and add to what it has said; or
	// a person's, and replace their earlier claims on the same fields.
	Origin db.ID
	Claims []Claim
	// Replacing names the providers whose earlier claims go, unless they are repeated here.
	Replacing []Source
	// Within, unless it is empty, holds Replacing to some fields.
	Within []Field
}
