package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
)

// The keys of storage_metadata that a restore changes.
const (
	viewRootKey = "view_root"
	keyCheckKey = "machine_key_check"
)

// Options says how to restore.
type Options struct {
	Passphrase string
	// Name is the backup's, for the record.
	Name string
	// Paths says where folders are now, by where they were. All below one moves with it.
	Paths map[string]string
}

// Outcome is what a restore comes to. Its counts leave the Vault and View out.
type Outcome struct {
	// Summary has the folders as the backup names them.
	Summary
	// Applied rows are in place at once, and Waiting rows when their titles have been scanned.
	Applied, Waiting int
	// Absent lists the folders that this machine lacks, by their new paths.
	Absent []string
	// SecretsLost is true if the backup's machine key is neither in it nor here, so what that sealed must be entered again.
	SecretsLost bool
	// TwoStepOff counts the accounts whose two-step codes were switched off for that reason.
	TwoStepOff int
}

// Draft is a whole new store, which has not yet replaced anything.
type Draft struct {
	Outcome
	site Site
	dir  string
}

// Prepare checks a backup and builds a store from it, beside the present one, which it never opens.
func (s Site) Prepare(ctx context.Context, from io.Reader, options Options) (*Draft, error) {
	moves, err := movesOf(options.Paths)
	if err != nil {
		return nil, err
	}
	file, err := s.open(from, options.Passphrase, backupfile.Server)
	if err != nil {
		return nil, refusal(err)
	}
	d := &Draft{site: s}
	st := &stage{key: s.keyOf(file.Header)}
	if d.dir, err = s.scratch(); err != nil {
		return nil, err
	}
	if st.dir, err = s.scratch(); err != nil {
		return nil, errors.Join(err, d.Discard())
	}
	if s.Empty, err = s.createEmpty(ctx, filepath.Join(d.dir, draftStore)); err == nil {
		err = st.load(ctx, s, file)
	}
	if err == nil {
		d.Summary, d.SecretsLost = st.census.summary(file.Header, file.Encrypted), st.key == nil
		err = d.build(ctx, st, filepath.Base(cmp.Or(options.Name, "backup")), moves)
	}
	if err == nil && st.key != nil {
		err = secrets.StoreMachineKey(filepath.Join(d.dir, draftKey), st.key.Bytes())
	}
	if err = cmp.Or(err, st.remove(), s.step("built")); err != nil {
		return nil, cmp.Or(refusal(err), d.Discard())
	}
	for _, folder := range d.Folders {
		if path := moves.apply(folder); !library.Present(path, false) {
			d.Absent = append(d.Absent, path)
		}
	}
	return d, nil
}

// keyOf returns the machine key that sealed a backup's secrets, if it is in the backup or on this machine.
func (s Site) keyOf(header backupfile.Header) *secrets.MachineKey {
	here, _ := os.ReadFile(s.KeyPath) // a new machine has none
	for _, raw := range [][]byte{header.MachineKey, here} {
		if key, err := secrets.ParseMachineKey(raw); err == nil {
			if _, err := key.Open(keyCheckPurpose, header.KeyCheck); err == nil {
				return key
			}
		}
	}
	return nil
}

func (d *Draft) build(ctx context.Context, st *stage, name string, moves moves) (err error) {
	store, err := db.Open(ctx, db.Options{Path: filepath.Join(d.dir, draftStore), Steps: d.site.Steps, Version: d.site.Version})
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, store.Close()) }()
	err = st.store.ReadApart(ctx, func(read db.Reader) error {
		return store.Fill(ctx, func(tx *db.Tx) error {
			s, err := d.site.readSchema(read)
			if err != nil {
				return err
			}
			p := newParking(st, read, s, func(change func(*db.Tx) error) error { return cmp.Or(change(tx), tx.Err()) })
			if err := d.fill(tx, p); err != nil {
				return err
			}
			if d.Applied, err = s.countInPlace(tx); err != nil {
				return err
			}
			d.Waiting = p.waiting
			tx.Exec(`INSERT INTO backup_restores (id, restored_at, backup_file_name, backup_created_at, applied_rows, waiting_rows) VALUES (?, ?, ?, ?, ?, ?)`,
				p.restore, tx.Now, name, db.FormatTime(d.CreatedAt), d.Applied, d.Waiting)
			if d.SecretsLost {
				// Nobody could give a code, and recovery codes are in no backup.
				d.TwoStepOff = tx.Exec(`DELETE FROM account_two_step WHERE enabled_at IS NOT NULL`)
				tx.Exec(`DELETE FROM account_two_step`)
				tx.Exec(`DELETE FROM storage_metadata WHERE key = ?`, keyCheckKey)
			}
			if err := moves.relocate(tx, s); err != nil {
				return err
			}
			return s.mend(tx)
		})
	})
	if err != nil {
		return err
	}
	if _, err := household.Owner(store.Read(ctx)); errors.Is(err, db.ErrNoRows) {
		return backupfile.ErrDamaged
	}
	faults, err := store.Damage(ctx)
	if len(faults) > 0 {
		return fmt.Errorf("the restored store would be damaged, so nothing was changed: %s", faults[0])
	}
	return err
}

// countInPlace leaves out the Vault's rows, and all of View's, which would tell of Personal Spaces.
func (s schema) countInPlace(read db.Reader) (total int, err error) {
	for _, t := range s.sorted() {
		ofView := strings.HasPrefix(t.name, "view_") || t.name == "tags" || s.leadsTo("view_spaces", "true", t, "t") != ""
		if !t.kept || ofView || strings.HasPrefix(t.name, "waiting_") || strings.HasPrefix(t.name, "vault_") {
			continue
		}
		var count int
		hidden := cmp.Or(t.sealedIf, s.tiedToVault(t), "false")
		err = cmp.Or(err, read.Query(`SELECT count(*) FROM `+quoted(t.name)+` t WHERE NOT (`+hidden+`)`).Scan(&count))
		total += count
	}
	return total, err
}

// fill puts each row in its place, or parks it.
func (d *Draft) fill(tx *db.Tx, p *parking) error {
	for _, t := range p.schema.sorted() {
		if t.kept {
			tx.Exec(`DELETE FROM ` + quoted(t.name))
		}
	}
	placed, err := p.keepPlaced(tx)
	if err != nil {
		return err
	}
	for _, t := range p.schema.sorted() {
		if _, hangs := p.schema.hanger(t); hangs || !t.kept {
			continue
		}
		err := p.rows(t, "true", func(r *row) error {
			switch {
			case t.name == "collections" && r.text("collection_type") == "Series":
				return nil
			case t.name == "merged_work_keys" && placed[r.id("work_id")]:
				return p.apply(r)
			case t.name == "metadata_claims" && placed[r.id("entity_id")]:
				// A lock waits as well, in case the title returns as another cut.
				if p.schema.insert(tx, r); !r.flag("is_user_lock") {
					return tx.Err()
				}
			case t.name == "metadata_claims" && !r.id("origin_id").IsZero():
				return nil
			}
			return p.place(r)
		})
		if err != nil {
			return err
		}
	}
	return cmp.Or(p.parkSeries(), p.parkDates(tx))
}

// keepPlaced copies the families of placedWorks, and returns their Works. One whose claims were sealed for good is left to the scan.
func (p *parking) keepPlaced(tx *db.Tx) (map[db.ID]bool, error) {
	ids, err := db.Column[db.ID](p.read.Query(`SELECT id FROM works w WHERE id IN ` + placedWorks + ` AND EXISTS (SELECT 1 FROM metadata_claims WHERE entity_id = w.id)`))
	const kept = ` IN (SELECT unhex(value) FROM json_each(?2))`
	const keptEditions = ` IN (SELECT id FROM editions WHERE work_id` + kept + `)`
	for name, where := range map[string]string{
		works: `t.id` + kept, "editions": `t.work_id` + kept, "media_asset_coverage": `t.work_id` + kept, files: `t.edition_id` + keptEditions,
		"library_directories": `t.id IN (SELECT directory_id FROM media_assets WHERE edition_id` + keptEditions + `)`,
	} {
		err = cmp.Or(err, p.rows(p.schema[name], where, func(r *row) error {
			p.schema.insert(tx, r)
			return tx.Err()
		}, db.IDs(ids)))
	}
	placed := map[db.ID]bool{}
	for _, id := range ids {
		placed[id] = true
	}
	return placed, err
}
