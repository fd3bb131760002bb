package view

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tesseract"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

const (
	languagesKey = "recognition_languages"
	// maxLanguages is low because each one slows every page.
	maxLanguages = 5
	// maxFailures is how often Tesseract may fail on a page before the page is blamed.
	maxFailures = 3
)

// Recognition is how scanned pages are read.
type Recognition struct {
	Installed bool     `json:"installed" doc:"The server has Tesseract, and a language for it."`
	Available []string `json:"available" doc:"The languages that it has, by its own names, such as eng or chi_sim."`
	Languages []string `json:"languages" doc:"Those that pages are read in."`
}

// Recognition returns the settings as they stand.
func (t *Texts) Recognition(ctx context.Context, read db.Reader) (Recognition, error) {
	r, err := recognition(ctx, read)
	return r, iif(errors.Is(err, tools.ErrMissing), nil, err)
}

func recognition(ctx context.Context, read db.Reader) (Recognition, error) {
	chosen, err := db.Recall(read, languagesKey)
	available, failure := tesseract.Languages(ctx)
	available = append([]string{}, available...)
	return Recognition{failure == nil, available, document.ChooseLanguages(strings.Fields(chosen), available)}, cmp.Or(err, failure)
}

// SetLanguages chooses those that pages are read in from now on.
func (t *Texts) SetLanguages(ctx context.Context, tx *db.Tx, languages []string) error {
	if len(languages) == 0 || len(languages) > maxLanguages {
		return problem.Invalid("Choose from 1 to %d languages.", maxLanguages)
	}
	r, err := t.Recognition(ctx, tx)
	if err != nil {
		return err
	}
	for i, name := range languages {
		if !slices.Contains(r.Available, name) {
			return problem.Invalid("The server’s Tesseract has no language called %q.", name)
		} else if slices.Contains(languages[:i], name) {
			return problem.Invalid("%q is named twice.", name)
		}
	}
	db.Revise(tx, languagesKey, strings.Join(languages, " "))
	return nil
}

// scan is a page that waits for recognition.
type scan struct {
	item, space    db.ID
	revision       int64
	page, failures int
	ownText        string
}

// Recognise reads all that can be read now. It works a few pages at a time, of the documents nearest their end,
// and between them takes in what has arrived: a long scan holds up no letter.
func (t *Texts) Recognise(ctx context.Context) error {
	passedOver := map[db.ID]bool{}
	for {
		atOnce := t.reader.PagesAtOnce()
		if err := t.extract(ctx, passedOver); err != nil {
			return err
		}
		read := t.store.Read(ctx)
		scans, err := db.Collect(read.Query(`
			SELECT t.item_id, i.space_id, t.revision, p.page, p.failures, p.own_text
			FROM local_item_texts t CROSS JOIN local_items i ON i.id = t.item_id CROSS JOIN local_item_pages p ON p.item_id = t.item_id
			WHERE t.pages_waiting > 0 AND NOT t.is_unread AND +i.missing_since IS NULL AND p.is_waiting AND t.item_id NOT IN (SELECT unhex(value) FROM json_each(?))
			ORDER BY t.pages_waiting, t.item_id DESC, p.page LIMIT CAST(? AS INTEGER)`, db.IDs(slices.Collect(maps.Keys(passedOver))), 4*atOnce),
			func(s *scan) []any { return []any{&s.item, &s.space, &s.revision, &s.page, &s.failures, &s.ownText} })
		if err != nil || len(scans) == 0 {
			return err
		}
		settings, err := recognition(ctx, read)
		if errors.Is(err, tools.ErrMissing) {
			return t.holdAll(ctx, err)
		} else if err != nil {
			return err
		}
		var group errgroup.Group
		group.SetLimit(atOnce)
		failures := make([]error, len(scans))
		for i := 0; i < len(scans) && err == nil; i++ {
			group.Go(func() error {
				failures[i] = t.recogniseOne(ctx, scans[i], settings.Languages)
				return ctx.Err()
			})
			err = t.extract(ctx, passedOver)
		}
		if err := cmp.Or(group.Wait(), err); err != nil {
			return err
		}
		for i, failure := range failures {
			if failure != nil {
				t.passOver(passedOver, scans[i].item, failure)
			}
		}
	}
}

// holdAll has every document with a waiting page say what it waits for.
func (t *Texts) holdAll(ctx context.Context, missing error) error {
	items, err := db.Column[db.ID](t.store.Read(ctx).Query(`SELECT item_id FROM local_item_texts WHERE pages_waiting > 0 AND NOT is_unread AND waiting_reason IS NULL`))
	for _, item := range items {
		err = cmp.Or(err, t.hold(ctx, item, missing))
	}
	return err
}

func (t *Texts) hold(ctx context.Context, item db.ID, missing error) error {
	return t.store.WriteBehind(ctx, func(tx *db.Tx) error {
		if tx.Exec(`UPDATE local_item_texts SET waiting_reason = ?2 WHERE item_id = ?1 AND pages_waiting > 0 AND waiting_reason IS NOT ?2`, item, waitingFor(missing)) == 0 {
			return nil
		}
		return cmp.Or(t.sumUp(tx, item, true), announceSpaces(tx, item))
	})
}

// recogniseOne returns an error if the page still waits.
func (t *Texts) recogniseOne(ctx context.Context, s scan, languages []string) error {
	file, stored, err := t.open(ctx, s.item)
	if err != nil {
		return err
	}
	defer file.Close()
	found, verdict := t.reader.Recognise(ctx, file, s.page, s.ownText, languages)
	if found.Took > 0 {
		t.Recognised(ctx, s.space, found.Waited, found.Took, verdict)
	}
	if _, err := stored.Stat(); err != nil {
		return err
	}
	switch {
	case errors.Is(verdict, tools.ErrMissing):
		return errors.Join(verdict, t.hold(ctx, s.item, verdict))
	case errors.Is(verdict, tesseract.ErrFailed) && s.failures+1 < maxFailures:
		return errors.Join(verdict, t.store.WriteBehind(ctx, func(tx *db.Tx) error {
			tx.Exec(`UPDATE local_item_pages SET failures = failures + 1 WHERE item_id = ? AND page = ?`, s.item, s.page)
			return nil
		}))
	case verdict != nil && !mediafile.FileAtFault(verdict) && !errors.Is(verdict, tesseract.ErrFailed) && !errors.Is(verdict, document.ErrNoSuchPage):
		return verdict
	}
	return t.store.WriteBehind(ctx, func(tx *db.Tx) error { return t.storePage(tx, s, found, verdict) })
}

func (t *Texts) storePage(tx *db.Tx, s scan, found document.Recognition, verdict error) error {
	var stored int
	current, err := tx.Query(`
		SELECT (SELECT sum(length(own_text) + length(recognised_text)) FROM local_item_pages WHERE item_id = ?1)
		FROM local_item_texts WHERE item_id = ?1 AND revision = ?2`, s.item, s.revision).Find(&stored)
	if !current { // its file has changed meanwhile
		return err
	}
	text, _ := document.Shorten(found.Text, document.MaxCharacters-stored)
	tx.Exec(`UPDATE local_item_pages SET is_waiting = false, recognised_text = ?3, words = ?4, rotation = ?5, confidence = iif(?3 = '', NULL, ?6) WHERE item_id = ?1 AND page = ?2`,
		s.item, s.page, text, packWords(found.Words), found.Rotation, found.Confidence)
	noText, why := explain(verdict)
	if verdict != nil {
		why = fmt.Sprintf("Page %d could not be read. %s", s.page, why)
	}
	tx.Exec(`
		UPDATE local_item_texts SET waiting_reason = NULL, no_text = coalesce(no_text, ?2), text_problem = coalesce(text_problem, ?3),
			document_text_truncated = document_text_truncated OR ?4
		WHERE item_id = ?1`, s.item, db.OrNull(noText), db.OrNull(why), text != found.Text)
	if text != found.Text {
		tx.Exec(`UPDATE local_item_pages SET is_waiting = false WHERE item_id = ? AND is_waiting`, s.item)
	}
	if s.page == 1 && found.Rotation != 0 {
		redraw(tx, s.item)
	}
	return cmp.Or(t.sumUp(tx, s.item, false), announceSpaces(tx, s.item))
}

// packWords writes six numbers for each, which takes a third of the room of JSON.
func packWords(words []document.Word) (packed []byte) {
	for _, w := range words {
		for _, number := range [...]int{w.Start, w.End - w.Start, w.Box.Min.X, w.Box.Min.Y, w.Box.Dx(), w.Box.Dy()} {
			packed = binary.AppendUvarint(packed, uint64(max(number, 0)))
		}
	}
	return packed
}

func unpackWords(packed []byte) (words []document.Word) {
	for len(packed) > 0 {
		var n [6]int
		for i := range n {
			number, length := binary.Uvarint(packed)
			if length <= 0 {
				return words
			}
			n[i], packed = int(number), packed[length:]
		}
		words = append(words, document.Word{Start: n[0], End: n[0] + n[1], Box: image.Rect(n[2], n[3], n[2]+n[4], n[3]+n[5])})
	}
	return words
}
