package ereader

import (
	"context"
	"math"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/format/koreader"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

// pageTolerance is how far a page may be from the share that came with it, before the e-reader's copy is taken to have other pages.
const pageTolerance = 0.05

func (m *match) isPaged() bool { return mediafile.FamilyByName("."+m.container) != mediafile.Book }

// report puts an e-reader's place in the web app's terms. Where nothing better can be told, that is its percentage.
func (m *match) report(ctx context.Context, viewer *access.Viewer, place Place) progress.Report {
	report := progress.Report{FileID: m.file, Percent: new(100 * place.Share)}
	switch {
	case m.isPaged() && m.pages > 0:
		page, err := strconv.Atoi(place.Position)
		if err != nil || page < 1 || page > m.pages || !m.sameCopy && math.Abs(float64(page)/float64(m.pages)-place.Share) > pageTolerance {
			page = pageAt(place.Share, m.pages)
		}
		report.Page, report.Percent = &page, nil
	case m.container == "epub":
		report.CFI = m.inBook(ctx, viewer, func(book koreader.Book) (string, error) {
			return book.CFI(koreader.Place{XPointer: place.Position, Share: place.Share, SameCopy: m.sameCopy}), nil
		})
	}
	return report
}

// position puts a saved place in an e-reader's terms, or returns "". last is what one sent before, if any did.
func (m *match) position(ctx context.Context, viewer *access.Viewer, saved progress.Progress, last *Place) string {
	share := saved.Percent / 100
	// A CFI or a page belongs to one file, and a title that was marked finished keeps the one from before.
	if m.file == nil || saved.FileID == nil || *saved.FileID != *m.file || saved.Finished {
		saved.CFI, saved.Page = nil, nil
	}
	if m.isPaged() && m.pages > 0 {
		if saved.Page != nil {
			return strconv.Itoa(*saved.Page)
		}
		return strconv.Itoa(pageAt(share, m.pages))
	}
	if last != nil {
		// The e-reader goes by pages that are not ours, so their number is worked out from its last place.
		if page, err := strconv.ParseUint(last.Position, 10, 20); err == nil {
			if last.Share < 0.0001 {
				return ""
			}
			return strconv.Itoa(pageAt(share, int(math.Round(float64(page)/last.Share))))
		}
	}
	xpointer := m.inBook(ctx, viewer, func(book koreader.Book) (string, error) {
		if saved.CFI == nil {
			return book.XPointer("", share)
		}
		return book.XPointer(*saved.CFI, share)
	})
	if xpointer == nil {
		return ""
	}
	return *xpointer
}

func pageAt(share float64, pages int) int { return max(int(math.Round(share*float64(pages))), 1) }

// inBook returns nil if the book gives no answer, as when it is damaged or its drive is away. Syncing goes on without it.
func (m *match) inBook(ctx context.Context, viewer *access.Viewer, translate func(koreader.Book) (string, error)) *string {
	if m.file == nil {
		return nil
	}
	handle, err := viewer.File(ctx, *m.file)
	if err != nil {
		return nil
	}
	file, info, err := handle.Open()
	if err != nil {
		return nil
	}
	defer file.Close()
	book, err := koreader.Open(file, info.Size())
	if err != nil {
		return nil
	}
	if translated, err := translate(book); err == nil && translated != "" {
		return &translated
	}
	return nil
}
