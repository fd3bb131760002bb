package ai

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

const (
	filesOfWork = `editions e CROSS JOIN media_assets a ON a.edition_id = e.id CROSS JOIN library_directories d ON d.id = a.directory_id`
	// doubtfullyTyped is true of what no provider knows as its type, of a video or an album that was sorted out of a mixed folder, and of a PDF.
	doubtfullyTyped = `w.work_type <> 'show' AND (` + unknownToProviders + ` OR (+w.work_type IN ('video', 'album', 'book') AND EXISTS (
		SELECT 1 FROM ` + filesOfWork + ` CROSS JOIN library_folders f ON f.id = d.folder_id
		WHERE e.work_id IN (SELECT w.id UNION ALL SELECT id FROM works WHERE parent_id = w.id)
			AND iif(w.work_type = 'book', a.container = 'pdf', f.library_id IS NULL))))`

	filesShown = 6
)

// file is what the model is told of one.
type file struct {
	// name has that of its folder before it.
	name           string
	minutes, pages int
}

func filesOf(read db.Reader, work db.ID) ([]file, error) {
	files, err := db.Collect(read.Query(`
		SELECT iif(d.path = '.', '', d.path || '/') || a.file_name, round(a.duration_sec / 60), a.page_count FROM `+filesOfWork+`
		WHERE e.work_id IN (SELECT ?1 UNION ALL SELECT id FROM works WHERE parent_id = ?1) AND NOT e.is_extra AND +a.missing_since IS NULL
		ORDER BY 1 LIMIT ?2`, work, filesShown),
		func(f *file) []any { return []any{&f.name, &f.minutes, &f.pages} })
	for i := range files {
		files[i].name = endOfPath(files[i].name)
	}
	return files, err
}

func endOfPath(path string) string {
	names := strings.Split(strings.ToValidUTF8(path, "?"), "/")
	return oneLine(strings.Join(names[max(len(names)-2, 0):], "/"))
}

type guessedType struct{ Type string }

// among returns the type that was named, or "" if the model could not tell.
func (g guessedType) among(area household.Area) catalog.Type {
	types := catalog.TypesIn(area)
	if i := slices.IndexFunc(types, func(t catalog.Type) bool { return inWords(t) == g.Type }); i >= 0 {
		return types[i]
	}
	return ""
}

func typeQuestion(area household.Area, files []file) chat.Question {
	choices, text := []string{"unsure"}, "Files:"
	for _, t := range catalog.TypesIn(area) {
		choices = append(choices, inWords(t))
	}
	for _, f := range files {
		if text += "\n" + f.name; f.minutes > 0 {
			text += fmt.Sprintf(" (%d min)", f.minutes)
		} else if f.pages > 0 {
			text += fmt.Sprintf(" (%d pages)", f.pages)
		}
	}
	return chat.Question{
		Instructions: "You are given the first files of one work in a home library. Say what type of work they are, or are part of. If you cannot tell, say unsure.",
		Text:         text, MaxTokens: 40, Schema: chat.Object(map[string]*chat.Schema{"type": chat.OneOf(choices...)}),
	}
}

func askType(read db.Reader, t title) (*question, error) {
	matched, err := read.Query(`SELECT 1 FROM identity_jobs WHERE work_id = ? AND outcome IN ('matched', 'kept_as_is')`, t.ID).Exists()
	if matched || err != nil {
		return nil, err
	}
	files, err := filesOf(read, t.ID)
	if len(files) == 0 {
		return nil, err
	}
	return aboutOne(t, typeQuestion(t.Type.Area(), files), func(answer guessedType) ([]metadata.Claim, error) {
		if likely := answer.among(t.Type.Area()); likely != t.Type {
			return claiming(metadata.LikelyType, string(likely)), nil
		}
		return nil, nil
	}), nil
}

// guessImports asks about the files that wait in the Import folder for a person to choose their library.
func (s *sweep) guessImports(ctx context.Context) error {
	kinds := map[catalog.Type]library.Kind{
		catalog.Movie: library.Movies, catalog.Show: library.TV, catalog.Video: library.OtherVideos,
		catalog.Album: library.Music, catalog.Audiobook: library.Audiobooks, catalog.Book: library.Books, catalog.Comic: library.Comics,
	}
	for {
		var id db.ID
		var path string
		var taken, guessed library.Kind
		found, err := s.Store.Read(ctx).Query(`
			SELECT id, path, kind_key FROM import_files f WHERE state NOT IN ('imported', 'duplicate') AND state = 'undecided' AND kind_key <> ''
				AND NOT EXISTS (SELECT 1 FROM ai_import_guesses WHERE file_id = f.id) ORDER BY path`).Find(&id, &path, &taken)
		if !found {
			return err
		}
		_, err = s.put(ctx, db.ID{}, typeQuestion(taken.Area(), []file{{name: endOfPath(path)}}), reading(func(answer guessedType) error {
			guessed = kinds[answer.among(taken.Area())]
			return nil
		}))
		if err == nil {
			err = s.Store.WriteBehind(ctx, func(tx *db.Tx) error {
				tx.Exec(`INSERT OR REPLACE INTO ai_import_guesses SELECT id, ? FROM import_files WHERE id = ?`, guessed, id)
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
}
