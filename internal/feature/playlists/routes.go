// Package playlists is songs in an order of someone's choosing: each person's
// own lists, and the M3U files of the library's folders, which everyone sees.
package playlists

import "github.com/alcove-library/alcove/internal/core/access"

// AddRoutes adds the routes for playlists.
func AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/playlists", "list-playlists", "List the playlists"), listPlaylists)
	access.Route(r, op("POST /api/v1/playlists", "create-playlist", "Make a playlist").Creating(), createPlaylist)
	access.Route(r, op("POST /api/v1/playlist-imports", "import-playlist", "Make a playlist from an M3U file").Creating(), importPlaylist)
	access.Route(r, op("GET /api/v1/playlists/{id}", "get-playlist", "Get a playlist"), getPlaylist)
	access.Route(r, op("PATCH /api/v1/playlists/{id}", "change-playlist", "Rename your playlist, or change its songs"), changePlaylist)
	access.Action(r, op("DELETE /api/v1/playlists/{id}", "delete-playlist", "Delete your playlist"), Delete)
	access.Route(r, op("GET /api/v1/playlists/{id}/items", "list-playlist-items", "List a playlist's songs"), listPlaylistItems)
	access.Route(r, op("POST /api/v1/playlists/{id}/items", "add-playlist-items", "Add songs or albums to your playlist"), addPlaylistItems)
	access.Stream(r, op("GET /stream/playlists/{id}", "export-playlist", "Get a playlist as an M3U file"), m3uType, exportPlaylist)
}
