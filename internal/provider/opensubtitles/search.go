package opensubtitles

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/provider"
)

// Query describes a video. For an episode, Title and IMDbID are the show's.
type Query struct {
	// Language is that of the subtitles, and is the lookup language if empty.
	Title, IMDbID, Hash, Language string
	Year                          int
	Season, Episode               *int
}

// Subtitle is one file on offer. ID is what Download takes.
type Subtitle struct {
	ID, Language, Release string
	HearingImpaired       bool
}

var hashPattern = regexp.MustCompile(`^[0-9a-f]{16}$`)

// Search returns whole subtitles for a video: those made for this very file first, then
// those by people, then the most used. Anyone may attach a hash to any title, so
// a hash only ranks, and a query needs a title or an IMDb id.
func (c Client) Search(ctx context.Context, query Query) ([]Subtitle, error) {
	query.Language = provider.Subtag(cmp.Or(query.Language, c.Line.Language))
	if query.Language == "" || (query.imdbNumber() == "" && provider.Text(query.Title) == "") {
		return nil, nil
	}
	var reply searchReply
	if err := c.Line.Ask(ctx, provider.Request{Path: "/subtitles", Query: query.terms(), Header: c.keyHeader()}, &reply); err != nil {
		return nil, err
	}
	slices.SortStableFunc(reply.Data, func(a, b hit) int {
		return cmp.Or(b.Offer.merit()-a.Offer.merit(), cmp.Compare(b.Offer.Downloads, a.Offer.Downloads))
	})
	var subtitles []Subtitle
	for _, h := range reply.Data {
		// Several files are the discs of one film, and none of them is the whole.
		if o := h.Offer; len(o.Files) == 1 && o.Files[0].ID > 0 && !o.ForeignPartsOnly && provider.Subtag(o.Language) == query.Language && query.fits(o.Feature) {
			subtitles = append(subtitles, Subtitle{provider.Serial(o.Files[0].ID), query.Language, provider.Text(o.Release), o.HearingImpaired})
		}
	}
	return subtitles, nil
}

func (q Query) imdbNumber() string {
	return strings.TrimLeft(provider.CleanID(format.IMDbID, q.IMDbID), "t0")
}

func (q Query) isEpisode() bool { return q.Season != nil || q.Episode != nil }

// terms are in lower case, as the service redirects anything else.
func (q Query) terms() url.Values {
	terms := url.Values{"languages": {dialects(q.Language)}}
	switch imdb := q.imdbNumber(); {
	case imdb == "":
		terms.Set("query", strings.ToLower(provider.Text(q.Title)))
	case q.isEpisode():
		terms.Set("parent_imdb_id", imdb)
	default:
		terms.Set("imdb_id", imdb)
	}
	if hash := strings.ToLower(q.Hash); hashPattern.MatchString(hash) {
		terms.Set("moviehash", hash)
	}
	if q.Season != nil {
		terms.Set("season_number", strconv.Itoa(*q.Season))
	}
	if q.Episode != nil {
		terms.Set("episode_number", strconv.Itoa(*q.Episode))
	}
	return terms
}

// dialects spells out the languages that the service knows only by region.
func dialects(subtag string) string {
	switch subtag {
	case "pt":
		return "pt-br,pt-pt"
	case "zh":
		return "zh-cn,zh-tw"
	}
	return subtag
}

func (q Query) fits(f feature) bool {
	differs := func(wanted *int, number int) bool { return wanted != nil && *wanted != number }
	if q.isEpisode() != (f.Type == "Episode") || differs(q.Season, f.Season) || differs(q.Episode, f.Episode) {
		return false
	}
	title, imdb := f.Title, f.IMDb
	if q.isEpisode() {
		title, imdb = f.ShowTitle, f.ShowIMDb
	}
	if wanted := q.imdbNumber(); wanted != "" && imdb > 0 {
		return wanted == provider.Serial(imdb)
	}
	// A film's year differs by one from country to country, and an episode's is not its show's.
	sameYear := q.isEpisode() || q.Year == 0 || f.Year == 0 || max(q.Year-f.Year, f.Year-q.Year) <= 1
	return sameYear && title != "" && fold.Key(title) == fold.Key(q.Title)
}

type searchReply struct{ Data []hit }

func (r *searchReply) Check() error {
	return provider.Expect(r.Data != nil && !slices.ContainsFunc(r.Data, func(h hit) bool { return h.Offer == nil }), "list of subtitles")
}

type hit struct {
	Offer *offer `json:"attributes"`
}

type offer struct {
	Language, Release string
	Downloads         int     `json:"download_count"`
	HearingImpaired   bool    `json:"hearing_impaired"`
	ForeignPartsOnly  bool    `json:"foreign_parts_only"`
	HashMatches       bool    `json:"moviehash_match"`
	ByMachine         bool    `json:"machine_translated"`
	ByAI              bool    `json:"ai_translated"`
	Feature           feature `json:"feature_details"`
	Files             []struct {
		ID int64 `json:"file_id"`
	}
}

func (o *offer) merit() (points int) {
	if o.HashMatches {
		points += 2
	}
	if !o.ByMachine && !o.ByAI {
		points++
	}
	return points
}

type feature struct {
	Type      string `json:"feature_type"`
	Title     string
	Year      int
	IMDb      int64  `json:"imdb_id"`
	Season    int    `json:"season_number"`
	Episode   int    `json:"episode_number"`
	ShowTitle string `json:"parent_title"`
	ShowIMDb  int64  `json:"parent_imdb_id"`
}
