package playlists

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	maxSongs   = 20_000
	maxTitle   = 200
	maxComment = 2000
)

var errTooLong = problem.Invalid("A playlist may hold %d songs.", maxSongs)

// NewPlaylist is a playlist to be made.
type NewPlaylist struct {
	Title   string  `json:"title" maxLength:"200"`
	WorkIDs []db.ID `json:"work_ids,omitempty" doc:"Songs, or albums for all of theirs."`
}

// PlaylistChange makes the changes that it names, in this order.
type PlaylistChange struct {
	Title   *string       `json:"title,omitempty" maxLength:"200"`
	Comment *string       `json:"comment,omitempty" maxLength:"2000"`
	WorkIDs *[]db.ID      `json:"work_ids,omitempty" doc:"All its songs, in order. Any that is out of your sight for now keeps its place."`
	Remove  *PlaylistItem `json:"remove,omitempty"`
	Move    *PlaylistMove `json:"move,omitempty"`
	// These are for a protocol that names a song by its place alone, and adds in the same step.
	RemoveAt []int   `json:"-"`
	Add      []db.ID `json:"-"`
}

// PlaylistItem names a song together with its place, so a list that has since changed is not edited blindly.
type PlaylistItem struct {
	WorkID db.ID `json:"work_id"`
	Place  int   `json:"place" minimum:"0" doc:"Counted from 0. If another song is there, the answer is 409."`
}

// PlaylistMove gives a song another place.
type PlaylistMove struct {
	PlaylistItem
	To int `json:"to" minimum:"0"`
}

func (i PlaylistItem) takeFrom(songs []db.ID) ([]db.ID, error) {
	if i.Place >= len(songs) || songs[i.Place] != i.WorkID {
		return nil, problem.Conflict("This playlist has been changed elsewhere. Look at it again, and then make your change.")
	}
	return slices.Delete(songs, i.Place, i.Place+1), nil
}

// apply returns the songs that should take the place of the visible ones.
func (c PlaylistChange) apply(read db.Reader, slots []slot) (songs []db.ID, err error) {
	songs = songsIn(slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return !s.visible }))
	if c.WorkIDs != nil {
		songs, err = songsOf(read, *c.WorkIDs)
	}
	if c.Remove != nil && err == nil {
		songs, err = c.Remove.takeFrom(songs)
	}
	if c.Move != nil && err == nil {
		songs, err = c.Move.takeFrom(songs)
		songs = slices.Insert(songs, min(c.Move.To, len(songs)), c.Move.WorkID)
	}
	for _, place := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(c.RemoveAt)))) {
		if place < 0 || place >= len(songs) {
			return nil, cmp.Or(err, problem.Invalid("This playlist has no song at place %d. Nothing was changed.", place))
		}
		songs = slices.Delete(songs, place, place+1)
	}
	return songs, err
}

// PlaylistAddition is what to put at a playlist's end.
type PlaylistAddition struct {
	WorkIDs []db.ID `json:"work_ids" minItems:"1" doc:"Songs, or albums for all of theirs."`
}

func createPlaylist(ctx context.Context, call *access.Call, in *struct{ Body NewPlaylist }) (PlaylistDetail, error) {
	return Create(ctx, call, in.Body)
}

// Create makes a playlist that is the caller's alone.
func Create(ctx context.Context, call *access.Call, wanted NewPlaylist) (d PlaylistDetail, err error) {
	err = call.Write(ctx, func(tx *db.Tx) error {
		songs, err := songsOf(tx, wanted.WorkIDs)
		if err == nil {
			d, err = create(tx, call.Profile.ID, wanted.Title, songs, []string{})
		}
		return err
	})
	return d, err
}

func create(tx *db.Tx, owner db.ID, title string, songs []db.ID, unresolved []string) (PlaylistDetail, error) {
	id, err := save(tx, db.ID{}, title, songs)
	if err != nil {
		return PlaylistDetail{}, err
	}
	tx.Exec(`INSERT INTO profile_playlists VALUES (?, ?, '', ?)`, id, owner, db.JSON(unresolved))
	return detail(tx, id)
}

func save(tx *db.Tx, id db.ID, title string, songs []db.ID) (db.ID, error) {
	switch title = strings.Join(strings.Fields(title), " "); {
	case title == "":
		return id, problem.Invalid("A playlist needs a name.")
	case utf8.RuneCountInString(title) > maxTitle:
		return id, problem.Invalid("A playlist's name may have %d characters.", maxTitle)
	case len(songs) > maxSongs:
		return id, errTooLong
	}
	return catalog.SavePlaylist(tx, id, title, songs), nil
}

// songsOf puts each album's songs in its place.
func songsOf(read db.Reader, works []db.ID) (songs []db.ID, err error) {
	if len(works) > maxSongs {
		return nil, errTooLong
	}
	covered := map[int]bool{}
	err = read.Query(`
		SELECT wanted.key, song.id FROM json_each(?) wanted
		CROSS JOIN works song ON song.id = unhex(wanted.value) OR song.parent_id = unhex(wanted.value)
		WHERE +song.work_type = 'track' ORDER BY wanted.key, song.ordinal_sort, song.sort_title`, db.IDs(works)).Each(func(row db.Row) error {
		var index int
		var song db.ID
		err := row.Scan(&index, &song)
		if songs, covered[index] = append(songs, song), true; len(songs) > maxSongs {
			return errTooLong
		}
		return err
	})
	for i := 0; err == nil && i < len(works); i++ {
		if !covered[i] {
			err = problem.Invalid("Item %d is not a song or an album in your library. Nothing was changed.", i+1)
		}
	}
	return songs, err
}

// slot is one place in a playlist, whether or not its owner can see the song just now.
type slot struct {
	song    db.ID
	visible bool
}

// Change edits one of the caller's own.
func Change(ctx context.Context, call *access.Call, id db.ID, change PlaylistChange) (d PlaylistDetail, err error) {
	if change.Comment != nil && utf8.RuneCountInString(*change.Comment) > maxComment {
		return d, problem.Invalid("A playlist's comment may have %d characters.", maxComment)
	}
	err = call.Write(ctx, func(tx *db.Tx) error {
		title, err := ownTitle(tx, id)
		if err != nil {
			return err
		}
		slots, err := db.Collect(tx.Query(`
			SELECT i.work_id, EXISTS (SELECT 1 FROM works WHERE id = i.work_id) FROM main.collection_items i
			WHERE i.collection_id = ? ORDER BY i.sort_order`, id), func(s *slot) []any { return []any{&s.song, &s.visible} })
		if err != nil {
			return err
		}
		wanted, err := change.apply(tx, slots)
		added, failure := songsOf(tx, change.Add)
		if err = cmp.Or(err, failure); err != nil {
			return err
		}
		if _, err := save(tx, id, *cmp.Or(change.Title, &title), append(aroundHidden(slots, wanted), added...)); err != nil {
			return err
		}
		tx.Exec(`UPDATE profile_playlists SET comment = coalesce(?, comment) WHERE collection_id = ?`, change.Comment, id)
		d, err = detail(tx, id)
		return err
	})
	return d, err
}

// aroundHidden puts wanted in the visible slots, and leaves the others as they are.
func aroundHidden(slots []slot, wanted []db.ID) (songs []db.ID) {
	for _, s := range slots {
		if !s.visible {
			songs = append(songs, s.song)
		} else if len(wanted) > 0 {
			songs, wanted = append(songs, wanted[0]), wanted[1:]
		}
	}
	return append(songs, wanted...)
}

func ownTitle(read db.Reader, id db.ID) (title string, err error) {
	var own bool
	err = read.Query(`
		SELECT title, id IN (SELECT collection_id FROM profile_playlists) FROM collections WHERE id = ? AND collection_type = 'Playlist'`, id).
		Scan(&title, &own)
	if err == nil && !own {
		err = problem.Conflict("This playlist is an M3U file in the library's folders, which Alcove does not change. Make a copy of your own.")
	}
	return title, err
}

func songsIn(slots []slot) (songs []db.ID) {
	for _, s := range slots {
		songs = append(songs, s.song)
	}
	return songs
}

func changePlaylist(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body PlaylistChange
}) (PlaylistDetail, error) {
	return Change(ctx, call, in.ID, in.Body)
}

func addPlaylistItems(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body PlaylistAddition
}) (PlaylistDetail, error) {
	return Change(ctx, call, in.ID, PlaylistChange{Add: in.Body.WorkIDs})
}

// Delete forgets one of the caller's own.
func Delete(ctx context.Context, call *access.Call, in *access.ByID) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		_, err := ownTitle(tx, in.ID)
		if err == nil {
			catalog.DeletePlaylist(tx, in.ID)
		}
		return err
	})
}
