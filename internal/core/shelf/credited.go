package shelf

import (
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// ListCredited returns a page of the people credited in titles of these types.
// No library means any, and so does no role.
func ListCredited(read db.Reader, types []catalog.Type, library db.ID, role format.Role, paging httpx.Paging) (page httpx.Page[Person], err error) {
	type person struct {
		key string
		id  db.ID
	}
	var after string
	if _, err := paging.After(&after); err != nil {
		return page, err
	}
	found, err := db.Collect(read.Query(`
		SELECT p.match_key, p.id FROM main.persons p WHERE p.match_key > ?4 AND EXISTS (
			SELECT 1 FROM main.person_roles r CROSS JOIN works w ON w.id = r.work_id
			WHERE r.person_id = p.id AND ?3 IN ('', r.role)
				AND +w.work_type IN (SELECT value FROM json_each(?1)) AND (?2 IS NULL OR w.library_id = ?2))
		ORDER BY p.match_key LIMIT CAST(?5 AS INTEGER)`, db.JSON(types), library, string(role), after, paging.Limit+1),
		func(p *person) []any { return []any{&p.key, &p.id} })
	if err != nil {
		return page, err
	}
	chosen := httpx.NewPage(paging, found, func(p person) any { return p.key })
	ids := make([]db.ID, len(chosen.Items))
	for i, p := range chosen.Items {
		ids[i] = p.id
	}
	page.NextCursor = chosen.NextCursor
	page.Items, err = People(read, ids)
	return page, err
}
