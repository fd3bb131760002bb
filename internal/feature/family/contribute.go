package family

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// ContributionPreview is what would happen, were a contribution accepted.
type ContributionPreview struct {
	MovingCount int           `json:"moving_count" doc:"Items that Alcove keeps, which would leave your space."`
	CopiedCount int           `json:"copied_count" doc:"Items with a file in a linked folder, which would stay in your space too."`
	SizeBytes   int64         `json:"size_bytes"`
	LeftOut     []ItemLeftOut `json:"left_out" doc:"What cannot be sent."`
}

// ItemLeftOut is an item that does not reach the Shared Library.
type ItemLeftOut struct {
	FileName string `json:"file_name,omitempty" doc:"Only its contributor is told."`
	Reason   string `json:"reason"`
}

type offer struct {
	item           db.ID
	name, snapshot string
}

// snapshotOf differs once any file has been changed, added or lost, and not when one is only moved.
func snapshotOf(files []view.StoredFile) string {
	marks := make([]string, len(files))
	for i, f := range files {
		marks[i] = fmt.Sprintf("%s:%d:%d:%x", f.Role, f.Size, f.ModifiedNS, f.Sample)
	}
	slices.Sort(marks)
	return strings.Join(marks, " ")
}

func consider(read db.Reader, viewer *access.Viewer, ids []db.ID) (p ContributionPreview, offers []offer, err error) {
	own, err := view.SpaceOf(read, viewer, view.Mine)
	policy, failure := view.PolicyOf(read, viewer.Profile.ID)
	if err = cmp.Or(err, failure); err != nil {
		return p, nil, err
	} else if !policy.SendToSharedLibrary {
		return p, nil, problem.Forbidden("An administrator has not let this profile send to the Shared Library.")
	}
	p.LeftOut = []ItemLeftOut{}
	for _, id := range slices.Compact(slices.SortedFunc(slices.Values(ids), db.ID.Compare)) {
		var name, reason string
		var state view.State
		var sent bool
		if err := read.Query(`SELECT i.primary_file_name, i.state, `+view.BeingContributed+` FROM local_items i WHERE i.id = ? AND +i.space_id = ?`, id, own.ID).
			Scan(&name, &state, &sent); err != nil {
			return p, nil, err
		}
		files, err := view.StoredFiles(read, id)
		switch {
		case err != nil:
			return p, nil, err
		case state == view.Trashed:
			reason = "It is in the Trash."
		case state == view.Hidden:
			reason = "It is hidden."
		case sent:
			reason = "It has been sent already."
		case slices.ContainsFunc(files, func(f view.StoredFile) bool { return !f.Managed() }):
			p.CopiedCount++
		default:
			p.MovingCount++
		}
		if reason != "" {
			p.LeftOut = append(p.LeftOut, ItemLeftOut{name, reason})
			continue
		}
		for i, f := range files {
			if i == 0 || f.Role != files[0].Role {
				p.SizeBytes += f.Size
			}
		}
		offers = append(offers, offer{id, name, snapshotOf(files)})
	}
	return p, offers, nil
}

// ItemsToContribute are in the caller's own space.
type ItemsToContribute struct {
	ItemIDs []db.ID `json:"item_ids" minItems:"1" maxItems:"2000"`
}

func previewContribution(ctx context.Context, call *access.Call, in *struct{ Body ItemsToContribute }) (ContributionPreview, error) {
	p, _, err := consider(call.Read(ctx), call.Viewer, in.Body.ItemIDs)
	return p, err
}

// NewContribution offers items. Those that its preview leaves out are left out.
type NewContribution struct {
	ItemsToContribute
	Note           string `json:"note,omitempty" maxLength:"1000"`
	Folder         string `json:"folder,omitempty" maxLength:"60" doc:"A folder of the Shared Library, made if need be. Without it, each item is filed under its day."`
	IdempotencyKey string `json:"idempotency_key" minLength:"1" maxLength:"100" doc:"Sending the same one again returns the first contribution."`
}

func submit(ctx context.Context, call *access.Call, in *struct{ Body NewContribution }) (Contribution, error) {
	id := db.NewID()
	folder, err := folderName(in.Body.Folder)
	if err != nil {
		return Contribution{}, err
	}
	err = call.Write(ctx, func(tx *db.Tx) error {
		if repeated, err := tx.Query(`SELECT id FROM view_shared_contributions WHERE contributor_profile_id = ? AND idempotency_key = ?`,
			call.Profile.ID, in.Body.IdempotencyKey).Find(&id); repeated || err != nil {
			return err
		}
		p, offers, err := consider(tx, call.Viewer, in.Body.ItemIDs)
		if err != nil {
			return err
		} else if len(offers) == 0 {
			return problem.Conflict("Nothing can be sent. %s: %s", p.LeftOut[0].FileName, p.LeftOut[0].Reason)
		}
		tx.Exec(`INSERT INTO view_shared_contributions VALUES (?, ?, ?, 'pending', ?, ?, 0, ?, ?)`,
			id, call.HouseholdID(), call.Profile.ID, folder, strings.TrimSpace(in.Body.Note), in.Body.IdempotencyKey, tx.Now)
		for _, o := range offers {
			tx.Exec(`INSERT INTO view_shared_contribution_items VALUES (?, ?, ?, ?, ?)`, db.NewID(), id, o.item, o.name, o.snapshot)
		}
		return record(tx, id, "submitted", call.Profile.ID, "")
	})
	if err != nil {
		return Contribution{}, err
	}
	return find(call.Read(ctx), call.Viewer, id)
}

// record adds an event, which makes a new revision.
func record(tx *db.Tx, contribution db.ID, event string, actor db.ID, note string) error {
	tx.Exec(`INSERT INTO view_shared_contribution_events VALUES (?, ?, ?, ?, ?, ?)`, db.NewID(), contribution, event, actor, strings.TrimSpace(note), tx.Now)
	tx.Exec(`UPDATE view_shared_contributions SET revision = revision + 1, state = iif(?2 IN ('submitted', 'finished'), state, ?2) WHERE id = ?1`, contribution, event)
	var own, shared db.ID
	err := tx.Query(`SELECT contributor_profile_id, household_id FROM main.view_shared_contributions WHERE id = ?`, contribution).Scan(&own, &shared)
	view.Announce(tx, own)
	view.Announce(tx, shared)
	return err
}

func cancel(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		switch c, err := find(tx, call.Viewer, in.ID); {
		case err != nil:
			return err
		case !c.Mine:
			return problem.Forbidden("Only %s may take it back.", c.Contributor)
		case c.State != pending:
			return problem.Conflict("It has been %s already.", c.State)
		}
		return record(tx, in.ID, "cancelled", call.Profile.ID, "")
	})
}
