package documents

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// nameKind is one of the lists of names. A name is asked for by its spelling, in any letter case.
type nameKind string

const (
	tag           nameKind = "tag"
	correspondent nameKind = "correspondent"
	documentType  nameKind = "document_type"
)

const maxNameLength = 100

func (k nameKind) word() string { return strings.ReplaceAll(string(k), "_", " ") }

func (k nameKind) slot() slot {
	return map[nameKind]slot{correspondent: correspondentSlot, documentType: typeSlot}[k]
}

func (k nameKind) addRoutes(r *access.Router) {
	op, id := access.SignedIn.Operation, strings.ReplaceAll(string(k), "_", "-")
	path := " /api/v1/view/" + id + "s"
	access.Route(r, op("GET"+path, "list-view-"+id+"s", "List the "+k.word()+"s that you made, or that are on something you see"), k.list)
	access.Route(r, op("POST"+path, "create-view-"+id, "Make a "+k.word()+", unless it is there").Creating(), k.create)
	access.Action(r, op("PATCH"+path, "change-view-"+id, "Rename or colour one"), k.change)
	access.Action(r, op("DELETE"+path, "delete-view-"+id, "Take one off everything, and out of rules"), k.remove)
}

type name struct {
	id db.ID
	DocumentLabel
}

func tidyName(typed string) (string, error) {
	tidy := strings.Join(strings.Fields(typed), " ")
	if tidy == "" || utf8.RuneCountInString(tidy) > maxNameLength {
		return "", problem.Invalid("A name needs 1 to %d characters.", maxNameLength)
	}
	return tidy, nil
}

// ensure returns a space's name, and makes it if it is new. It is then spelled and coloured as tx sees it elsewhere, so tx must be a person's.
func (k nameKind) ensure(tx *db.Tx, space db.ID, typed string, maker db.ID) (n name, err error) {
	if n.Name, err = tidyName(typed); err != nil {
		return n, err
	}
	var in db.ID
	key := view.NameKey(typed)
	found, err := tx.Query(`
		SELECT id, space_id, name, color FROM doc_names WHERE space_id IN (SELECT id FROM document_spaces) AND kind = ? AND match_key = ? ORDER BY space_id <> ?`, k, key, space).
		Find(&n.id, &in, &n.Name, &n.Color)
	if !found && err == nil && k == tag {
		_, err = tx.Query(`SELECT l.name FROM main.tags g CROSS JOIN local_item_tag_links l ON l.tag_id = g.id WHERE g.match_key = ?`, key).Find(&n.Name)
	}
	if err != nil || in == space {
		return n, err
	}
	return k.put(tx, space, n.DocumentLabel, maker)
}

// put makes a name, or finds it as it stands. Whoever makes again what they could not see becomes its maker.
func (k nameKind) put(tx *db.Tx, space db.ID, label DocumentLabel, maker db.ID) (n name, err error) {
	key := view.NameKey(label.Name)
	tx.Exec(`
		INSERT INTO doc_names VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (space_id, kind, match_key) DO UPDATE SET created_by_profile_id = coalesce(excluded.created_by_profile_id, created_by_profile_id)`,
		db.NewID(), space, k, label.Name, key, db.OrNull(label.Color), maker, tx.Now)
	err = tx.Query(`SELECT id, name, color FROM main.doc_names WHERE space_id = ? AND kind = ? AND match_key = ?`, space, k, key).Scan(&n.id, &n.Name, &n.Color)
	return n, err
}

// DocumentName is a tag, a correspondent or a document type.
type DocumentName struct {
	DocumentLabel
	Documents *int `json:"documents,omitempty" doc:"How many that you see have it, in the Trash too."`
	Photos    int  `json:"photos,omitempty" doc:"Likewise of photos and home videos, which share the tags."`
}

// listed is a space's names of this kind, whose id is ?1, by key.
func (k nameKind) listed() string {
	made := `SELECT match_key, name, color FROM doc_names WHERE space_id = ?1 AND kind = '` + string(k) + `'`
	if k != tag {
		return made
	}
	return made + ` UNION ALL SELECT * FROM (
		SELECT g.match_key, (SELECT l.name FROM main.local_item_tag_links l CROSS JOIN local_items i ON i.id = l.item_id
			WHERE l.tag_id = g.id AND l.source <> 'removed' AND +i.space_id = ?1) AS name, NULL
		FROM main.tags g WHERE NOT EXISTS (SELECT 1 FROM main.doc_names WHERE space_id = ?1 AND kind = 'tag' AND match_key = g.match_key)) WHERE name IS NOT NULL`
}

// bearers is the FROM and WHERE of the items i, in the space ?1, that have the name whose key is given. items is the table that they come from.
func (k nameKind) bearers(items, key string) string {
	if k == tag {
		return `FROM main.tags g CROSS JOIN main.local_item_tag_links l ON l.tag_id = g.id CROSS JOIN ` + items + ` i ON i.id = l.item_id
			WHERE g.match_key = ` + key + ` AND l.source <> 'removed' AND +i.space_id = ?1`
	}
	return `FROM main.doc_names g CROSS JOIN main.doc_item_details d ON d.` + k.slot().column + ` = g.id CROSS JOIN ` + items + ` i ON i.id = d.item_id
		WHERE g.space_id = ?1 AND g.kind = '` + string(k) + `' AND g.match_key = ` + key
}

func (k nameKind) list(ctx context.Context, call *access.Call, in *struct {
	InSpace
	Counts bool `query:"counts" doc:"Count what has each, which takes longer."`
	httpx.Paging
}) (page httpx.Page[DocumentName], err error) {
	read := call.Read(ctx)
	space, err := in.open(read, call.Viewer)
	if err != nil {
		return page, err
	}
	count := func(comparison string) string {
		return `iif(?2, (SELECT count(*) ` + k.bearers("local_items", "n.match_key") + ` AND +i.content_kind ` + comparison + ` 'documents'), NULL)`
	}
	all, err := db.Collect(read.Query(`SELECT n.name, n.color, `+count("=")+`, `+count("<>")+` FROM (`+k.listed()+`) n ORDER BY folded(n.name), n.match_key`, space.ID, in.Counts),
		func(n *DocumentName) []any { return []any{&n.Name, &n.Color, &n.Documents, &n.Photos} })
	if err != nil {
		return page, err
	}
	return httpx.PageOf(in.Paging, all, func(n DocumentName) string { return n.Name })
}

// DocumentNameChange is what to set. What is absent stays.
type DocumentNameChange struct {
	Name  *string `json:"name,omitempty" maxLength:"100"`
	Color *string `json:"color,omitempty" pattern:"^(#[0-9a-f]{6})?$" doc:"Empty for none."`
}

func (k nameKind) create(ctx context.Context, call *access.Call, in *struct {
	InSpace
	Body DocumentNameChange
}) (made DocumentLabel, err error) {
	err = call.Write(ctx, func(tx *db.Tx) error {
		space, err := in.toChange(tx, call.Viewer)
		if err != nil {
			return err
		}
		n, err := k.ensure(tx, space.ID, *cmp.Or(in.Body.Name, new("")), call.Profile.ID)
		made = DocumentLabel{n.Name, cmp.Or(n.Color, *cmp.Or(in.Body.Color, new("")))}
		tx.Exec(`UPDATE doc_names SET color = ? WHERE id = ?`, db.OrNull(made.Color), n.id)
		return err
	})
	return made, err
}

// NamePath is the input of a route for one name.
type NamePath struct {
	InSpace
	Name string `query:"name" required:"true" maxLength:"400"`
}

// taken is a name that is about to change, with all that has it, hidden or missing too.
type taken struct {
	name
	space db.ID
	items []db.ID
}

func (k nameKind) sees(read db.Reader, space db.ID, typed string) (l DocumentLabel, found bool, err error) {
	found, err = read.Query(`SELECT name, color FROM (`+k.listed()+`) WHERE match_key = ?2`, space, view.NameKey(typed)).Find(&l.Name, &l.Color)
	return l, found, err
}

func (k nameKind) take(tx *db.Tx, viewer *access.Viewer, in NamePath) (t taken, err error) {
	space, err := in.open(tx, viewer)
	label, found, failure := k.sees(tx, space.ID, in.Name)
	if err = cmp.Or(err, failure); err != nil || !found {
		return t, cmp.Or(err, problem.ErrNotFound)
	} else if err := changing(tx, viewer, space); err != nil {
		return t, err
	}
	t.space = space.ID
	t.name, err = k.put(tx, space.ID, label, db.ID{})
	t.items, failure = db.Column[db.ID](tx.Query(`SELECT i.id `+k.bearers("main.local_items", "?2"), space.ID, view.NameKey(in.Name)))
	return t, cmp.Or(err, failure)
}

func (k nameKind) change(ctx context.Context, call *access.Call, in *struct {
	NamePath
	Body DocumentNameChange
}) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		t, err := k.take(tx, call.Viewer, in.NamePath)
		if err != nil {
			return err
		}
		tx.Exec(`UPDATE doc_names SET color = nullif(coalesce(?, color), '') WHERE id = ?`, in.Body.Color, t.id)
		if in.Body.Name == nil || *in.Body.Name == t.Name {
			return nil
		}
		renamed, err := tidyName(*in.Body.Name)
		if err != nil {
			return err
		}
		if err := k.spareGalleries(tx, t); err != nil {
			return err
		}
		key := view.NameKey(renamed)
		_, seen, err := k.sees(tx, t.space, renamed)
		made, failure := tx.Query(`SELECT 1 FROM main.doc_names WHERE space_id = ? AND kind = ? AND match_key = ?`, t.space, k, key).Exists()
		if (seen || made) && key != view.NameKey(t.Name) {
			return problem.Conflict("There is a %s called %s already.", k.word(), renamed)
		}
		tx.Exec(`UPDATE doc_names SET name = ?, match_key = ? WHERE id = ?`, renamed, key, t.id)
		if k == tag {
			view.RenameTag(tx, t.space, t.Name, renamed)
		}
		return cmp.Or(err, failure, k.renameInViews(tx, t.space, t.Name, renamed), k.refresh(tx, t.items))
	})
}

func (k nameKind) remove(ctx context.Context, call *access.Call, in *NamePath) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		t, err := k.take(tx, call.Viewer, *in)
		if err = cmp.Or(err, k.spareGalleries(tx, t)); err != nil {
			return err
		}
		if k == tag {
			view.ForgetTag(tx, t.space, t.Name)
		} else {
			tx.Exec(`UPDATE doc_item_details SET `+k.slot().setBy+` = NULL WHERE `+k.slot().column+` = ?`, t.id)
		}
		tx.Exec(`DELETE FROM doc_names WHERE id = ?`, t.id)
		return k.refresh(tx, t.items)
	})
}

func (k nameKind) refresh(tx *db.Tx, items []db.ID) error {
	if k != tag {
		return refresh(tx, items...)
	}
	for _, item := range items { // which may be a photo
		if err := view.Reindex(tx, item); err != nil {
			return err
		}
	}
	return nil
}

// spareGalleries refuses to take from photos a tag that a smart Gallery tests. One that left those photos out would show them to its guests.
func (k nameKind) spareGalleries(read db.Reader, t taken) error {
	var gallery string
	tested, err := read.Query(`
		SELECT g.name FROM view_galleries g, json_tree(g.smart_rule_json) c, json_tree(iif(c.type = 'object', c.value, NULL)) v
		WHERE ?4 AND g.owner_profile_id = ?1 AND iif(c.type = 'object', c.value ->> 'field', NULL) = 'tags'
			AND v.type = 'text' AND v.key NOT IN ('field', 'op') AND instr(folded(?2), folded(v.atom))
			AND EXISTS (SELECT 1 FROM json_each(?3) bearer CROSS JOIN main.local_items i ON i.id = unhex(bearer.value) WHERE +i.content_kind <> 'documents')`,
		t.space, t.Name, db.IDs(t.items), k == tag).Find(&gallery)
	if tested {
		return problem.Conflict("The Gallery %s picks photos by this tag. Change its rule first.", gallery)
	}
	return err
}
