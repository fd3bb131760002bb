package backup

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// filesAsEvidence is enough of a show's or an album's files that some will have stayed as they were.
const filesAsEvidence = 20

// recognition is how a Work, a file or a person is known again, as recognition_json holds it.
type recognition struct {
	Type catalog.Type `json:"type,omitempty"`
	// Parent is the Work above a Work, or the one that a file is of.
	Parent   db.ID             `json:"parent,omitzero"`
	Key      string            `json:"key,omitempty"`
	Position *float64          `json:"position,omitempty"`
	Disc     int               `json:"disc,omitempty"`
	IDs      map[string]string `json:"ids,omitempty"`
	Files    []fileMark        `json:"files,omitempty"`
	// Shared lists the handles that another of the backup's titles had too. What is found by one may well be that other.
	Shared []string `json:"shared,omitempty"`
}

// fileMark is how a file is known again.
type fileMark struct {
	Size   int64  `json:"size"`
	Sample int64  `json:"sample"`
	SHA256 string `json:"sha256,omitempty"`
	// Stretch is the Work's position in a file that holds several.
	Stretch int `json:"stretch,omitempty"`
	// These tell exact copies apart.
	Library   db.ID  `json:"library"`
	Directory string `json:"directory,omitempty"`
	Name      string `json:"name,omitempty"`
	// These find the same cut in a file that has been retagged.
	Part    int     `json:"part,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	Pages   int     `json:"pages,omitempty"`
}

const selectMark = `
	SELECT a.file_size_bytes, a.sample_hash, a.fingerprint, c.position, w.library_id, d.path, a.file_name, a.part_order, a.duration_sec, a.page_count `

func (m *fileMark) fields() []any {
	return []any{&m.Size, &m.Sample, &m.SHA256, &m.Stretch, &m.Library, &m.Directory, &m.Name, &m.Part, &m.Seconds, &m.Pages}
}

// describe records how to know a title of the stage's again, and reports whether the stage has it.
func (p *parking) describe(table string, id db.ID) (known bool, err error) {
	if _, described := p.withheld[id]; described {
		return true, nil
	}
	var r recognition
	switch table {
	case works:
		known, err = p.describeWork(id, &r)
	case files:
		r.Files = make([]fileMark, 1)
		known, err = p.read.Query(selectMark+`, w.id
			FROM media_assets a CROSS JOIN editions e ON e.id = a.edition_id CROSS JOIN works w ON w.id = e.work_id
			CROSS JOIN library_directories d ON d.id = a.directory_id LEFT JOIN media_asset_coverage c ON false WHERE a.id = ?`, id).
			Find(append(r.Files[0].fields(), &r.Parent)...)
	case persons:
		known, err = p.read.Query(`SELECT match_key, iif(wikidata_qid IS NULL, NULL, json_object('wikidata_id', wikidata_qid)) FROM persons WHERE id = ?`, id).
			Find(&r.Key, db.JSON(&r.IDs))
	default:
		known, err = p.read.Query(`SELECT match_key FROM `+table+` WHERE id = ?`, id).Find(&r.Key)
	}
	if !known || err != nil {
		return false, err
	}
	withheld := table == performers || table == studios
	if table == works || table == files {
		withheld, err = p.read.Query(`SELECT 1 FROM works w CROSS JOIN vault_libraries v ON v.library_id = w.library_id WHERE w.id IN (?, ?)`, id, r.Parent).Exists()
		if withheld {
			r.Key, r.IDs, r.Shared = "", nil, nil
		}
	}
	if p.withheld[id] = withheld; !r.Parent.IsZero() && err == nil {
		_, err = p.describe(works, r.Parent)
	}
	return true, cmp.Or(err, p.write(func(tx *db.Tx) error {
		tx.Exec(`INSERT INTO waiting_titles VALUES (?, ?, ?, ?, ?)`, p.restore, id, table, withheld, db.JSON(r))
		return nil
	}))
}

// idsOfWork is the identifiers of the Work w, as JSON.
const idsOfWork = `(SELECT json_group_object(id_type, id_value) FROM bridge_ids WHERE entity_id = w.id)`

func (p *parking) describeWork(id db.ID, r *recognition) (known bool, err error) {
	known, err = p.read.Query(`SELECT work_type, parent_id, match_key, position, disc, `+idsOfWork+` FROM works w WHERE id = ?`, id).
		Find(&r.Type, &r.Parent, &r.Key, &r.Position, &r.Disc, db.JSON(&r.IDs))
	if !known {
		return false, err
	}
	if r.Parent.IsZero() {
		if err := p.shelves.list(p.read); err != nil {
			return false, err
		}
		tiers := handles(r.Type, r.Key, r.IDs)
		r.Shared = slices.DeleteFunc(slices.Concat(tiers[:]...), func(handle string) bool { return len(p.shelves[handle]) < 2 })
	}
	r.Files, err = db.Collect(p.read.Query(`
		WITH below (id) AS (
			SELECT ?1 UNION ALL SELECT id FROM works WHERE parent_id = ?1
			UNION ALL SELECT g.id FROM works c CROSS JOIN works g ON g.parent_id = c.id WHERE c.parent_id = ?1),
		held (work_id, asset_id) AS (
			SELECT below.id, a.id FROM below CROSS JOIN editions e ON e.work_id = below.id CROSS JOIN media_assets a ON a.edition_id = e.id WHERE NOT e.is_extra
			UNION SELECT below.id, c.asset_id FROM below CROSS JOIN media_asset_coverage c ON c.work_id = below.id)`+selectMark+`
		FROM held CROSS JOIN works w ON w.id = held.work_id CROSS JOIN media_assets a ON a.id = held.asset_id
		CROSS JOIN library_directories d ON d.id = a.directory_id LEFT JOIN media_asset_coverage c ON c.asset_id = a.id AND c.work_id = w.id
		ORDER BY a.missing_since IS NOT NULL, a.sample_hash LIMIT CAST(?2 AS INTEGER)`, id, filesAsEvidence), (*fileMark).fields)
	return true, err
}
