package sidecar

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/language"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// download is what Alcove uses of an info.json. Its lists are arrays because
// encoding/json drops what does not fit one, which bounds memory.
type download struct {
	Type        scalar `json:"_type"`
	Extractor   scalar `json:"extractor"`
	Page        scalar `json:"webpage_url"`
	ID          scalar `json:"id"`
	Title       scalar `json:"title"`
	FullTitle   scalar `json:"fulltitle"`
	Description scalar `json:"description"`
	Channel     scalar `json:"channel"`
	ChannelID   scalar `json:"channel_id"`
	Uploader    scalar `json:"uploader"`
	Language    scalar `json:"language"`
	AgeLimit    scalar `json:"age_limit"`
	UploadDate  scalar `json:"upload_date"`
	ReleaseDate scalar `json:"release_date"`
	Timestamp   scalar `json:"timestamp"`

	Categories [20]scalar `json:"categories"`
	Chapters   [2000]*struct {
		Title scalar `json:"title"`
		Start scalar `json:"start_time"`
	} `json:"chapters"`
}

// A scalar is a string or a number, as sites differ in which they give. Anything else is empty.
type scalar string

func (s *scalar) UnmarshalJSON(b []byte) error {
	if b[0] == '"' {
		return json.Unmarshal(b, (*string)(s))
	}
	if number, err := strconv.ParseFloat(string(b), 64); err == nil {
		*s = scalar(strconv.FormatFloat(number, 'f', -1, 64))
	}
	return nil
}

func (s scalar) line() string { return field.Line(string(s)) }

// InfoJSON reads the .info.json that yt-dlp writes beside a video, or beside the
// videos of a channel or playlist. The channel is both Series and Author.
func InfoJSON(b []byte) (format.Facts, error) {
	info, err := parseDownload(b)
	if err != nil {
		return format.Facts{}, err
	}
	facts := format.Facts{
		Title:       cmp.Or(info.Title.line(), info.FullTitle.line()),
		Description: field.Paragraphs(string(info.Description)),
		Series:      cmp.Or(info.Channel.line(), info.Uploader.line()),
		Language:    language.Primary(info.Language.line()),
		Chapters:    info.chapters(),
	}
	field.AddCredits(&facts, format.Author, facts.Series)
	for _, category := range info.Categories {
		field.AddGenres(&facts, string(category))
	}
	if age := field.Count(string(info.AgeLimit)); age != nil && *age >= 1 {
		facts.ContentRating = strconv.Itoa(int(*age))
	}
	if site := strings.ToLower(cmp.Or(info.Extractor.line(), info.Page.line())); strings.Contains(site, "youtube") {
		field.SetID(&facts, format.YouTubeChannelID, string(info.ChannelID))
		if info.Type != "playlist" {
			field.SetID(&facts, format.YouTubeID, string(info.ID))
		}
	}
	uploaded := ""
	if seconds, err := strconv.ParseInt(info.Timestamp.line(), 10, 64); err == nil && seconds > 0 {
		uploaded = time.Unix(seconds, 0).UTC().Format(time.DateOnly)
	}
	facts.Year, err = field.Year(string(info.UploadDate), string(info.ReleaseDate), uploaded)
	return facts, asVerdict(err)
}

func parseDownload(b []byte) (*download, error) {
	text, err := markup.Decode(b)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil, format.ErrUnknownFormat
	}
	document := []byte(text)
	if err := prepareJSON(document); err != nil {
		return nil, err
	}
	var info download
	// The only other error is a list of the wrong type, which is passed over.
	if syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(document, &info)); broken {
		line := 1 + strings.Count(field.UnixLines(text[:min(int(syntax.Offset), len(text))]), "\n")
		return nil, format.Damaged("line %d is not valid JSON: %v", line, syntax)
	}
	if info.ID == "" && info.Extractor == "" {
		return nil, format.ErrUnknownFormat
	}
	return &info, nil
}

// prepareJSON checks the nesting, and blanks the numbers that Python writes but JSON lacks.
func prepareJSON(document []byte) error {
	depth, quoted := 0, false
	for i := 0; i < len(document); i++ {
		switch c := document[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			if depth++; depth > format.MaxNesting {
				return format.OverLimit("values may be nested %d deep", format.MaxNesting)
			}
		case c == '}' || c == ']':
			depth--
		case c == 'N' || c == 'I' || c == '-':
			for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
				if bytes.HasPrefix(document[i:], []byte(word)) {
					copy(document[i:i+len(word)], `""       `)
					i += len(word) - 1
				}
			}
		}
	}
	return nil
}

func (d *download) chapters() []format.Chapter {
	var chapters []format.Chapter
	for _, chapter := range d.Chapters {
		if chapter == nil {
			continue
		}
		if start := field.Count(string(chapter.Start)); start != nil {
			chapters = append(chapters, format.Chapter{Title: chapter.Title.line(), StartSeconds: *start})
		}
	}
	slices.SortStableFunc(chapters, func(a, b format.Chapter) int { return cmp.Compare(a.StartSeconds, b.StartSeconds) })
	return chapters
}
