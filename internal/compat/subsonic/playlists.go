package subsonic

import (
	"cmp"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/feature/playlists"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

type playlist struct {
	named
	Comment   string  `json:"comment,omitempty" xml:"comment,attr,omitempty"`
	Owner     string  `json:"owner" xml:"owner,attr"`
	Public    bool    `json:"public" xml:"public,attr"`
	ReadOnly  bool    `json:"readonly" xml:"readonly,attr"`
	SongCount int     `json:"songCount" xml:"songCount,attr"`
	Duration  int     `json:"duration" xml:"duration,attr"`
	Created   string  `json:"created" xml:"created,attr"`
	Changed   string  `json:"changed" xml:"changed,attr"`
	CoverArt  string  `json:"coverArt,omitempty" xml:"coverArt,attr,omitempty"`
	Entries   []child `json:"entry,omitzero" xml:"entry"`
}

// playlistOf gives an M3U file an owner that is no user's name, so that apps do not offer to edit it.
func (r *request) playlistOf(p playlists.Playlist) playlist {
	owner := "The library"
	if p.Own {
		owner = r.AppPassword.User
	}
	return playlist{
		named: named{p.ID.String(), p.Title}, Comment: p.Comment, Owner: owner, Public: !p.Own, ReadOnly: !p.Own,
		SongCount: p.WorkCount, Duration: wholeSeconds(p.DurationSeconds),
		Created: timeText(p.CreatedAt), Changed: timeText(p.ChangedAt), CoverArt: idText(cmp.Or(p.ArtworkIDs...)),
	}
}

func (*server) getPlaylists(r *request) (*answer, error) {
	if r.onlyOwn("username"); r.check() != nil {
		return nil, r.check()
	}
	all, err := playlists.List(r.read, db.ID{})
	return answering("playlists", struct {
		All []playlist `json:"playlist" xml:"playlist"`
	}{each(all, r.playlistOf)}, err)
}

func (*server) getPlaylist(r *request) (*answer, error) { return r.wholePlaylist(r.id("id")) }

func (r *request) wholePlaylist(id db.ID) (*answer, error) {
	shelf, err := r.shelf()
	if err != nil {
		return nil, err
	}
	found, err := music.One(playlists.List(r.read, id))
	ids, idsErr := playlists.Songs(r.read, id)
	songs, songsErr := shelf.Songs(ids...)
	p := r.playlistOf(found)
	p.Entries = each(songs, songOf)
	return answering("playlist", p, cmp.Or(err, idsErr, songsErr))
}

// createPlaylist replaces the songs of one that exists, if it is given a playlistId.
func (*server) createPlaylist(r *request) (*answer, error) {
	var saved playlists.PlaylistDetail
	var err error
	switch songs := r.ids("songId"); {
	case r.text("playlistId") != "":
		saved, err = playlists.Change(r.ctx, r.Call, r.id("playlistId"), playlists.PlaylistChange{Title: r.newName(), WorkIDs: &songs})
	case r.text("name") == "":
		err = fail(missingParameter, "Give a name, or the playlistId of one to replace.")
	default:
		saved, err = playlists.Create(r.ctx, r.Call, playlists.NewPlaylist{Title: r.text("name"), WorkIDs: songs})
	}
	if err != nil {
		return nil, err
	}
	return r.wholePlaylist(saved.ID)
}

// newName is nil for an empty one, which some apps send to leave it as it is.
func (r *request) newName() *string {
	if r.text("name") == "" {
		return nil
	}
	return r.optional("name")
}

func (*server) updatePlaylist(r *request) (*answer, error) {
	id := r.id("playlistId")
	change := playlists.PlaylistChange{
		Title: r.newName(), Comment: r.optional("comment"), Add: r.ids("songIdToAdd"),
		RemoveAt: each(r.list("songIndexToRemove"), func(text string) int { return int(r.parseNumber("songIndexToRemove", text)) }),
	}
	// Tempo sends public=true with every song that it adds, and shows no error.
	if r.flag("public", false) && len(change.Add)+len(change.RemoveAt) == 0 {
		r.note(problem.Forbidden("A playlist in Alcove is yours alone, and cannot be made public. Nothing was changed."))
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	_, err := playlists.Change(r.ctx, r.Call, id, change)
	return nil, err
}

func (*server) deletePlaylist(r *request) (*answer, error) {
	id := r.id("id")
	if err := r.check(); err != nil {
		return nil, err
	}
	return nil, playlists.Delete(r.ctx, r.Call, &access.ByID{ID: id})
}
