package align

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// AddRoutes adds the routes for alignments.
func (a *Aligner) AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/works/{id}/alignments", "list-alignments", "List how a book is in step with its audiobooks, or the reverse"), listAlignments)
	access.Route(r, op("GET /api/v1/alignments/{id}/sentences", "list-aligned-sentences", "List a book's sentences, and when each is read"), listSentences)
	access.Route(r, op("POST /api/v1/alignments/{id}/handover", "hand-over-place", "Make your later place in the two titles your place in both"), handOver)
	access.Action(r, access.Curators.Operation("POST /api/v1/alignments/{id}/restart", "restart-alignment", "Match a book to its audiobook afresh, ahead of others"), a.restart)
	access.Stream(r, op("GET /stream/alignments/{id}/download", "download-read-along", "Get the book and the audiobook as one EPUB 3 with media overlays"), epubType, export)
}

// Alignment is an EPUB and a recording of the same story.
type Alignment struct {
	ID        db.ID      `json:"id"`
	Book      shelf.Work `json:"book"`
	FileID    db.ID      `json:"file_id" doc:"The EPUB."`
	Audiobook shelf.Work `json:"audiobook"`
	EditionID db.ID      `json:"edition_id" doc:"The audiobook's edition."`
	Status    string     `json:"status" enum:"pending,running,waiting,completed,refused,failed" doc:"One that is waiting has a file that cannot be reached."`
	Percent   int        `json:"percent" doc:"How much of the work is done."`
	Method    string     `json:"method,omitempty" enum:"speech,overlay,rough" doc:"Absent while there is no map. A map stays in use while it is being redone."`
	Mismatch  string     `json:"mismatch,omitempty" enum:"different,language,abridged,too_short,audio_missing,text_missing" doc:"Why it was refused."`
	Error     string     `json:"error,omitempty" doc:"Why it failed."`
	// Exportable is false of a rough map, whose highlights would mislead, and of a book that is an export already.
	Exportable bool `json:"exportable" doc:"Whether it can be downloaded as one EPUB."`
	LacksTools bool `json:"lacks_tools" doc:"It was done without espeak-ng or ffmpeg, and will be done again once both are installed."`
}

const isExportable = `method IS 'speech' AND NOT has_overlays`

func listAlignments(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	httpx.Paging
}) (page httpx.Page[Alignment], err error) {
	if _, err := shelf.Get(call.WithUnmatched().Read(ctx), in.ID); err != nil {
		return page, err
	}
	read := call.Read(ctx)
	all, err := db.Collect(read.Query(`
		SELECT j.id, b.work_id, j.asset_id, r.work_id, j.edition_id, status, percent, method, mismatch, error, `+isExportable+`,
			status IN ('completed', 'refused') AND method IS NOT 'overlay' AND tool_count < ?2
		FROM alignment_jobs j
		CROSS JOIN media_assets f ON f.id = j.asset_id CROSS JOIN editions b ON b.id = f.edition_id CROSS JOIN editions r ON r.id = j.edition_id
		WHERE j.id IN `+ofWork+` ORDER BY method IS NULL, `+inUseFirst, in.ID, allTools),
		func(a *Alignment) []any {
			return []any{&a.ID, &a.Book.ID, &a.FileID, &a.Audiobook.ID, &a.EditionID, &a.Status, &a.Percent, &a.Method, &a.Mismatch, &a.Error, &a.Exportable, &a.LacksTools}
		})
	if err == nil {
		err = shelf.Fill(read, all, func(a *Alignment) *shelf.Work { return &a.Book })
	}
	if err == nil {
		err = shelf.Fill(read, all, func(a *Alignment) *shelf.Work { return &a.Audiobook })
	}
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, all, func(a Alignment) string { return a.ID.String() })
}

func (a *Aligner) restart(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		if tx.Exec(`UPDATE alignment_jobs SET `+startAfresh+`, requested_at = ? WHERE id = (SELECT id FROM alignment_jobs WHERE id = ?)`, tx.Now, in.ID) == 0 {
			return problem.ErrNotFound
		}
		return a.queue.Enqueue(ctx, tx, Job{})
	})
}
