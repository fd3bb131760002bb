package av

import (
	"math"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/language"
)

// fill interprets the tags.
func (t *Tags) fill(facts *format.Facts) {
	t.decodeLegacy()
	facts.Title, facts.SortTitle, facts.OriginalTitle = t.line(Title), t.line(SortTitle), t.line(OriginalTitle)
	facts.Album, facts.Publisher = t.line(Album), t.line(Publisher)
	facts.Compilation = isYes(t.line(Compilation))
	facts.Language = language.Primary(t.line(Language))
	if facts.Year = yearIn(t.first(Date)); facts.Year == 0 {
		facts.Year = yearIn(t.first(OriginalDate))
	}
	facts.Description = t.description()
	facts.Lyrics = paragraphs(t.first(TimedLyrics, Lyrics))
	facts.Genres = t.genres()
	facts.ContentRating = t.contentRating()
	facts.ReplayGain = t.replayGain()
	facts.Credits = t.credits()
	facts.IDs = t.ids()
	t.fillPlace(facts)
}

func (t *Tags) fillPlace(facts *format.Facts) {
	if facts.HasVideo() {
		facts.Series, facts.Position = t.line(Show, Series), count(t.first(Episode))
		if season := count(t.first(Season)); season != nil {
			facts.Season = new(int(*season))
		}
		return
	}
	facts.Position = count(t.first(Track))
	if disc := count(t.first(Disc)); disc != nil {
		facts.Disc = int(*disc)
	}
	facts.Series, facts.SeriesPosition = t.line(Series, Show), count(t.first(SeriesPart))
	// Audiobook taggers keep the series where classical music keeps its movement.
	if facts.Series == "" && t.has(Movement) && t.isAudiobook() {
		facts.Series, facts.SeriesPosition = t.line(Movement), count(t.first(SeriesPart, MovementNumber))
	}
}

func (t *Tags) isAudiobook() bool {
	kind := strings.ToLower(t.line(MediaKind))
	return t.has(Narrator) || t.has(Author) || kind == "2" || kind == "audiobook" ||
		strings.Contains(strings.ToLower(t.first(Genre)), "audiobook")
}

// description falls back on a comment only if it is long: short ones name rippers and web sites.
func (t *Tags) description() string {
	const blurbWords = 20
	text := t.first(LongDescription, Description)
	if comment := t.first(Comment); text == "" && strings.Count(comment, " ") >= blurbWords {
		text = comment
	}
	return paragraphs(withoutMarkup(text))
}

func (t *Tags) contentRating() string {
	if rating := t.line(Rating); rating != "" {
		return rating
	}
	_, rest, _ := strings.Cut(t.first(StoreRating), "|")
	if rating, _, _ := strings.Cut(rest, "|"); Line(rating) != "" {
		return Line(rating)
	}
	// Apple has used both 1 and 4 for explicit; 2 means clean.
	if advisory := t.line(Advisory); isYes(advisory) || advisory == "4" || strings.EqualFold(advisory, "explicit") {
		return "Explicit"
	}
	return ""
}

func (t *Tags) replayGain() *format.ReplayGain {
	gain := format.ReplayGain{
		TrackGain: t.gain(TrackGain, OpusTrackGain), TrackPeak: level(t.first(TrackPeak)),
		AlbumGain: t.gain(AlbumGain, OpusAlbumGain), AlbumPeak: level(t.first(AlbumPeak)),
	}
	if gain == (format.ReplayGain{}) {
		return nil
	}
	return new(gain)
}

// gain converts Opus's tags, which count 256ths of a decibel towards a level 5 dB below ReplayGain's.
func (t *Tags) gain(decibels, opus Field) *float64 {
	if steps, ok := leadingNumber(t.first(opus)); ok && math.Abs(steps) <= 1<<15 {
		return new(steps/256 + 5)
	}
	return level(t.first(decibels))
}

func level(text string) *float64 {
	if value, ok := leadingNumber(text); ok && math.Abs(value) < 200 {
		return new(value)
	}
	return nil
}

// count reads "3", "03/12", "1.5" or "Book 2". A record side such as "A1" is no number.
func count(text string) *float64 {
	if word, rest, found := strings.Cut(strings.TrimSpace(text), " "); found && !strings.ContainsAny(word, "0123456789") {
		text = rest
	}
	if value, ok := leadingNumber(strings.TrimPrefix(text, "#")); ok && value >= 0 && value < 1e6 {
		return new(value)
	}
	return nil
}

func leadingNumber(text string) (float64, bool) {
	text = strings.TrimFunc(text, isBlank)
	end := 0
	for end < len(text) && (isDigit(text[end]) || text[end] == '.' || text[end] == ',' || (end == 0 && (text[0] == '-' || text[0] == '+'))) {
		end++
	}
	if end == 0 {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(text[:end], ",", ".", 1), 64)
	return value, err == nil
}

// yearIn finds the year of "2017-03-22", "22/03/2017" or "20170322".
func yearIn(date string) int {
	for i := 0; i+4 <= len(date); i++ {
		if (date[i] == '1' || date[i] == '2') && (i == 0 || !isDigit(date[i-1])) && isDigits(date[i:i+4]) {
			year, _ := strconv.Atoi(date[i : i+4])
			return year
		}
	}
	return 0
}

func isYes(text string) bool {
	return text == "1" || strings.EqualFold(text, "true") || strings.EqualFold(text, "yes")
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
