package app

import (
	"context"
	"fmt"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/filing"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/feature/search"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Finding is the outcome of one check.
type Finding struct {
	Check string
	// Damage is what is broken; Notes is what an administrator may want to know.
	Damage, Notes []string
}

// Check looks the store over. It changes nothing, and works beside a server.
func (a *App) Check(ctx context.Context) []Finding {
	var findings []Finding
	outsideVault := func(check func(db.Reader) ([]string, error)) func(db.Reader) ([]string, error) {
		return func(db.Reader) ([]string, error) {
			console, err := access.Console(ctx, a.Store)
			if err != nil {
				return nil, err
			}
			return check(console.Read(ctx))
		}
	}
	for _, check := range []struct {
		name     string
		isDamage bool
		run      func(db.Reader) ([]string, error)
	}{
		{"Pages, indexes and references", true, func(db.Reader) ([]string, error) { return a.Store.Damage(ctx) }},
		{"Rows without an owner", true, orphans},
		{"Search index", true, search.Damage},
		{"Tables", false, foreignTables},
		{"Machine key", false, a.keyMismatch},
		{"Folders", false, outsideVault(offlineFolders)},
		{"Moves", false, filing.Unfinished},
		{"Tools", false, outsideVault(missingTools)},
	} {
		finding := Finding{Check: check.name}
		switch lines, err := check.run(a.Store.Read(ctx)); {
		case err != nil:
			finding.Damage = []string{"could not be checked: " + err.Error()}
		case check.isDamage:
			finding.Damage = lines
		default:
			finding.Notes = lines
		}
		findings = append(findings, finding)
	}
	return findings
}

// orphans checks the references that a foreign key cannot.
func orphans(read db.Reader) (faults []string, err error) {
	const ownerless = ` t WHERE NOT EXISTS (SELECT 1 FROM works w WHERE w.id = t.entity_id)`
	for _, check := range []struct{ what, rows string }{
		{"claims belong to no title", "metadata_claims" + ownerless},
		{"canonical values belong to no title", "canonical_values" + ownerless},
		{"canonical lists belong to no title", "canonical_value_arrays" + ownerless},
		{"bridge ids belong to no title", "bridge_ids" + ownerless},
		{"pictures belong to no title", "entity_assets" + ownerless + ` AND NOT EXISTS (SELECT 1 FROM persons WHERE id = t.entity_id)`},
		{"titles name a cover that is not there", `works w WHERE ready_at IS NOT NULL
			AND (artwork_id IS NOT NULL OR parent_id IS NULL) AND NOT EXISTS (SELECT 1 FROM entity_assets WHERE id = w.artwork_id)`},
		{"titles have neither a file nor a part", `works w WHERE NOT EXISTS (SELECT 1 FROM editions WHERE work_id = w.id)
			AND NOT EXISTS (SELECT 1 FROM media_asset_coverage WHERE work_id = w.id)
			AND NOT EXISTS (SELECT 1 FROM works WHERE parent_id = w.id)`},
		{"editions have no file", `editions e WHERE NOT EXISTS (SELECT 1 FROM media_assets WHERE edition_id = e.id)`},
	} {
		var count int
		if err := read.Query(`SELECT count(*) FROM ` + check.rows).Scan(&count); err != nil {
			return nil, err
		}
		if count > 0 {
			faults = append(faults, fmt.Sprintf("%d %s", count, check.what))
		}
	}
	return faults, nil
}

func foreignTables(read db.Reader) (notes []string, err error) {
	tables, err := db.Tables(read)
	classes := BackupClasses()
	for _, table := range tables {
		if classes[table] == "" {
			notes = append(notes, table+" is not one of Alcove's, and has no backup class")
		}
	}
	return notes, err
}

func (a *App) keyMismatch(read db.Reader) ([]string, error) {
	sealed, err := db.Recall(read, keyCheck)
	if _, wrong := a.key.Open(keyCheck, sealed); wrong != nil && err == nil {
		return []string{"keys/machine.key is not the key that this store was made with; put that one back if you have it"}, nil
	}
	return nil, err
}

func offlineFolders(read db.Reader) (notes []string, err error) {
	folders, err := library.Folders(read)
	for _, folder := range folders {
		if folder.Offline && !folder.Removed {
			notes = append(notes, folder.Path+" was offline at the last scan")
		}
	}
	return notes, err
}

func missingTools(read db.Reader) (notes []string, err error) {
	all, err := scan.Tools(read)
	for _, tool := range all {
		if !tool.Installed {
			notes = append(notes, fmt.Sprintf("%s is not installed, and %d files wait for it. %s", tool.Name, tool.WaitingFiles, tool.Purpose))
		}
	}
	return notes, err
}
