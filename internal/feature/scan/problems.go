package scan

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// fileProblem is why a file could not be used.
type fileProblem struct {
	reason string
	// size is set if the file itself is at fault. It is then left alone until it changes.
	size       *int64
	modifiedNS int64
}

func problemsIn(read db.Reader, directory db.ID) (map[string]fileProblem, error) {
	problems := map[string]fileProblem{}
	err := read.Query(`SELECT file_name, outcome_reason, file_size_bytes, modified_ns FROM ingestion_log WHERE directory_id = ?`,
		directory).Each(func(row db.Row) error {
		var name string
		var p fileProblem
		err := row.Scan(&name, &p.reason, &p.size, &p.modifiedNS)
		problems[name] = p
		return err
	})
	return problems, err
}

// storeProblems makes these a directory's problems. One that was known keeps its date.
func storeProblems(tx *db.Tx, directory db.ID, problems map[string]fileProblem) error {
	known, err := problemsIn(tx, directory)
	for name := range known {
		if _, persists := problems[name]; !persists {
			clearProblem(tx, directory, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(problems)) {
		noteProblem(tx, directory, name, problems[name])
	}
	return err
}

func noteProblem(tx *db.Tx, directory db.ID, name string, p fileProblem) {
	tx.Exec(`
		INSERT INTO ingestion_log (id, directory_id, file_name, outcome_reason, file_size_bytes, modified_ns, created_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT (directory_id, file_name) DO UPDATE SET outcome_reason = ?4, file_size_bytes = ?5, modified_ns = ?6`,
		db.NewID(), directory, name, p.reason, p.size, db.OrNull(p.modifiedNS), tx.Now)
}

func clearProblem(tx *db.Tx, directory db.ID, name string) {
	tx.Exec(`DELETE FROM ingestion_log WHERE directory_id = ? AND file_name = ?`, directory, name)
}

// Problem is a file or folder that a scan could not use.
type Problem struct {
	ID        db.ID     `json:"id"`
	FolderID  db.ID     `json:"folder_id"`
	Path      string    `json:"path"`
	Reason    string    `json:"reason"`
	NoticedAt time.Time `json:"noticed_at"`
}

// Problems returns a page of the problems that read can see, oldest first.
func Problems(read db.Reader, paging httpx.Paging) (httpx.Page[Problem], error) {
	var after db.ID
	if _, err := paging.After(&after); err != nil {
		return httpx.Page[Problem]{}, err
	}
	problems := []Problem{}
	err := read.Query(`
		SELECT l.id, f.id, f.path, d.path, l.file_name, l.outcome_reason, l.created_at
		FROM ingestion_log l
		CROSS JOIN library_directories d ON d.id = l.directory_id
		CROSS JOIN library_folders f ON f.id = d.folder_id
		WHERE l.id > coalesce(?, x'') ORDER BY l.id LIMIT ?`, after, paging.Limit+1).Each(func(row db.Row) error {
		var p Problem
		var folder, directory, name string
		err := row.Scan(&p.ID, &p.FolderID, &folder, &directory, &name, &p.Reason, &p.NoticedAt)
		p.Path = filepath.Join(folder, filepath.FromSlash(directory), name)
		problems = append(problems, p)
		return err
	})
	return httpx.NewPage(paging, problems, func(p Problem) any { return p.ID }), err
}

func listProblems(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[Problem], error) {
	return Problems(call.Read(ctx), in.Paging)
}
