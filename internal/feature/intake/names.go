package intake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/photo"
)

// sameShotWithin allows for one file being dated by the clock on the spot, and the other in UTC.
const sameShotWithin = 15 * time.Hour

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// groupOf returns the files that would be one item with name, were they all in one folder.
func groupOf(name string, others []string) []photo.Member {
	for _, item := range photo.Group(append(others, name)) {
		if slices.ContainsFunc(item.Files, func(m photo.Member) bool { return m.Name == name }) {
			return item.Files
		}
	}
	return nil
}

// mayJoin tells the parts of one shot from strangers of one name, as two cameras' are.
func (e *entry) mayJoin(other entry) bool {
	switch {
	case strings.EqualFold(e.name, other.name), e.isDocument(), other.isDocument():
		return false
	case e.contentID != "" && other.contentID != "":
		return e.contentID == other.contentID
	case !e.taken.IsZero() && !other.taken.IsZero():
		return e.taken.Sub(other.taken).Abs() <= sameShotWithin && e.folder == other.folder
	}
	return e.folder == other.folder
}

// besidePartner returns the path at which a file is one item with a part that came before it, or "" if none did.
func (in *Intake) besidePartner(ctx context.Context, e *entry) (string, error) {
	read := in.Store.Read(ctx)
	earlier, err := entries(read, `owner_profile_id = ? AND group_key = ? AND coalesce(outcome, state) IN ('filed', 'duplicate') AND id <> ?`, e.owner, groupKey(e.name), e.id)
	latest := map[string]entry{}
	for _, other := range earlier {
		if e.mayJoin(other) {
			latest[other.name] = other
		}
	}
	top := filepath.Join(in.Root.Path, filepath.FromSlash(e.within(filedFolder)))
	for _, member := range groupOf(e.name, slices.Collect(maps.Keys(latest))) {
		partner, found := latest[member.Name]
		if !found {
			continue
		}
		// It is sought by its contents, since Tidy may have renamed it.
		twins, err := view.Twins(read, e.owner, partner.size, partner.sample)
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(twins, func(t view.Twin) bool { return t.Folder == top && !t.Missing }); i >= 0 {
			now, stem := path.Join(e.within(filedFolder), twins[i].Path), stemOf(partner.name)+"."
			if len(e.name) > len(stem) && strings.EqualFold(e.name[:len(stem)], stem) {
				return stemOf(now) + "." + e.name[len(stem):], nil
			}
			return now + path.Ext(e.name), nil
		}
	}
	return "", err
}

// freeName numbers a path until nothing has it, in any letter case. With ownStem, nothing has its stem either, so no stranger is paired with it.
func (in *Intake) freeName(wanted string, ownStem bool) (string, error) {
	key := func(name string) string {
		if name = strings.ToLower(norm.NFC.String(name)); ownStem {
			return stemOf(name)
		}
		return name
	}
	taken := map[string]bool{}
	err := in.Root.Permit().Inspect(func(root fs.FS) error {
		listed, err := fs.ReadDir(root, path.Dir(wanted))
		for _, file := range listed {
			taken[key(file.Name())] = true
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	free := wanted
	for n := 2; taken[key(path.Base(free))]; n++ {
		free = fmt.Sprintf("%s (%d)%s", stemOf(wanted), n, path.Ext(wanted))
	}
	return free, err
}
