package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/safefile"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// DocumentHooks are called inside the unscoped transaction that makes them true. Either may be nil.
type DocumentHooks struct {
	// Arrived is called once, when a document and its file have their rows.
	Arrived func(tx *db.Tx, item db.ID) error
	// Read is called when its text is as whole as it can be for now, even if it has none; and again whenever that happens anew.
	Read func(tx *db.Tx, item db.ID) error
}

// Texts reads documents. What remains to be done is in their rows, page by page, so a stop loses only the pages in hand.
type Texts struct {
	Hooks DocumentHooks
	// Recognised is told of each page that Tesseract was given, and of the space that its document is in.
	Recognised func(ctx context.Context, space db.ID, waited, took time.Duration, err error)

	store  *db.Store
	queue  *jobs.Queue
	reader *document.Reader
	log    *slog.Logger
}

// NewTexts returns Texts that handle ReadJob.
func NewTexts(store *db.Store, queue *jobs.Queue, reader *document.Reader, log *slog.Logger) *Texts {
	t := &Texts{store: store, queue: queue, reader: reader, log: log}
	jobs.Handle(queue, func(ctx context.Context, _ ReadJob) error { return t.Recognise(ctx) })
	return t
}

// ReadJob reads all that waits. Run from time to time, it takes up what was busy, away, or waiting for a program.
type ReadJob struct{}

// Kind names the job.
func (ReadJob) Kind() string { return "read_documents" }

// Lane is its own, as recognition may take hours.
func (ReadJob) Lane() jobs.Lane { return jobs.Documents }

// noteFile keeps a document's text true to the file that the Indexer has just stored. What a person set is elsewhere, and stays.
// One that was only touched is looked at again, and keeps its text if its bytes are the same.
func (t *Texts) noteFile(tx *db.Tx, one *reading, touched bool) error {
	kind, _ := document.KindByName(one.Files[0].Name)
	var sample int64
	known, err := tx.Query(`SELECT sample_hash FROM local_item_texts WHERE item_id = ?`, one.item).Find(&sample)
	changed := known && !one.unreadable && sample != one.samples[0]
	switch {
	case err != nil:
		return err
	case !known:
		tx.Exec(`INSERT INTO local_item_texts (item_id, file_kind, sample_hash) VALUES (?, ?, ?)`, one.item, kind, one.samples[0])
	case changed:
		forgetText(tx, one.item)
		tx.Exec(`UPDATE local_item_texts SET sample_hash = ?, redrawn = 0 WHERE item_id = ?`, one.samples[0], one.item)
	case touched:
		tx.Exec(`UPDATE local_item_texts SET is_unread = true, revision = revision + 1 WHERE item_id = ?`, one.item)
	}
	keepVersion(tx, one.item)
	if !known && t.Hooks.Arrived != nil {
		err = t.Hooks.Arrived(tx, one.item)
	}
	return cmp.Or(err, t.queue.Enqueue(context.Background(), tx, ReadJob{}))
}

// keepVersion makes the item's version change whenever its pictures do, though its sampled blocks may not.
func keepVersion(tx *db.Tx, item db.ID) {
	tx.Exec(`
		UPDATE local_items SET version = (t.sample_hash | t.redrawn) - (t.sample_hash & t.redrawn)
		FROM main.local_item_texts t WHERE t.item_id = ?1 AND id = ?1`, item)
}

func redraw(tx *db.Tx, item db.ID) {
	tx.Exec(`UPDATE local_item_texts SET redrawn = redrawn + 1 WHERE item_id = ?`, item)
	tx.Exec(`UPDATE local_items SET placeholder = NULL, problem = NULL WHERE id = ?`, item)
	keepVersion(tx, item)
}

func forgetText(tx *db.Tx, item db.ID) {
	tx.Exec(`DELETE FROM local_item_pages WHERE item_id = ?`, item)
	tx.Exec(`
		UPDATE local_item_texts SET is_unread = true, revision = revision + 1, sha256 = NULL, embedded_title = NULL, page_count = 0, pages_waiting = 0,
			waiting_reason = NULL, text_source = NULL, no_text = NULL, text_problem = NULL,
			document_text_truncated = false, document_encrypted = false, ocr_pages = 0, ocr_average_confidence = NULL
		WHERE item_id = ?`, item)
}

// ReadAgain has a document that tx sees read anew, as after a change of languages.
func (t *Texts) ReadAgain(ctx context.Context, tx *db.Tx, item db.ID) error {
	var space db.ID
	if err := tx.Query(`SELECT space_id FROM local_items WHERE id = ? AND +content_kind = 'documents'`, item).Scan(&space); err != nil {
		return err
	}
	forgetText(tx, item)
	redraw(tx, item)
	Announce(tx, space)
	return cmp.Or(Reindex(tx, item), t.queue.Enqueue(ctx, tx, ReadJob{}))
}

// carryText spares an exact copy in the Shared Library the recognition that its original has had.
func carryText(tx *db.Tx, from, to db.ID) {
	const columns = `file_kind, sha256, embedded_title, page_count, pages_waiting, text_source, no_text, text_problem,
		document_text_truncated, document_encrypted, ocr_pages, ocr_average_confidence`
	if tx.Exec(`
		UPDATE local_item_texts SET is_unread = true, revision = revision + 1, (`+columns+`) = (SELECT `+columns+` FROM local_item_texts WHERE item_id = ?1)
		WHERE item_id = ?2 AND (is_unread OR pages_waiting > 0) AND (SELECT ocr_pages FROM local_item_texts WHERE item_id = ?1) > ocr_pages`, from, to) > 0 {
		tx.Exec(`
			INSERT OR REPLACE INTO local_item_pages
			SELECT ?2, page, is_waiting, failures, rotation, confidence, own_text, recognised_text, words FROM local_item_pages WHERE item_id = ?1`, from, to)
		redraw(tx, to)
	}
}

// open opens whichever of a document's exact copies is as the last scan saw it.
func (t *Texts) open(ctx context.Context, item db.ID) (document.File, StoredFile, error) {
	files, err := StoredFiles(t.store.Read(ctx), item)
	for _, stored := range files {
		if stored.Role == photo.Primary {
			file, _, failure := stored.Open()
			if err = failure; err == nil {
				return document.File{File: file, Size: stored.Size}, stored, nil
			}
		}
	}
	return document.File{}, StoredFile{}, cmp.Or(err, problem.ErrNotFound)
}

// extraction is an unread document, and what its file turns out to hold.
type extraction struct {
	item     db.ID
	revision int64
	// before and now are the SHA-256 of the file that its text is from, and of the one that is there.
	before, now string
	contents    document.Contents
	// verdict is the file's fault, and is stored. failure is not, so it stays unread.
	verdict, failure error
}

// Extract stores the text that unread documents have of their own, and notes the pages that need recognition.
func (t *Texts) Extract(ctx context.Context) error { return t.extract(ctx, map[db.ID]bool{}) }

// extract leaves alone those that are passed over, and adds to them any that cannot be read just now.
func (t *Texts) extract(ctx context.Context, passedOver map[db.ID]bool) error {
	const together, readers = 32, 2
	for after := (db.ID{}); ; {
		batch, err := db.Collect(t.store.Read(ctx).Query(`
			SELECT t.item_id, t.revision, t.sha256 FROM local_item_texts t CROSS JOIN local_items i ON i.id = t.item_id
			WHERE t.is_unread AND t.item_id > coalesce(?, x'') AND +i.missing_since IS NULL ORDER BY t.item_id LIMIT CAST(? AS INTEGER)`, after, together),
			func(e *extraction) []any { return []any{&e.item, &e.revision, &e.before} })
		if err != nil || len(batch) == 0 {
			return err
		}
		after = batch[len(batch)-1].item
		batch = slices.DeleteFunc(batch, func(e extraction) bool { return passedOver[e.item] })
		var group errgroup.Group
		group.SetLimit(readers)
		for i := range batch {
			group.Go(func() error {
				batch[i].failure = t.readFile(ctx, &batch[i])
				return ctx.Err()
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		// One that cannot be stored must not hold the others back.
		separately := t.storeAll(ctx, batch) != nil
		for i, e := range batch {
			if separately && e.failure == nil {
				e.failure = t.storeAll(ctx, batch[i:i+1])
			}
			if ctx.Err() != nil {
				return ctx.Err()
			} else if e.failure != nil {
				t.passOver(passedOver, e.item, e.failure)
			}
		}
	}
}

// passOver leaves a document to the next ReadJob. A file that is busy, changing or away, or that waits for a program, is no news.
func (t *Texts) passOver(passedOver map[db.ID]bool, item db.ID, cause error) {
	passedOver[item] = true
	if _, ofDisk := errors.AsType[*fs.PathError](cause); !ofDisk && !errors.Is(cause, ErrChanged) && !errors.Is(cause, problem.ErrNotFound) && !errors.Is(cause, tools.ErrMissing) {
		t.log.Warn("a document could not be read yet", "cause", problem.Cause(cause))
	}
}

func (t *Texts) readFile(ctx context.Context, e *extraction) error {
	file, stored, err := t.open(ctx, e.item)
	if err != nil {
		return err
	}
	defer file.Close()
	digest, err := safefile.DigestOf(file)
	if e.now = digest.SHA256; err != nil {
		return err
	}
	if e.now != e.before {
		if e.contents, e.verdict = t.reader.Read(ctx, file); e.verdict != nil && !mediafile.FileAtFault(e.verdict) {
			return e.verdict
		}
	}
	_, err = stored.Stat() // a scanner may have been writing it meanwhile
	return err
}

func (t *Texts) storeAll(ctx context.Context, batch []extraction) (err error) {
	batch = slices.DeleteFunc(slices.Clone(batch), func(e extraction) bool { return e.failure != nil })
	held := !tools.Tesseract.Installed()
	for len(batch) > 0 && err == nil {
		err = t.store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
			var items []db.ID
			for ; len(batch) > 0 && err == nil && (items == nil || !tx.ShouldYield()); batch = batch[1:] {
				items, err = append(items, batch[0].item), t.storeOne(tx, &batch[0], held)
			}
			return cmp.Or(err, announceSpaces(tx, items...))
		})
	}
	return err
}

func (t *Texts) storeOne(tx *db.Tx, e *extraction, held bool) error {
	if tx.Exec(`UPDATE local_item_texts SET is_unread = false WHERE item_id = ? AND revision = ? AND is_unread`, e.item, e.revision) == 0 {
		return nil
	}
	if e.now != e.before {
		if storeContents(tx, e.item, e.now, e.contents, e.verdict); e.before != "" {
			redraw(tx, e.item)
		}
	}
	return t.sumUp(tx, e.item, held)
}

func announceSpaces(tx *db.Tx, items ...db.ID) error {
	spaces, err := db.Column[db.ID](tx.Query(`SELECT DISTINCT i.space_id FROM json_each(?) wanted CROSS JOIN local_items i ON i.id = unhex(wanted.value)`, db.IDs(items)))
	for _, space := range spaces {
		Announce(tx, space)
	}
	return err
}

func storeContents(tx *db.Tx, item db.ID, sha256 string, c document.Contents, verdict error) {
	noText, why := explain(verdict)
	tx.Exec(`DELETE FROM local_item_pages WHERE item_id = ?`, item)
	tx.Exec(`
		UPDATE local_item_texts SET sha256 = ?2, file_kind = coalesce(?3, file_kind), embedded_title = ?4, page_count = ?5, document_text_truncated = ?6,
			no_text = ?7, document_encrypted = ?7 IS 'protected', text_problem = ?8, waiting_reason = NULL, revision = revision + 1
		WHERE item_id = ?1`, item, sha256, db.OrNull(c.Kind), db.OrNull(c.Title), c.PageCount, c.Truncated, db.OrNull(noText), db.OrNull(why))
	for i, page := range c.Pages {
		tx.Exec(`INSERT INTO local_item_pages (item_id, page, is_waiting, own_text) VALUES (?, ?, ?, ?)`, item, i+1, page.NeedsRecognition, page.Text)
	}
}

// explain turns a reader's verdict into a code and a sentence.
func explain(verdict error) (noText, why string) {
	switch {
	case verdict == nil:
		return "", ""
	case errors.Is(verdict, document.ErrEmpty):
		return "empty", "The file is empty."
	case errors.Is(verdict, format.ErrProtected):
		return "protected", "It is protected by a password, so its text cannot be read."
	case errors.Is(verdict, format.ErrUnknownFormat):
		return "unsupported", "Alcove does not read the text of this kind of file. Saved as a PDF, it could be read."
	}
	cause := verdict.Error()
	return iif(errors.Is(verdict, format.ErrOverLimit), "too_large", "damaged"), fmt.Sprintf("%s%s.", strings.ToUpper(cause[:1]), cause[1:])
}

// sumUp brings a document's figures and its place in the index into line with its pages. If held, no more can be read for now.
func (t *Texts) sumUp(tx *db.Tx, item db.ID, held bool) error {
	var own bool
	var recognised, waiting int
	var confidence *float64
	err := tx.Query(`
		SELECT max(octet_length(own_text)) > 0, sum(confidence IS NOT NULL), sum(is_waiting), round(avg(confidence), 1)
		FROM local_item_pages WHERE item_id = ?1`, item).Scan(&own, &recognised, &waiting, &confidence)
	source := document.SourceOf(own, recognised > 0)
	if source == document.NoSource && waiting > 0 {
		source = ""
	}
	tx.Exec(`
		UPDATE local_item_texts SET text_source = ?2, ocr_pages = ?3, pages_waiting = ?4, ocr_average_confidence = ?5,
			no_text = iif(?2 IS 'none', coalesce(no_text, 'empty'), iif(?4 > 0, no_text, NULL)),
			text_problem = iif(?2 IS 'none', coalesce(text_problem, 'No words were found in it.'), text_problem)
		WHERE item_id = ?1`, item, db.OrNull(source), recognised, waiting, confidence)
	if err = cmp.Or(err, Reindex(tx, item)); err == nil && (waiting == 0 || held) && t.Hooks.Read != nil {
		err = t.Hooks.Read(tx, item)
	}
	return err
}
