package textindex

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/feature/companion/names"
	"github.com/alcove-library/alcove/internal/format/cfi"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// leastChapterMarks tells a chapter from a title page or a dedication.
	leastChapterMarks = 200
	mostTitleBytes    = 200
	mostBookMarks     = 20 << 20
	// chapterHeadings are the levels that can open a chapter.
	chapterHeadings = 3
)

// Place is a point in a book. Places sort as text in reading order.
type Place string

// End comes after every place.
const End Place = "~"

func placeOf(p cfi.Point) Place {
	var place strings.Builder
	for _, steps := range [][]int{p.Section, p.Steps} {
		for _, step := range steps {
			fmt.Fprintf(&place, "%06x", step)
		}
	}
	fmt.Fprintf(&place, ".%06x", p.Offset)
	return Place(place.String())
}

var assertion = regexp.MustCompile(`\[(?:\^.|[^\]^])*\]`)

// Span returns where a CFI starts and ends, which is the same place unless it is a range.
func Span(written string) (from, to Place, err error) {
	start, err := cfi.Parse(written)
	end := start
	if parts := strings.Split(assertion.ReplaceAllString(written, ""), ","); len(parts) == 3 && err == nil {
		end, err = cfi.Parse(parts[0] + parts[2])
	}
	return placeOf(start), placeOf(end), err
}

// Chapter is a section of a book, or the part of one from a heading on.
type Chapter struct {
	Title   string  `json:"title"`
	Place   Place   `json:"place"`
	Percent float64 `json:"percent"`
}

type bookTag struct {
	naming
	place Place
}

// tagBooks reads the EPUBs of a Work that has a cast. Their text is not kept, so new names mean reading it again.
func (ix *Indexer) tagBooks(ctx context.Context, cast Cast, work db.ID) error {
	type book struct {
		id    db.ID
		stamp string
		tries int
	}
	due, err := db.Collect(ix.store.Read(ctx).Query(`
		SELECT id, stamp, iif(source_stamp = stamp, attempt_count, 0) FROM (
			SELECT a.id, concat_ws(' ', a.file_size_bytes, a.modified_ns, ?2) AS stamp, x.*
			FROM works w CROSS JOIN editions e ON e.work_id = w.id CROSS JOIN media_assets a ON a.edition_id = e.id
			LEFT JOIN book_index_assets x ON x.asset_id = a.id
			WHERE w.id = ?1 AND a.container = 'epub' AND a.missing_since IS NULL AND ?2 <> '' AND w.library_id NOT IN (SELECT library_id FROM vault_libraries))
		WHERE source_stamp IS NOT stamp OR next_retry_at <= ?3`, work, cast.signature(), time.Now()),
		func(b *book) []any { return []any{&b.id, &b.stamp, &b.tries} })
	for _, b := range due {
		chapters, tags, failure := ix.readBook(ctx, b.id, cast)
		if failure != nil && ctx.Err() == nil {
			ix.log.Warn("a book could not be searched for names", "file", b.id, "cause", failure)
		}
		o := outcomeOf(failure, b.tries)
		// The stamp comes last, as for a track.
		err := ix.writeEach(ctx, len(tags)+2, func(tx *db.Tx, step int) {
			switch {
			case step == 0:
				tx.Exec(`DELETE FROM book_index_assets WHERE asset_id = ?`, b.id)
				tx.Exec(`INSERT INTO book_index_assets SELECT id, ?, '', ?, ?, ? FROM media_assets WHERE id = ?`,
					o.state, o.tries, o.retryAt, db.JSON(append([]Chapter{}, chapters...)), b.id)
			case step <= len(tags):
				tag := tags[step-1]
				tx.Exec(`INSERT OR IGNORE INTO book_name_tags SELECT x.asset_id, ?, e.id, ? FROM book_index_assets x, fictional_entities e WHERE x.asset_id = ? AND e.id = ?`,
					string(tag.place), tag.written, b.id, tag.entity)
			default:
				tx.Exec(`UPDATE book_index_assets SET source_stamp = ? WHERE asset_id = ?`, b.stamp, b.id)
			}
		})
		if err != nil {
			return err
		}
	}
	return err
}

// eachSection leaves out notes and whatever else is read out of turn.
func eachSection(ctx context.Context, contents ebook.Contents, visit func(steps []int, d *cfi.Document)) error {
	marks := 0
	for _, section := range contents.Sections {
		if !section.Linear {
			continue
		}
		text, err := section.Text()
		if err != nil {
			return err
		}
		d, err := cfi.ParseDocument(text, section.MediaType)
		if err != nil {
			return err
		}
		if marks += d.Len(); marks > mostBookMarks {
			return fmt.Errorf("its text has more than %d million letters", mostBookMarks>>20)
		}
		visit(section.Steps, d)
	}
	return ctx.Err()
}

func (ix *Indexer) readBook(ctx context.Context, id db.ID, cast Cast) (chapters []Chapter, tags []bookTag, err error) {
	file, size, err := ix.open(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	contents, err := ebook.ReadContents(file, size)
	if err != nil {
		return nil, nil, err
	}
	var text []string
	total := 0
	err = eachSection(ctx, contents, func(_ []int, d *cfi.Document) {
		for _, block := range d.Blocks() {
			text = append(text, block.Text)
		}
		total += d.Len()
	})
	if err != nil {
		return nil, nil, err
	}
	finder := names.NewFinder(cast.Bearers(), text)
	// before counts the marks of earlier sections, and prose those of the last chapter's own text.
	before, prose := 0, 0
	err = eachSection(ctx, contents, func(steps []int, d *cfi.Document) {
		at := func(marks int) Place { return placeOf(cfi.Point{Section: steps, Path: d.PathTo(marks)}) }
		for i, block := range d.Blocks() {
			heads := block.Heading > 0 && block.Heading <= chapterHeadings
			if i == 0 || heads {
				c := Chapter{Place: at(block.Marks), Percent: 100 * float64(before+block.Marks) / float64(total)}
				if len(chapters) == 0 || prose >= leastChapterMarks {
					chapters, prose = append(chapters, c), 0
				}
				if heads { // of several headings in a row, the last is the chapter's own
					title := strings.Join(strings.Fields(strings.ReplaceAll(block.Text, "\ufffc", "")), " ")
					chapters[len(chapters)-1].Title = strings.ToValidUTF8(title[:min(len(title), mostTitleBytes)], "")
				}
			}
			if block.Linked { // the contents name people long before the story does
				continue
			}
			if !heads {
				prose += utf8.RuneCountInString(block.Text)
			}
			marks, counted := block.Marks, 0
			for _, m := range finder.Find(block.Text) {
				marks, counted = marks+marksIn(block.Text[counted:m.Start]), m.Start
				tags = append(tags, bookTag{naming{cast[m.Bearer].ID, block.Text[m.Start:m.End]}, at(marks)})
			}
		}
		before += d.Len()
	})
	if err != nil {
		return nil, nil, err
	}
	return chapters, tags, nil
}

func marksIn(text string) (marks int) {
	for _, r := range text {
		if cfi.IsMark(r) {
			marks++
		}
	}
	return marks
}
