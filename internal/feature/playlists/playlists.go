package playlists

import (
	"cmp"
	"context"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Playlist is tracks in an order of someone's choosing.
type Playlist struct {
	ID              db.ID     `json:"id"`
	Title           string    `json:"title"`
	Own             bool      `json:"own" doc:"Yours to change. The others are M3U files in the library's folders."`
	WorkCount       int       `json:"work_count"`
	ArtworkIDs      []db.ID   `json:"artwork_ids" doc:"The first four covers in it."`
	Comment         string    `json:"comment"`
	DurationSeconds float64   `json:"duration_seconds"`
	CreatedAt       time.Time `json:"created_at"`
	ChangedAt       time.Time `json:"changed_at" doc:"Of an M3U file, when the newest of its songs arrived."`
}

// List returns the playlist with that id, or all of them if it is zero.
func List(read db.Reader, id db.ID) ([]Playlist, error) {
	const coversShown = 4
	all := []Playlist{}
	seen := map[db.ID]bool{}
	err := read.Query(`
		SELECT c.id, c.title, own.profile_id IS NOT NULL, own.comment, c.created_at, c.updated_at,
			coalesce(w.artwork_id, album.artwork_id), w.duration_sec, w.created_at
		FROM collections c
		LEFT JOIN profile_playlists own ON own.collection_id = c.id
		LEFT JOIN collection_items i ON i.collection_id = c.id
		LEFT JOIN main.works w ON w.id = i.work_id
		LEFT JOIN main.works album ON album.id = w.parent_id
		WHERE c.collection_type = 'Playlist' AND (?1 IS NULL OR c.id = ?1)
		ORDER BY c.sort_title, c.id, i.sort_order`, id).Each(func(row db.Row) error {
		p := Playlist{ArtworkIDs: []db.ID{}}
		var cover db.ID
		var seconds float64
		var arrived time.Time
		err := row.Scan(&p.ID, &p.Title, &p.Own, &p.Comment, &p.CreatedAt, &p.ChangedAt, &cover, &seconds, &arrived)
		if !p.Own { // its own date moves when a hidden song joins it
			p.ChangedAt = p.CreatedAt
		}
		if len(all) == 0 || all[len(all)-1].ID != p.ID {
			all = append(all, p)
			clear(seen)
		}
		if cover.IsZero() { // the playlist is empty
			return err
		}
		last := &all[len(all)-1]
		if last.DurationSeconds += seconds; !p.Own && arrived.After(last.ChangedAt) {
			last.ChangedAt = arrived
		}
		if last.WorkCount++; !seen[cover] && len(last.ArtworkIDs) < coversShown {
			last.ArtworkIDs, seen[cover] = append(last.ArtworkIDs, cover), true
		}
		return err
	})
	return all, err
}

func listPlaylists(ctx context.Context, call *access.Call, in *struct{ httpx.Paging }) (httpx.Page[Playlist], error) {
	all, err := List(call.Read(ctx), db.ID{})
	if err != nil {
		return httpx.Page[Playlist]{}, err
	}
	return httpx.PageOf(in.Paging, all, func(p Playlist) string { return p.ID.String() })
}

// PlaylistDetail is all that a playlist's page shows besides its tracks.
type PlaylistDetail struct {
	Playlist
	Unresolved []string `json:"unresolved" doc:"The entries of its file that match no track, as written. Of a file in the folders, only administrators are told."`
}

func getPlaylist(ctx context.Context, call *access.Call, in *access.ByID) (PlaylistDetail, error) {
	return detail(call.Read(ctx), in.ID)
}

func detail(read db.Reader, id db.ID) (d PlaylistDetail, err error) {
	found, err := List(read, id)
	if err != nil || len(found) == 0 || id.IsZero() {
		return d, cmp.Or(err, problem.ErrNotFound)
	}
	d.Playlist = found[0]
	d.Unresolved, err = db.Column[string](read.Query(`
		SELECT entry.value FROM (
			SELECT unresolved FROM playlist_files WHERE collection_id = ?1
			UNION ALL SELECT unresolved FROM profile_playlists WHERE collection_id = ?1) p
		CROSS JOIN json_each(p.unresolved) entry WHERE entry.type = 'text' ORDER BY entry.key`, id))
	return d, err
}

// Songs lists the visible tracks of a playlist, in order.
func Songs(read db.Reader, id db.ID) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`SELECT work_id FROM collection_items WHERE collection_id = ? ORDER BY sort_order`, id))
}

// listPlaylistItems counts places among the visible tracks, so that a cursor
// does not tell where hidden ones lie. A track may come more than once.
func listPlaylistItems(ctx context.Context, call *access.Call, in *struct {
	ID db.ID `path:"id"`
	httpx.Paging
}) (page httpx.Page[shelf.Work], err error) {
	type item struct {
		place int
		work  db.ID
	}
	var after int
	if _, err := in.After(&after); err != nil {
		return page, err
	}
	read := call.Read(ctx)
	if err := read.Query(`SELECT id FROM collections WHERE id = ? AND collection_type = 'Playlist'`, in.ID).Scan(&in.ID); err != nil {
		return page, err
	}
	items, err := db.Collect(read.Query(`
		SELECT * FROM (SELECT row_number() OVER (ORDER BY sort_order) AS place, work_id FROM collection_items WHERE collection_id = ?)
		WHERE place > ? ORDER BY place LIMIT CAST(? AS INTEGER)`, in.ID, after, in.Limit+1),
		func(i *item) []any { return []any{&i.place, &i.work} })
	if err != nil {
		return page, err
	}
	chosen := httpx.NewPage(in.Paging, items, func(i item) any { return i.place })
	ids := make([]db.ID, len(chosen.Items))
	for i, item := range chosen.Items {
		ids[i] = item.work
	}
	page.NextCursor = chosen.NextCursor
	page.Items, err = shelf.Works(read, ids)
	return page, err
}
