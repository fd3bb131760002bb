package segments

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/tools"
	"github.com/alcove-library/alcove/sdk"
)

const mostNeighbours = 8

// video is a file to be searched, as it was when it was listed.
type video struct {
	id, work, season db.ID
	workType         string
	seconds, order   float64
	contents         int64
}

// videos selects them from the files a, their editions e and their Works w.
const videos = `
	SELECT a.id, w.id, iif(w.work_type = 'episode', w.parent_id, NULL), w.work_type, a.duration_sec, w.ordinal_sort, a.sample_hash
	FROM works w CROSS JOIN editions e ON e.work_id = w.id AND NOT e.is_extra CROSS JOIN media_assets a ON a.edition_id = e.id
	WHERE w.work_type IN ` + videoTypes + ` AND w.ready_at IS NOT NULL AND +a.missing_since IS NULL AND a.duration_sec > 0`

func (v *video) fields() []any {
	return []any{&v.id, &v.work, &v.season, &v.workType, &v.seconds, &v.order, &v.contents}
}

func (v video) forPlugin() sdk.VideoFile {
	return sdk.VideoFile{ID: v.id.String(), WorkID: v.work.String(), Type: v.workType, DurationSeconds: v.seconds, Order: v.order}
}

// seasonSize counts the episodes of the season whose id is the expression.
func seasonSize(season string) string {
	return `(SELECT count(*) FROM works sibling WHERE sibling.parent_id = ` + season + ` AND +sibling.ready_at IS NOT NULL)`
}

// revisionOf changes with whatever may change a plugin's answers.
func revisionOf(p *plugin.Plugin) string {
	settings, _ := json.Marshal(p.Settled()) // they were read from JSON
	return fmt.Sprintf("%s %.8x", p.Version, sha256.Sum256(settings))
}

// dueFor lists the files that a plugin has yet to be asked about, the newest season first. A limit of -1 is none.
func dueFor(read db.Reader, p *plugin.Plugin, inVault bool, limit int) ([]video, error) {
	libraries, err := p.Libraries(read)
	if err != nil {
		return nil, err
	}
	return db.Collect(read.Query(videos+`
		AND +w.library_id IN (SELECT unhex(value) FROM json_each(?1)) AND (+w.library_id IN (SELECT library_id FROM vault_libraries)) = ?2
		AND NOT EXISTS (
			SELECT 1 FROM segment_searches s WHERE s.asset_id = a.id AND s.plugin_id = ?3 AND s.revision = ?4 AND NOT (s.lacked_ffmpeg AND ?5)
				AND (s.season_size IS NULL OR s.season_size >= `+seasonSize("w.parent_id")+`))
		AND NOT EXISTS (
			SELECT 1 FROM library_directories d CROSS JOIN library_folders f ON f.id = d.folder_id WHERE d.id = a.directory_id AND f.offline_since IS NOT NULL)
		ORDER BY coalesce(w.parent_id, w.id) DESC, w.ordinal_sort, a.id LIMIT ?6`,
		db.IDs(libraries), inVault, p.ID, revisionOf(p), tools.FFmpeg.Installed(), limit), (*video).fields)
}

// requestFor also counts the season, first, so that an episode which arrives meanwhile counts as growth.
func requestFor(read db.Reader, v video) (request sdk.SegmentRequest, episodes int, err error) {
	if request.File = v.forPlugin(); v.season.IsZero() {
		return request, 0, nil
	}
	if err := read.Query(`SELECT `+seasonSize("?"), v.season).Scan(&episodes); err != nil {
		return request, 0, err
	}
	others, err := db.Collect(read.Query(videos+` AND w.parent_id = ? AND w.id <> ? ORDER BY w.id, e.sort_order, a.part_order`, v.season, v.work), (*video).fields)
	others = slices.CompactFunc(others, func(a, b video) bool { return a.work == b.work })
	slices.SortStableFunc(others, func(a, b video) int {
		return cmp.Or(cmp.Compare(math.Abs(a.order-v.order), math.Abs(b.order-v.order)), cmp.Compare(a.order, b.order))
	})
	for _, other := range others[:min(len(others), mostNeighbours)] {
		request.Neighbours = append(request.Neighbours, other.forPlugin())
	}
	return request, episodes, err
}
