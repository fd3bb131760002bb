package movein

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// index holds the part of the catalogue that shares a file name, a title or an identifier with something that is moving in.
// It has every library, the Vault's too: a title must be recognised to be passed over.
type index struct {
	read    db.Reader
	byName  map[string][]*file
	byTitle map[string][]db.ID
	byID    map[identifier][]db.ID
	works   map[db.ID]*work
	// vaultFolders has the last name of each folder of the Vault, unless another folder has it too.
	vaultFolders map[string]bool
	// err is the first failure to read a Work.
	err error
}

type identifier struct {
	kind  format.IDType
	value string
}

type file struct {
	id, work db.ID
	// path is folded, and depth says how many of its last names lie within its folder.
	path    []string
	depth   int
	size    int64
	seconds float64
	inVault bool
}

type work struct {
	id, parent  db.ID
	kind        catalog.Type
	title       string
	parentTitle string
	creators    []string
	year, disc  int
	position    *float64
	seconds     float64
	ids         map[format.IDType]string
	inVault     bool
}

// foldedPath is blind to case and to how accents are composed, which a network share may change.
func foldedPath(path string) []string { return names(strings.ToLower(norm.NFC.String(path))) }

const inVault = `w.library_id IN (SELECT library_id FROM vault_libraries)`

func newIndex(read db.Reader, users []*user) (*index, error) {
	x := &index{
		read: read, byName: map[string][]*file{}, byTitle: map[string][]db.ID{}, byID: map[identifier][]db.ID{},
		works: map[db.ID]*work{}, vaultFolders: map[string]bool{},
	}
	for _, u := range users {
		for _, e := range u.entries {
			x.expect(e.item)
			if e.liked || e.rating > 0 {
				for _, part := range e.parts {
					x.expect(part)
				}
			}
		}
		for _, p := range u.playlists {
			for _, song := range p.songs {
				x.expect(song)
			}
		}
	}
	return x, cmp.Or(x.listFiles(), x.listTitles(), x.listVaultFolders())
}

func (x *index) expect(i *item) {
	if path := foldedPath(i.path); len(path) > 0 {
		x.byName[path[len(path)-1]] = nil
	}
	x.byTitle[fold.Key(i.title)] = nil
	for kind, value := range i.ids {
		x.byID[identifier{kind, value}] = nil
	}
	if i.show != nil {
		x.expect(i.show)
	}
}

func (x *index) listFiles() error {
	return x.read.Query(`
		SELECT a.id, w.id, f.path, iif(d.path = '.', '', d.path || '/') || a.file_name, a.file_size_bytes, a.duration_sec, ` + inVault + ` AS secret
		FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id
		CROSS JOIN library_directories d ON d.id = a.directory_id CROSS JOIN library_folders f ON f.id = d.folder_id
		WHERE secret OR (a.missing_since IS NULL AND NOT e.is_extra)`).Each(func(row db.Row) error {
		var f file
		var root, path string
		if err := row.Scan(&f.id, &f.work, &root, &path, &f.size, &f.seconds, &f.inVault); err != nil {
			return err
		}
		f.path, f.depth = foldedPath(root+"/"+path), len(names(path))
		name := f.path[len(f.path)-1]
		if others, expected := x.byName[name]; expected {
			x.byName[name] = append(others, &f)
		}
		return nil
	})
}

func (x *index) listTitles() error {
	err := x.read.Query(`SELECT id, title FROM works w WHERE +ready_at IS NOT NULL OR ` + inVault).Each(func(row db.Row) error {
		var id db.ID
		var title string
		err := row.Scan(&id, &title)
		key := fold.Key(title)
		if others, expected := x.byTitle[key]; expected && key != "" {
			x.byTitle[key] = append(others, id)
		}
		return err
	})
	return cmp.Or(err, x.read.Query(`
		SELECT w.id, b.id_type, b.id_value FROM bridge_ids b CROSS JOIN works w ON w.id = b.entity_id
		WHERE w.ready_at IS NOT NULL OR `+inVault).Each(func(row db.Row) error {
		var id db.ID
		var key identifier
		err := row.Scan(&id, &key.kind, &key.value)
		if others, expected := x.byID[key]; expected {
			x.byID[key] = append(others, id)
		}
		return err
	}))
}

func (x *index) listVaultFolders() error {
	return x.read.Query(`SELECT path, ` + inVault + ` AS secret FROM library_folders w WHERE removed_at IS NULL OR secret ORDER BY secret DESC`).
		Each(func(row db.Row) error {
			var path string
			var secret bool
			err := row.Scan(&path, &secret)
			if folded := foldedPath(path); len(folded) > 0 {
				x.vaultFolders[folded[len(folded)-1]] = secret
			}
			return err
		})
}

// work describes one. It is blank if there is no such Work.
func (x *index) work(id db.ID) *work {
	if x.works[id] == nil {
		w := &work{id: id}
		var parentCreators []string
		_, err := x.read.Query(`
			SELECT w.parent_id, w.work_type, w.title, p.title, w.creators, p.creators, w.year, w.disc, w.position, w.duration_sec,
				(SELECT json_group_object(id_type, id_value) FROM bridge_ids WHERE entity_id = w.id), `+inVault+`
			FROM works w LEFT JOIN works p ON p.id = w.parent_id WHERE w.id = ?`, id).
			Find(&w.parent, &w.kind, &w.title, &w.parentTitle, db.JSON(&w.creators), db.JSON(&parentCreators), &w.year, &w.disc, &w.position, &w.seconds,
				db.JSON(&w.ids), &w.inVault)
		w.creators = append(w.creators, parentCreators...)
		x.works[id], x.err = w, cmp.Or(x.err, err)
	}
	return x.works[id]
}

func (x *index) worksOf(rows db.Rows) (works []*work) {
	ids, err := db.Column[db.ID](rows)
	x.err = cmp.Or(x.err, err)
	for _, id := range ids {
		works = append(works, x.work(id))
	}
	return works
}

// worksIn lists the titles of a file in order. It has several if it holds two episodes, or an album with a cue sheet.
func (x *index) worksIn(f *file) []*work {
	if covered := x.worksOf(x.read.Query(`SELECT work_id FROM media_asset_coverage WHERE asset_id = ? ORDER BY position`, f.id)); len(covered) > 0 {
		return covered
	}
	return []*work{x.work(f.work)}
}

func (x *index) episodesNumbered(show *work, season, number int) []*work {
	return x.worksOf(x.read.Query(`
		SELECT e.id FROM works s CROSS JOIN works e ON e.parent_id = s.id
		WHERE s.parent_id = ? AND s.position = ? AND e.position = ? AND +e.ready_at IS NOT NULL`, show.id, season, number))
}

// mayBeOfVault reports whether an item that was not recognised has anything of the Vault about it: a file's name, a
// folder's, a title or an identifier.
func (x *index) mayBeOfVault(i *item) bool {
	path := foldedPath(i.path)
	secret := func(id db.ID) bool { return x.work(id).inVault }
	for kind, value := range i.ids {
		if slices.ContainsFunc(x.byID[identifier{kind, value}], secret) {
			return true
		}
	}
	return slices.ContainsFunc(path, func(name string) bool { return x.vaultFolders[name] }) ||
		(len(path) > 0 && slices.ContainsFunc(x.byName[path[len(path)-1]], func(f *file) bool { return f.inVault })) ||
		slices.ContainsFunc(x.byTitle[fold.Key(i.title)], secret) ||
		(i.show != nil && slices.ContainsFunc(x.byTitle[fold.Key(i.show.title)], secret)) ||
		slices.ContainsFunc(i.parts, x.mayBeOfVault)
}
