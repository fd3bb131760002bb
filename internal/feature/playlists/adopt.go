package playlists

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// Adopt stores a playlist from another server under id, or as a new one if that is zero, and reports whether anything
// was different. Its name and comment are cut to fit. One with too many songs is refused with a problem.
func Adopt(tx *db.Tx, owner, id db.ID, title, comment string, songs []db.ID, unresolved []string) (_ db.ID, changed bool, err error) {
	title = cmp.Or(strings.TrimSpace(cut(strings.Join(strings.Fields(title), " "), maxTitle)), "Playlist")
	comment, unresolved = cut(comment, maxComment), append([]string{}, unresolved...)
	if !id.IsZero() {
		was, err := detail(tx, id)
		had, failure := Songs(tx, id)
		same := was.Title == title && was.Comment == comment && slices.Equal(was.Unresolved, unresolved) && slices.Equal(had, songs)
		if err = cmp.Or(err, failure); err != nil || same {
			return id, false, err
		}
	}
	if id, err = save(tx, id, title, songs); err != nil {
		return id, false, err
	}
	tx.Exec(`INSERT INTO profile_playlists VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET comment = ?3, unresolved = ?4`,
		id, owner, comment, db.JSON(unresolved))
	return id, true, nil
}

func cut(text string, length int) string {
	characters := []rune(text)
	return string(characters[:min(len(characters), length)])
}
