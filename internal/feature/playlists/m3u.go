package playlists

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format/sidecar"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const m3uType = "audio/x-mpegurl"

func importPlaylist(ctx context.Context, call *access.Call, in *struct {
	Title   string `query:"title" maxLength:"200" doc:"Used unless the file names the playlist itself."`
	RawBody []byte `contentType:"audio/x-mpegurl"`
}) (d PlaylistDetail, err error) {
	list, err := sidecar.M3U(in.RawBody)
	switch {
	case err != nil:
		return d, problem.Invalid("This cannot be read as an M3U playlist: %v.", err)
	case len(list.Entries) > maxSongs:
		return d, errTooLong
	}
	songs, unresolved, err := resolve(call.Read(ctx), list.Entries)
	if err != nil {
		return d, err
	}
	if len(songs) == 0 {
		return d, problem.Invalid("None of this file's %d entries names a song in your library, so no playlist was made.", len(list.Entries))
	}
	err = call.Write(ctx, func(tx *db.Tx) (err error) {
		d, err = create(tx, call.Profile.ID, cmp.Or(list.Name, in.Title, "Imported playlist"), songs, unresolved)
		return err
	})
	return d, err
}

func resolve(read db.Reader, entries []sidecar.Entry) (songs []db.ID, unresolved []string, err error) {
	finder, unresolved := catalog.TrackFinder{}, []string{}
	for _, entry := range entries {
		finder.Want(entry.Candidates(""))
	}
	if err := finder.Load(read); err != nil {
		return nil, nil, err
	}
	var files []db.ID
	var titles []string
	for _, entry := range entries {
		if found, ok := finder.Find(entry.Candidates(""), func(catalog.TrackFile) bool { return true }); ok {
			songs, files, titles = append(songs, found.Track), append(files, found.File), append(titles, entry.Title)
		} else {
			unresolved = append(unresolved, entry.Location)
		}
	}
	// Songs that are cut from one file are told apart by the entry's title.
	err = read.Query(`
		SELECT wanted.key, w.id, w.title FROM json_each(?) wanted
		CROSS JOIN media_asset_coverage c ON c.asset_id = unhex(wanted.value)
		CROSS JOIN works w ON w.id = c.work_id`, db.IDs(files)).Each(func(row db.Row) error {
		var i int
		var song db.ID
		var title string
		err := row.Scan(&i, &song, &title)
		if titles[i] == title || strings.HasSuffix(titles[i], " - "+title) {
			songs[i] = song
		}
		return err
	})
	return songs, unresolved, err
}

// exportPlaylist gives paths from the library's folder, so the file plays from there and shows nothing of the server.
func exportPlaylist(ctx context.Context, call *access.Call, in *access.ByID) error {
	read := call.Read(ctx)
	playlist, err := detail(read, in.ID)
	if err != nil {
		return err
	}
	oneLine := strings.NewReplacer("\n", " ", "\r", " ").Replace
	list := fmt.Appendf(nil, "#EXTM3U\n#PLAYLIST:%s\n", oneLine(playlist.Title))
	err = read.Query(`
		SELECT w.title, w.creators, w.duration_sec, d.path, a.file_name
		FROM collection_items i
		CROSS JOIN works w ON w.id = i.work_id
		CROSS JOIN main.media_assets a ON a.id = coalesce(
			(SELECT f.id FROM editions e CROSS JOIN media_assets f ON f.edition_id = e.id WHERE e.work_id = w.id ORDER BY e.sort_order LIMIT 1),
			(SELECT asset_id FROM media_asset_coverage WHERE work_id = w.id))
		CROSS JOIN main.library_directories d ON d.id = a.directory_id
		WHERE i.collection_id = ? ORDER BY i.sort_order`, in.ID).Each(func(row db.Row) error {
		var title, directory, name string
		var artists []string
		var seconds float64
		err := row.Scan(&title, db.JSON(&artists), &seconds, &directory, &name)
		if len(artists) > 0 {
			title = strings.Join(artists, ", ") + " - " + title
		}
		location := oneLine(path.Join(directory, name))
		if strings.HasPrefix(location, "#") {
			location = "./" + location
		}
		list = fmt.Appendf(list, "#EXTINF:%.0f,%s\n%s\n", seconds, oneLine(title), location)
		return err
	})
	if err == nil {
		httpx.Attach(call.Response, playlist.Title+".m3u8", m3uType, list)
	}
	return err
}
