package organize

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const examplesShown = 3

// Naming is a library's template, and what it makes of some files.
type Naming struct {
	Template string          `json:"template"`
	Default  string          `json:"default"`
	Tokens   []filing.Token  `json:"tokens"`
	Examples []NamingExample `json:"examples" doc:"Some of the library's own files, or an invented one if it has none."`
}

// NamingExample is two paths within a folder.
type NamingExample struct {
	From string `json:"from" doc:"Empty for an invented file."`
	To   string `json:"to"`
}

type namingRequest struct {
	access.ByID
	Body NamingDraft
}

// NamingDraft is a template as a person typed it.
type NamingDraft struct {
	Template string `json:"template" maxLength:"4096"`
}

func getNaming(ctx context.Context, call *access.Call, in *access.ByID) (Naming, error) {
	read := call.Read(ctx)
	if _, err := kindOf(read, in.ID); err != nil {
		return Naming{}, err
	}
	template, ok, err := filing.TemplateOf(read, in.ID)
	if !ok {
		return Naming{}, cmp.Or(err, filing.ErrOwnLayout)
	}
	return describe(read, in.ID, template)
}

func tryNaming(ctx context.Context, call *access.Call, in *namingRequest) (Naming, error) {
	template, err := in.parse(call.Read(ctx))
	if err != nil {
		return Naming{}, err
	}
	return describe(call.Read(ctx), in.ID, template)
}

func setNaming(ctx context.Context, call *access.Call, in *namingRequest) (Naming, error) {
	err := call.Write(ctx, func(tx *db.Tx) error {
		template, err := in.parse(tx)
		if err != nil {
			return err
		}
		filing.SetTemplate(tx, in.ID, template)
		return dropPreviews(tx, `folder_id IN (SELECT id FROM library_folders WHERE library_id = ?)`, in.ID)
	})
	if err != nil {
		return Naming{}, err
	}
	return getNaming(ctx, call, &in.ByID)
}

func (in *namingRequest) parse(read db.Reader) (filing.Template, error) {
	kind, err := kindOf(read, in.ID)
	if err != nil {
		return filing.Template{}, err
	}
	return filing.ParseTemplate(kind, in.Body.Template)
}

func kindOf(read db.Reader, id db.ID) (kind library.Kind, err error) {
	err = read.Query(`SELECT kind FROM libraries WHERE id = ?`, id).Scan(&kind)
	return kind, err
}

func describe(read db.Reader, libraryID db.ID, t filing.Template) (Naming, error) {
	naming := Naming{Template: t.Text, Default: filing.DefaultTemplate(t.Kind), Tokens: filing.Tokens(t.Kind)}
	// One file from each of a few directories, so that they are of different titles.
	files, err := db.Column[db.ID](read.Query(`
		SELECT file FROM (
			SELECT (
				SELECT a.id FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id
				WHERE a.directory_id = d.id AND a.missing_since IS NULL AND NOT e.is_extra AND w.ready_at IS NOT NULL ORDER BY a.file_name) AS file
			FROM library_folders f CROSS JOIN library_directories d ON d.folder_id = f.id WHERE f.library_id = ?)
		WHERE file IS NOT NULL LIMIT ?`, libraryID, 3*examplesShown))
	if err != nil {
		return naming, err
	}
	for _, file := range files {
		s, err := filing.NewSubjects(read).Of(file)
		if err != nil {
			return naming, err
		}
		s.Pinned = true // the example shows the template, even where this file would keep its own name
		to := t.Name(s, 1).Path
		if len(naming.Examples) < examplesShown && !slices.ContainsFunc(naming.Examples, func(e NamingExample) bool { return e.To == to }) {
			naming.Examples = append(naming.Examples, NamingExample{s.Path, to})
		}
	}
	if len(files) == 0 {
		naming.Examples = []NamingExample{{To: t.Path(filing.Fields{
			filing.Title: "Harbour Lights", filing.BookTitle: "Harbour Lights", filing.Album: "Low Tide", filing.Series: "The Salt Coast",
			filing.Year: "2019", filing.Genre: "Drama", filing.Publisher: "Heron Press", filing.SeriesNumber: "02", filing.IssueNumber: "005",
			filing.Season: "01", filing.EpisodeCode: "s01e05", filing.EpisodeTitle: "The Ferry", filing.TrackNumber: "03", filing.TrackTitle: "The Ferry",
			filing.Author: "Ada Marsh", filing.Director: "Ada Marsh", filing.Narrator: "Tom Reed", filing.Artist: "The Gulls", filing.AlbumArtist: "The Gulls",
		}, ".ext")}}
	}
	return naming, nil
}
