package view

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// DocumentsFolder is the managed source, within a space's folder, that documents are filed into.
const DocumentsFolder = "Documents"

// DocumentsIn selects a space's documents that are in any of some states; with none, all but the hidden and the trashed.
func DocumentsIn(space db.ID, states ...State) Selection {
	if len(states) == 0 {
		states = []State{InFolders, Archived}
	}
	return Selection{}.Where(`i.space_id = ? AND i.content_kind = 'documents' AND +i.state IN (SELECT value FROM json_each(?))`, space, db.JSON(states))
}

// WithoutDocuments narrows a Selection to photos and home videos.
func (s Selection) WithoutDocuments() Selection { return s.Where(`+i.content_kind <> 'documents'`) }

// IsDocument reports whether a file is one in a source of some kind. A picture is one only among documents.
func IsDocument(source library.Kind, name string) bool {
	kind, _ := document.KindByName(name)
	return kind != "" && (source == library.Documents || (source == library.Mixed && kind != document.Picture))
}

// groupsIn sorts a directory's files into items. A document stands alone.
func (r *run) groupsIn(l listing) (groups []photo.Item) {
	var others []string
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		if IsDocument(r.Kind, name) {
			groups = append(groups, photo.Item{Files: []photo.Member{{Name: name, Role: photo.Primary}}})
		} else {
			others = append(others, name)
		}
	}
	return append(groups, photo.Group(others)...)
}

// takeRewritten reads the documents that have new bytes under an old name. A scanner uses a name again once its file has been
// moved away, so they come last: by now a moved one has been found, and keeps its details.
func (r *run) takeRewritten(ctx context.Context) (err error) {
	dirs, unchanged := r.rewritten, r.counts.Unchanged
	r.rewritten = nil
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if err == nil {
			err = r.inTurn(ctx, dir, dirs[dir], false)
		}
	}
	r.counts.Unchanged = unchanged // their neighbours have been counted
	return err
}

// replaced reports whether its path now holds a file with another sample.
func (t Twin) replaced(sample int64) bool {
	root, err := os.OpenRoot(t.Folder)
	if err != nil {
		return false
	}
	defer root.Close()
	file, info, err := library.OpenIn(root, t.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	now, err := library.SampleHash(file, info.Size())
	return err == nil && now != sample
}

// readDocument takes only a sample and a date. Its contents are left to Texts, so that a scan never waits for them.
func (r *run) readDocument(l listing, one *reading, evidence photo.Evidence) {
	var sample int64
	file, info, err := library.OpenIn(r.folder, path.Join(l.path, evidence.Name))
	if err == nil {
		defer file.Close()
		sample, err = library.SampleHash(file, info.Size())
	}
	if one.samples = []int64{sample}; err != nil {
		one.problem, one.unreadable = fmt.Sprintf("It cannot be read: %v.", problem.Cause(err)), true
	}
	_, evidence.File.MIMEType = document.KindByName(evidence.Name)
	one.facts = photo.Settle(evidence, r.Zones())
}

// TextState is how far the reading of a document has come.
type TextState string

// The states.
const (
	TextUnread     TextState = "unread"
	Recognising    TextState = "recognising"
	NeedsTesseract TextState = "needs_tesseract"
	TextRead       TextState = "read"
)

// Reading is what is known of a document's text.
type Reading struct {
	FileKind      document.Kind   `json:"file_kind" enum:"pdf,image,office,text"`
	Pages         int             `json:"pages" doc:"0 until it has been read, or if it cannot be. A sheet or a slide is a page."`
	TextState     TextState       `json:"text_state" enum:"unread,recognising,needs_tesseract,read"`
	TextSource    document.Source `json:"text_source,omitempty" enum:"embedded,ocr,mixed,none" doc:"Absent while nothing has been read."`
	NoText        string          `json:"no_text,omitempty" enum:"protected,damaged,empty,unsupported,too_large" doc:"Why text_source is none."`
	TextProblem   string          `json:"text_problem,omitempty" doc:"Why some or all of its text is lacking, as a sentence."`
	PagesWaiting  int             `json:"pages_waiting" doc:"For text recognition."`
	TextTruncated bool            `json:"text_truncated" doc:"A limit left some of it unread."`
	Encrypted     bool            `json:"encrypted" doc:"It needs a password."`
	OCRPages      int             `json:"ocr_pages" doc:"How many pages have recognised text."`
	OCRConfidence *float64        `json:"ocr_average_confidence,omitempty" doc:"From 0 to 100."`
}

// Readings has one for each of these documents that read sees.
func Readings(read db.Reader, ids []db.ID) (map[db.ID]Reading, error) {
	readings := map[db.ID]Reading{}
	_, absent := tools.Tesseract.Path()
	err := read.Query(`
		SELECT t.item_id, t.file_kind, t.page_count, t.is_unread, t.text_source, t.no_text, t.text_problem, t.waiting_reason, t.pages_waiting,
			t.document_text_truncated, t.document_encrypted, t.ocr_pages, t.ocr_average_confidence
		FROM json_each(?) wanted CROSS JOIN local_item_texts t ON t.item_id = unhex(wanted.value)`, db.IDs(ids)).Each(func(row db.Row) error {
		var id db.ID
		var r Reading
		var unread bool
		var waiting string
		err := row.Scan(&id, &r.FileKind, &r.Pages, &unread, &r.TextSource, &r.NoText, &r.TextProblem, &waiting, &r.PagesWaiting,
			&r.TextTruncated, &r.Encrypted, &r.OCRPages, &r.OCRConfidence)
		switch {
		case unread:
			r.TextState = TextUnread
		case r.PagesWaiting == 0:
			r.TextState = TextRead
		case absent != nil:
			r.TextState, r.TextProblem = NeedsTesseract, waitingFor(absent)
		case waiting != "":
			r.TextState, r.TextProblem = NeedsTesseract, waiting
		default:
			r.TextState = Recognising
		}
		readings[id] = r
		return err
	})
	return readings, err
}

func waitingFor(missing error) string {
	return fmt.Sprintf("Its scanned pages wait to be read: %v on the server.", missing)
}

// pageText is all of a row of local_item_pages, as document.JoinText gives it.
const pageText = `concat_ws(char(10), nullif(own_text, ''), nullif(recognised_text, ''))`

// DocumentText returns all of a document's, with a line feed and a form feed between pages.
func DocumentText(read db.Reader, id db.ID) (string, error) {
	var pages []string
	err := eachPage(read, id, func(_ int, text string) bool {
		pages = append(pages, text)
		return true
	})
	return strings.Join(pages, "\n\f"), err
}
