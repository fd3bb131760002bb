package photos

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// ViewSource is a folder that a space's items come from.
type ViewSource struct {
	ID            db.ID          `json:"id"`
	Name          string         `json:"name"`
	Kind          *library.Kind  `json:"kind" enum:"photos,personal_videos" doc:"Null if it takes both."`
	Managed       bool           `json:"managed" doc:"Alcove files into it. A linked one is never changed."`
	Removable     bool           `json:"removable" doc:"False for the managed ones that Alcove made for itself."`
	Cover         *view.ViewItem `json:"cover,omitempty"`
	Path          string         `json:"path,omitempty" doc:"On the server. Only its administrators are told."`
	Recursive     bool           `json:"recursive"`
	InTimeline    bool           `json:"in_timeline"`
	Offline       bool           `json:"offline"`
	LastScannedAt *time.Time     `json:"last_scanned_at" doc:"Null until it has been read to the end."`
	ItemCount     int            `json:"item_count"`
	SkippedCount  int            `json:"skipped_count" doc:"The pictures or videos in it that its kind does not take."`
	Problems      []string       `json:"problems" doc:"About the folders in it that cannot be read."`
}

const shownInSource = `FROM main.view_directories d CROSS JOIN main.local_files f ON f.directory_id = d.id CROSS JOIN local_items i ON i.id = f.item_id
	WHERE d.source_id = s.id AND f.missing_since IS NULL AND +i.state IN ('timeline', 'folders', 'archived')`

func listSources(ctx context.Context, call *access.Call, in *struct {
	Space view.SpaceName `query:"space" enum:"mine,shared" default:"mine"`
}) (page httpx.Page[ViewSource], err error) {
	space, err := view.SpaceOf(call.Read(ctx), call.Viewer, in.Space)
	if err != nil {
		return page, err
	}
	read := call.Read(ctx)
	page.Items = []ViewSource{}
	var covers []db.ID
	err = read.Query(`
		SELECT s.id, s.name, s.content_kind, s.relative_path, iif(?2, s.path, NULL), s.is_recursive, s.in_timeline, s.offline_since IS NOT NULL, s.last_scanned_at,
			(SELECT count(DISTINCT i.id) `+shownInSource+`),
			(SELECT `+coverOfGroup+` FROM (SELECT i.id, i.problem, i.favorite, i.captured_at `+shownInSource+` LIMIT 200) i),
			(SELECT sum(skipped_file_count) FROM main.view_directories WHERE source_id = s.id),
			(SELECT json_group_array(path || ': ' || problem) FROM main.view_directories WHERE source_id = s.id AND problem IS NOT NULL)
		FROM view_sources s WHERE s.space_id = ?1 AND s.removed_at IS NULL ORDER BY s.relative_path IS NULL, s.name, s.id`, space.ID, call.Administers()).
		Each(func(row db.Row) error {
			s, stored, cover := ViewSource{}, view.Source{Space: space}, db.ID{}
			err := row.Scan(&s.ID, &s.Name, &s.Kind, &stored.RelativePath, &s.Path, &s.Recursive, &s.InTimeline, &s.Offline, &s.LastScannedAt,
				&s.ItemCount, &cover, &s.SkippedCount, db.JSON(&s.Problems))
			s.Managed, s.Removable = stored.Managed(), !stored.Managed() || stored.MadeByHand()
			page.Items, covers = append(page.Items, s), append(covers, cover)
			return err
		})
	if err != nil {
		return page, err
	}
	return page, setCovers(read, covers, func(i int, cover *view.ViewItem) { page.Items[i].Cover = cover })
}

// NewViewSource names a folder to link, or to make.
type NewViewSource struct {
	Path       string       `json:"path,omitempty" maxLength:"4096" doc:"An absolute path on the server, to link."`
	Managed    bool         `json:"managed,omitempty" doc:"Make an empty folder below the View root instead. It needs a name, and takes no path."`
	Kind       library.Kind `json:"kind" enum:"photos,personal_videos" doc:"What it takes. Link it twice for both."`
	Name       string       `json:"name,omitempty" maxLength:"60"`
	ProfileID  db.ID        `json:"profile_id,omitzero" required:"false" doc:"Whose Personal Space it joins; your own, when absent. You will not see what is in another's."`
	InTimeline bool         `json:"in_timeline" required:"false"`
	Recursive  *bool        `json:"recursive,omitempty" doc:"Read its sub-folders too, as it does when absent."`
}

// LinkedViewSource names the new source.
type LinkedViewSource struct {
	ID db.ID `json:"id"`
}

// resolve returns the real path of a folder to link.
func (wanted NewViewSource) resolve(read db.Reader) (string, error) {
	switch {
	case wanted.Managed && wanted.Path != "":
		return "", problem.Invalid("Alcove chooses where a managed folder lies, so it takes no path.")
	case wanted.Managed:
		return "", nil
	case !filepath.IsAbs(wanted.Path):
		return "", problem.Invalid("Give the folder's whole path on the server, from the top.")
	}
	wall, err := library.VaultFolders(read)
	path, failure := library.Resolve(wanted.Path)
	return path, cmp.Or(err, wall.Conceal(wanted.Path), failure)
}

func (p *Photos) linkSource(ctx context.Context, call *access.Call, in *struct{ Body NewViewSource }) (linked LinkedViewSource, err error) {
	wanted := in.Body
	path, err := wanted.resolve(call.Read(ctx))
	if err != nil {
		return linked, err
	}
	err = call.Write(ctx, func(tx *db.Tx) error {
		owner, err := access.KnownMember(tx, cmp.Or(wanted.ProfileID, call.Profile.ID))
		if err != nil {
			return err
		}
		s := view.Source{
			Space: view.Space{ID: owner.ID}, Name: wanted.Name, Path: path, Kind: wanted.Kind,
			Recursive: *cmp.Or(wanted.Recursive, new(true)), InTimeline: wanted.InTimeline, AddedBy: call.Profile.ID,
		}
		if wanted.Managed {
			linked.ID, err = view.MakeManaged(tx, p.Root, s)
		} else {
			linked.ID, err = view.Link(tx, p.Root, s, false)
		}
		if err != nil {
			return err
		}
		return p.RequestIndex(ctx, tx, nil) // a folder around it loses what is now this one's
	})
	return linked, err
}

// ViewSourceChange makes the changes that it names.
type ViewSourceChange struct {
	Name       *string `json:"name,omitempty" maxLength:"60"`
	InTimeline *bool   `json:"in_timeline,omitempty"`
	Recursive  *bool   `json:"recursive,omitempty" doc:"For a linked one."`
}

func changeable(read db.Reader, call *access.Call, id db.ID) (view.Source, error) {
	s, err := view.SourceByID(read, id)
	if err == nil && !s.Space.ChangeableBy(call.Viewer) {
		err = call.Meets(access.HouseholdAdministrators)
	}
	return s, err
}

func (p *Photos) changeSource(ctx context.Context, call *access.Call, in *struct {
	access.ByID
	Body ViewSourceChange
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		s, err := changeable(tx, call, in.ID)
		if err != nil {
			return err
		}
		recursive := *cmp.Or(in.Body.Recursive, &s.Recursive)
		s.Name, s.InTimeline = strings.TrimSpace(*cmp.Or(in.Body.Name, &s.Name)), *cmp.Or(in.Body.InTimeline, &s.InTimeline)
		switch {
		case s.Name == "":
			return problem.Invalid("A folder needs a name.")
		case recursive == s.Recursive:
		case s.Managed():
			return problem.Invalid("Alcove files into this folder's sub-folders, so it always reads them.")
		// Whoever linked it may have meant to keep its sub-folders back.
		case recursive && !call.Administers():
			return problem.Forbidden("Only a server administrator may take in more of the server's folders.")
		default:
			s.Recursive, err = recursive, p.RequestIndex(ctx, tx, &s.ID)
		}
		return cmp.Or(err, view.ChangeSource(tx, s))
	})
}

func unlinkSource(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		s, err := changeable(tx, call, in.ID)
		if err != nil {
			return err
		}
		if s.MadeByHand() {
			return view.RemoveMade(tx, s)
		}
		return view.Unlink(tx, s)
	})
}
