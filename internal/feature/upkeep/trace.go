package upkeep

import (
	"context"
	"maps"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// owner is the column by which a row belongs to a row of another table, and so in the end to a library.
type owner struct{ column, table string }

// tracedTables are all that is traced, so that a new table is private until it is put here. What people
// did, their photos and documents, and sign-ins are not among them. One with no owner is in no library.
func tracedTables() map[string]owner {
	ofWork, ofEntity, ofFile := owner{"work_id", "works"}, owner{"entity_id", "works"}, owner{"asset_id", "media_assets"}
	ofLibrary := owner{"library_id", "libraries"}
	return map[string]owner{
		"households": {}, "profiles": {}, "profile_feature_grants": {}, "applications": {}, "openid_providers": {},
		"mail_settings": {}, "lookup_settings": {}, "metadata_providers": {}, "data_store_upgrades": {},
		"import_folder": {}, "backup_settings": {}, "backup_destinations": {},

		"libraries": {"id", "vault_libraries"}, "library_folders": ofLibrary, "library_profile_grants": ofLibrary, "profile_library_hidden": ofLibrary,
		"naming_templates": ofLibrary, "write_back_libraries": ofLibrary,
		"library_directories": {"folder_id", "library_folders"}, "ingestion_log": {"directory_id", "library_directories"},

		"works": ofLibrary, "editions": ofWork, "person_roles": ofWork, "identity_jobs": ofWork, "work_stories": ofWork, "universe_placements": ofWork,
		"metadata_claims": ofEntity, "canonical_values": ofEntity, "canonical_value_arrays": ofEntity, "bridge_ids": ofEntity,
		"entity_assets": ofEntity, "review_queue": ofEntity,

		"media_assets": {"edition_id", "editions"}, "media_asset_chapters": ofFile, "media_asset_coverage": ofFile,
		"text_tracks": ofFile, "unmatched_assets": ofFile, "media_inspection_holds": ofFile,
	}
}

// secretColumn errs on the side of withholding. An address may have a password in it.
var secretColumn = regexp.MustCompile(`sealed|secret|password|token|url$`)

// Trace is what --trace-writes logs.
func Trace() *db.Trace {
	tables := tracedTables()
	return &db.Trace{
		// A library that leaves the Vault's list in this transaction was in the Vault.
		Tables: append(slices.Collect(maps.Keys(tables)), "vault_libraries"),
		Censor: func(tx *db.Tx, changes []db.Change) []db.Change { return censor(tx, tables, changes) },
	}
}

type rowName struct {
	table string
	id    any
}

// lineage finds the library of a row, even where the transaction has deleted those between them. A query that fails fails the transaction.
type lineage struct {
	tx     *db.Tx
	tables map[string]owner
	// owners holds the rows that the transaction changed, and verdicts those that have been followed up.
	owners   map[rowName]any
	verdicts map[rowName]bool
}

func censor(tx *db.Tx, tables map[string]owner, changes []db.Change) (kept []db.Change) {
	l := &lineage{tx: tx, tables: tables, owners: map[rowName]any{}, verdicts: map[rowName]bool{}}
	for _, change := range changes {
		if row := change.Row(); change.Table == "vault_libraries" {
			l.verdicts[rowName{change.Table, row["library_id"]}] = false
		} else {
			l.owners[rowName{change.Table, row["id"]}] = row[tables[change.Table].column]
		}
	}
	for _, change := range changes {
		of, traced := tables[change.Table]
		rows := slices.DeleteFunc([]map[string]any{change.Old, change.New}, func(row map[string]any) bool { return row == nil })
		if !traced || maps.Equal(change.Old, change.New) ||
			slices.ContainsFunc(rows, func(row map[string]any) bool {
				return of.table != "" && !l.outsideVault(rowName{of.table, row[of.column]})
			}) {
			continue
		}
		for _, row := range rows {
			for column, value := range row {
				if value != nil && secretColumn.MatchString(column) {
					row[column] = "(withheld)"
				}
			}
		}
		kept = append(kept, change)
	}
	return kept
}

// outsideVault is false, too, of a row whose library cannot be found.
func (l *lineage) outsideVault(row rowName) (outside bool) {
	if verdict, known := l.verdicts[row]; known {
		return verdict
	}
	defer func() { l.verdicts[row] = outside }()
	if row.table == "libraries" && row.id == nil { // a folder of mixed kinds
		return true
	}
	if row.table == "vault_libraries" {
		inside, err := l.tx.Query(`SELECT 1 FROM vault_libraries WHERE library_id = ?`, row.id).Exists()
		return !inside && err == nil
	}
	of := l.tables[row.table]
	next, found := l.owners[row]
	if !found {
		var id db.ID
		if found, _ = l.tx.Query(`SELECT `+of.column+` FROM `+row.table+` WHERE id = ?`, row.id).Find(&id); !id.IsZero() {
			next = id
		}
	}
	return found && l.outsideVault(rowName{of.table, next})
}

// TracedWrite is a change to one row of the store. Its tables and columns may differ in any release.
type TracedWrite struct {
	Number    int64          `json:"number"`
	WrittenAt time.Time      `json:"written_at"`
	Table     string         `json:"table"`
	Row       string         `json:"row" doc:"Its key."`
	Operation string         `json:"operation" enum:"INSERT,UPDATE,DELETE"`
	Old       map[string]any `json:"old,omitempty"`
	New       map[string]any `json:"new,omitempty"`
}

func listWrites(ctx context.Context, call *access.Call, in *struct {
	httpx.Paging
	Q string `query:"q" maxLength:"200" doc:"A table's name, or text in a row, such as its id."`
}) (httpx.Page[TracedWrite], error) {
	before := int64(math.MaxInt64)
	if _, err := in.After(&before); err != nil {
		return httpx.Page[TracedWrite]{}, err
	}
	writes, err := db.Collect(call.Read(ctx).Query(`
		SELECT id, created_at, table_name, row_id, operation, coalesce(old_values, 'null'), coalesce(new_values, 'null') FROM transaction_log
		WHERE id < ?1 AND (?3 IN ('', table_name) OR instr(lower(concat(old_values, new_values)), lower(?3)))
		ORDER BY id DESC LIMIT ?2`, before, in.Limit+1, in.Q),
		func(w *TracedWrite) []any {
			return []any{&w.Number, &w.WrittenAt, &w.Table, &w.Row, &w.Operation, db.JSON(&w.Old), db.JSON(&w.New)}
		})
	return httpx.NewPage(in.Paging, writes, func(w TracedWrite) any { return w.Number }), err
}
