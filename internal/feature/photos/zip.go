package photos

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/zipstream"
)

const (
	ticketLife        = 10 * time.Minute
	ticketsPerProfile = 8
)

// tickets remembers lists of items that are too long for an address. A ticket grants nothing: its items are looked up again.
type tickets struct {
	mu        sync.Mutex
	byProfile map[db.ID][]ticket
}

type ticket struct {
	name  string
	items []db.ID
	ends  time.Time
}

func (t *tickets) issue(profile db.ID, items []db.ID) string {
	digest := sha256.Sum256(fmt.Append(nil, items))
	issued := ticket{hex.EncodeToString(digest[:12]), items, time.Now().Add(ticketLife)}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byProfile == nil {
		t.byProfile = map[db.ID][]ticket{}
	}
	maps.DeleteFunc(t.byProfile, func(_ db.ID, held []ticket) bool { return time.Now().After(held[0].ends) })
	held := slices.Insert(t.byProfile[profile], 0, issued)
	t.byProfile[profile] = held[:min(len(held), ticketsPerProfile)]
	return issued.name
}

func (t *tickets) items(profile db.ID, name string) []db.ID {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, held := range t.byProfile[profile] {
		if held.name == name && time.Now().Before(held.ends) {
			return held.items
		}
	}
	return nil
}

// ViewZip is a zip that is ready to be fetched.
type ViewZip struct {
	Ticket    string `json:"ticket" doc:"Good for ten minutes, for this profile alone."`
	FileCount int    `json:"file_count"`
	SizeBytes int64  `json:"size_bytes" doc:"Of its files together."`
}

func (p *Photos) prepareZip(ctx context.Context, call *access.Call, in *struct {
	Body struct {
		ItemIDs []db.ID `json:"item_ids" minItems:"1" maxItems:"20000"`
	}
}) (prepared ViewZip, err error) {
	entries, _, err := planZip(call.Read(ctx), in.Body.ItemIDs)
	if err != nil {
		return prepared, err
	}
	for _, entry := range entries {
		prepared.SizeBytes += entry.file.Size
	}
	prepared.Ticket, prepared.FileCount = p.zips.issue(call.Profile.ID, in.Body.ItemIDs), len(entries)
	return prepared, nil
}

func (p *Photos) sendZip(ctx context.Context, call *access.Call, in *struct {
	ItemIDs []db.ID `query:"item_ids" maxItems:"100" doc:"For more, get a ticket."`
	Ticket  string  `query:"ticket"`
}) error {
	ids := in.ItemIDs
	if in.Ticket != "" {
		ids = p.zips.items(call.Profile.ID, in.Ticket)
	}
	entries, name, err := planZip(call.Read(ctx), ids)
	if err != nil {
		return err
	}
	zipstream.Send(call.Response, name, func(archive zipstream.Archive) error {
		for _, entry := range entries {
			handle, err := call.LocalFile(ctx, entry.file.ID)
			if err == nil {
				err = archive.AddFile(ctx, entry.name, handle.Open)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return nil
}

type zipEntry struct {
	name string
	file view.StoredFile
}

// planZip names one copy of each item's files, and checks that they are there, since a reply that has begun can report nothing.
func planZip(read db.Reader, ids []db.ID) (entries []zipEntry, name string, err error) {
	ids = slices.Compact(slices.SortedFunc(slices.Values(ids), db.ID.Compare))
	items, err := view.Items(read, ids)
	if err != nil || len(items) == 0 || len(items) < len(ids) {
		return nil, "", cmp.Or(err, problem.ErrNotFound)
	}
	slices.SortStableFunc(items, func(a, b view.ViewItem) int { return a.CapturedAt.Compare(b.CapturedAt) })
	names := zipstream.Names{}
	for _, item := range items {
		files, err := view.StoredFiles(read, item.ID)
		if err != nil {
			return nil, "", err
		}
		sets := view.SetsOf(files)
		slices.SortStableFunc(sets, func(a, b view.FileSet) int { return len(b) - len(a) }) // one copy may have lost its Live video
		whole := slices.IndexFunc(sets, reachable)
		if whole < 0 {
			return nil, "", problem.Conflict("%s cannot be reached. Its drive may be offline, or it has changed since the last scan.", item.FileName)
		}
		entries = append(entries, entriesOf(sets[whole], names)...)
	}
	days := []string{items[0].CapturedAt.Format(time.DateOnly), items[len(items)-1].CapturedAt.Format(time.DateOnly)}
	return entries, "Photos " + strings.Join(slices.Compact(days), " to "), nil
}

func reachable(set view.FileSet) bool {
	return !slices.ContainsFunc(set, func(f view.StoredFile) bool {
		_, err := f.Stat()
		return err != nil
	})
}

// entriesOf has an item's files share a stem that no other item has, so that whatever reads them pairs them again.
func entriesOf(set view.FileSet, names zipstream.Names) (entries []zipEntry) {
	stem := names.GiveParts(view.StemOf(set[0].Name), "")
	for _, f := range set {
		ending, named := set.Ending(f)
		if !named { // an export's sidecar, with its name cut short
			ending = path.Ext(set[0].Name) + path.Ext(f.Name)
		}
		entries = append(entries, zipEntry{names.GiveParts(stem, ending), f})
	}
	return entries
}
