package vault

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/stashbox"
)

// sameLength is how many seconds apart a file and a record of one video may be.
const sameLength = 10

type matchedBy string

const (
	byFingerprint matchedBy = "fingerprint"
	byCode        matchedBy = "product_code"
	byTitle       matchedBy = "title"
	byPerson      matchedBy = "identify"
)

// inquiry is asking a library's server about one video.
type inquiry struct {
	*Vault
	viewer *access.Viewer
	server VaultServer
	client stashbox.Client
	// printing is the client for fingerprints, which stops as soon as their permission is taken away.
	printing stashbox.Client

	work     catalog.Entry
	own      metadata.Values
	file     db.ID
	fileName string
	size     int64
	seconds  float64
}

var errNoServer = problem.Conflict("This library is not looked up. Choose a server for it in the Vault's settings.")

func (v *Vault) inquire(ctx context.Context, viewer *access.Viewer, id db.ID) (*inquiry, error) {
	read, q := viewer.Read(ctx), &inquiry{Vault: v, viewer: viewer}
	err := read.Query(`
		SELECT a.id, a.file_name, a.file_size_bytes, a.duration_sec FROM editions e CROSS JOIN media_assets a ON a.edition_id = e.id
		WHERE e.work_id = ? AND +a.missing_since IS NULL ORDER BY e.is_extra, e.sort_order, e.id, a.part_order`, id).Scan(&q.file, &q.fileName, &q.size, &q.seconds)
	if err != nil {
		return nil, err
	}
	if q.work, _, err = catalog.Get(read, id); err != nil {
		return nil, err
	}
	servers, err := v.servers(read, `id = (SELECT server_id FROM vault_library_lookups WHERE library_id = ?)`, q.work.LibraryID)
	if len(servers) == 0 {
		return nil, cmp.Or(err, errNoServer)
	}
	q.server = servers[0]
	var failures [3]error
	q.own, failures[0] = metadata.Own(read, id, true)
	q.client.Line, failures[1] = v.open(q.server, func(ctx context.Context) (bool, error) { return q.permitted(ctx, false) })
	q.printing.Line, failures[2] = v.open(q.server, func(ctx context.Context) (bool, error) { return q.permitted(ctx, true) })
	return q, cmp.Or(failures[:]...)
}

// permitted asks afresh, since an administrator may have changed their mind while a file was read.
func (q *inquiry) permitted(ctx context.Context, fingerprints bool) (bool, error) {
	return q.Store.Read(ctx).Query(`
		SELECT 1 FROM vault_library_lookups l JOIN vault_lookup_servers s ON s.id = l.server_id JOIN lookup_settings general ON general.enabled
		WHERE l.library_id = ? AND s.id = ? AND s.endpoint = ? AND (s.send_fingerprints OR NOT ?)`,
		q.work.LibraryID, q.server.ID, q.server.Endpoint, fingerprints).Exists()
}

// fingerprints returns those that the file has or, if it may be read for them, can be given.
func (q *inquiry) fingerprints(ctx context.Context, mayRead bool, algorithms ...stashbox.Algorithm) (prints []stashbox.Fingerprint, err error) {
	for _, algorithm := range algorithms {
		if on, err := q.permitted(ctx, true); !on {
			return nil, err
		}
		var hash string
		kept, err := q.Store.Read(ctx).Query(`SELECT hash FROM vault_file_fingerprints WHERE asset_id = ? AND algorithm = ? AND file_size_bytes = ?`,
			q.file, algorithm, q.size).Find(&hash)
		if !kept && mayRead && err == nil {
			hash, err = q.compute(ctx, algorithm)
		}
		if err != nil {
			return nil, err
		}
		if hash != "" {
			prints = append(prints, stashbox.Fingerprint{Algorithm: algorithm, Hash: hash})
		}
	}
	return prints, nil
}

// compute gives nothing for a file that cannot be read now, or without ffmpeg: its name may yet find it.
func (q *inquiry) compute(ctx context.Context, algorithm stashbox.Algorithm) (string, error) {
	handle, err := q.viewer.File(ctx, q.file)
	if err != nil {
		return "", err
	}
	file, info, err := handle.Open()
	if err != nil {
		return "", ctx.Err()
	}
	defer file.Close()
	hash, err := stashbox.Compute(ctx, algorithm, file, info.Size(), q.seconds)
	if err != nil || hash == "" {
		return "", ctx.Err()
	}
	return hash, q.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`INSERT OR REPLACE INTO vault_file_fingerprints SELECT id, ?, ?, ? FROM media_assets WHERE id = ?`, algorithm, hash, info.Size(), q.file)
		return nil
	})
}

// byFingerprints returns the scenes that have the very file, or else those that look the same and are as long.
func (q *inquiry) byFingerprints(ctx context.Context, mayRead bool, algorithms ...stashbox.Algorithm) ([]stashbox.Scene, error) {
	prints, err := q.fingerprints(ctx, mayRead, algorithms...)
	if len(prints) == 0 {
		return nil, err
	}
	scenes, err := q.printing.ByFingerprints(ctx, prints)
	var exact, alike []stashbox.Scene
	for _, scene := range scenes {
		// The PHASH comes last.
		switch i := slices.IndexFunc(prints, func(ours stashbox.Fingerprint) bool { return slices.ContainsFunc(scene.Fingerprints, ours.Matches) }); {
		case i < 0:
		case prints[i].Algorithm != stashbox.PHash:
			exact = append(exact, scene)
		case !q.differsInLength(scene):
			alike = append(alike, scene)
		}
	}
	if len(exact) > 0 {
		return exact, err
	}
	return alike, err
}

func (q *inquiry) differsInLength(scene stashbox.Scene) bool {
	return q.seconds > 0 && scene.Seconds > 0 && max(q.seconds-scene.Seconds, scene.Seconds-q.seconds) > sameLength
}

var productCode = regexp.MustCompile(`(?:^|[^[:alnum:]])([[:alpha:]]{2,6}-\d{3,5})(?:$|[^[:alnum:]])`)

// code returns the product code in the file's name, such as ABC-123, or nothing.
func (q *inquiry) code() string {
	if found := productCode.FindStringSubmatch(strings.TrimSuffix(q.fileName, path.Ext(q.fileName))); found != nil {
		return strings.ToUpper(found[1])
	}
	return ""
}

func compact(text string) string { return strings.ReplaceAll(fold.Text(text), " ", "") }

// agreesByTitle needs more than the title, which unrelated videos often share: the length, the studio or a performer.
func (q *inquiry) agreesByTitle(scene stashbox.Scene) bool {
	if compact(scene.Title) != compact(q.own.One(metadata.Title)) || q.differsInLength(scene) {
		return false
	}
	named := func(s sort, theirs stashbox.Name) bool {
		return slices.ContainsFunc(q.own.All(s.fields(q.work.Type)[0]), func(ours string) bool { return fold.Key(ours) == fold.Key(theirs.Name) })
	}
	return (q.seconds > 0 && scene.Seconds > 0) || named(studios, scene.Studio) ||
		slices.ContainsFunc(scene.Performers, func(theirs stashbox.Name) bool { return named(performers, theirs) })
}

// find returns the scenes from the surest way that finds any. Only one alone is a match.
func (q *inquiry) find(ctx context.Context) (scenes []stashbox.Scene, how matchedBy, err error) {
	// The first reads two blocks of the file, and often spares the others, which read all of it.
	for _, algorithms := range [][]stashbox.Algorithm{{stashbox.OSHash}, {stashbox.MD5, stashbox.PHash}} {
		if scenes, err = q.byFingerprints(ctx, true, algorithms...); len(scenes) > 0 || err != nil {
			return scenes, byFingerprint, err
		}
	}
	if code := q.code(); code != "" {
		scenes, err = q.client.Search(ctx, code)
		if scenes = slices.DeleteFunc(scenes, func(s stashbox.Scene) bool { return compact(s.Code) != compact(code) }); len(scenes) > 0 || err != nil {
			return scenes, byCode, err
		}
	}
	if title := provider.Text(q.own.One(metadata.Title)); compact(title) != "" {
		scenes, err = q.client.Search(ctx, title)
	}
	return slices.DeleteFunc(scenes, func(s stashbox.Scene) bool { return !q.agreesByTitle(s) }), byTitle, err
}
