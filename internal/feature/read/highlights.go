package read

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

const markdownType = "text/markdown; charset=utf-8"

// NewHighlight is a passage to be marked.
type NewHighlight struct {
	FileID       *db.ID  `json:"file_id,omitempty" doc:"The file that the cfi is of; the first, when absent."`
	CFI          string  `json:"cfi" maxLength:"4096" pattern:"^epubcfi\\(.+\\)$" doc:"A range."`
	Percent      float64 `json:"percent" minimum:"0" maximum:"100" doc:"Orders the list, and finds the place in another format."`
	ChapterTitle string  `json:"chapter_title" maxLength:"300" required:"false"`
	Text         string  `json:"text" minLength:"1" maxLength:"20000"`
	Note         string  `json:"note" maxLength:"20000" required:"false"`
	Color        string  `json:"color" enum:"#f5c542,#6cc57c,#62a8ea,#ee7fae"`
}

// Highlight is a marked passage.
type Highlight struct {
	ID db.ID `json:"id"`
	NewHighlight
	CreatedAt time.Time `json:"created_at"`
}

// HighlightChange replaces what it names.
type HighlightChange struct {
	Note  *string `json:"note,omitempty" maxLength:"20000"`
	Color *string `json:"color,omitempty" enum:"#f5c542,#6cc57c,#62a8ea,#ee7fae"`
}

const selectHighlights = `SELECT id, asset_id, cfi_range, percent, chapter_title, selected_text, note_text, color, created_at FROM reader_highlights `

func (h *Highlight) fields() []any {
	return []any{&h.ID, &h.FileID, &h.CFI, &h.Percent, &h.ChapterTitle, &h.Text, &h.Note, &h.Color, &h.CreatedAt}
}

func highlightsIn(read db.Reader, id db.ID) (shelf.Work, []Highlight, error) {
	work, err := shelf.Get(read, id)
	if err != nil {
		return work, nil, err
	}
	all, err := db.Collect(read.Query(selectHighlights+`WHERE work_id = ?`, id), (*Highlight).fields)
	slices.SortFunc(all, func(a, b Highlight) int {
		return cmp.Or(slices.Compare(cfiSteps(a.CFI), cfiSteps(b.CFI)), cmp.Compare(a.Percent, b.Percent), bytes.Compare(a.ID[:], b.ID[:]))
	})
	return work, all, err
}

var cfiStep = regexp.MustCompile(`\[(?:\^.|[^]])*]|[/:](\d+)|,`)

// cfiSteps returns the path to a CFI's start, which compares in reading order.
func cfiSteps(cfi string) (steps []int) {
	commas := 0
	for _, match := range cfiStep.FindAllStringSubmatch(cfi, -1) {
		if match[0] == "," {
			commas++
		}
		if step, err := strconv.Atoi(match[1]); err == nil && commas < 2 {
			steps = append(steps, step)
		}
	}
	return steps
}

func listHighlights(ctx context.Context, call *access.Call, in *Listing) (page httpx.Page[Highlight], err error) {
	_, all, err := highlightsIn(call.WithUnmatched().Read(ctx), in.ID)
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, all, func(h Highlight) string { return h.ID.String() })
}

func addHighlight(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body NewHighlight
}) (h Highlight, err error) {
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		file, err := fileToRead(tx, in.ID, in.Body.FileID)
		if err != nil {
			return err
		}
		h = Highlight{db.NewID(), in.Body, tx.Now}
		h.FileID = &file.ID
		tx.Exec(`INSERT INTO reader_highlights VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			h.ID, call.Profile.ID, in.ID, file.ID, h.CFI, h.Percent, h.ChapterTitle, h.Text, db.OrNull(h.Note), h.Color, tx.Now)
		return nil
	})
	return h, err
}

func changeHighlight(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body HighlightChange
}) (h Highlight, err error) {
	err = call.WithUnmatched().Write(ctx, func(tx *db.Tx) error {
		if err := tx.Query(selectHighlights+`WHERE id = ?`, in.ID).Scan(h.fields()...); err != nil {
			return err
		}
		h.Note, h.Color = *cmp.Or(in.Body.Note, &h.Note), *cmp.Or(in.Body.Color, &h.Color)
		tx.Exec(`UPDATE reader_highlights SET note_text = ?, color = ? WHERE id = ?`, db.OrNull(h.Note), h.Color, h.ID)
		return nil
	})
	return h, err
}

func exportHighlights(ctx context.Context, call *access.Call, in *access.ByID) error {
	work, all, err := highlightsIn(call.WithUnmatched().Read(ctx), in.ID)
	if err != nil {
		return err
	}
	document := fmt.Appendf(nil, "# %s\n", asText(work.Title, " "))
	if len(work.Creators) > 0 {
		document = fmt.Appendf(document, "\n%s\n", asText(strings.Join(work.Creators, ", "), " "))
	}
	chapter := ""
	for _, h := range all {
		if h.ChapterTitle != chapter && h.ChapterTitle != "" {
			chapter = h.ChapterTitle
			document = fmt.Appendf(document, "\n## %s\n", asText(chapter, " "))
		}
		document = fmt.Appendf(document, "\n> %s\n", asText(h.Text, "\n>\n> "))
		if note := asText(h.Note, "\n\n"); note != "" {
			document = fmt.Appendf(document, "\n%s\n", note)
		}
	}
	httpx.Attach(call.Response, work.Title+" - highlights.md", markdownType, document)
	return nil
}

var (
	punctuation = regexp.MustCompile("[\\\\`*_\\[\\]<>&~|]|^[-+#=]")
	listNumeral = regexp.MustCompile(`^(\d+)([.)])`)
)

// asText escapes what Markdown would take for markup, and joins the lines with between.
func asText(text, between string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			lines = append(lines, listNumeral.ReplaceAllString(punctuation.ReplaceAllString(line, `\$0`), `$1\$2`))
		}
	}
	return strings.Join(lines, between)
}
