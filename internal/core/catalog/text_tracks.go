package catalog

import (
	"slices"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// The kinds of TextTrack.
const (
	Subtitles = "subtitles"
	Lyrics    = "lyrics"
)

// TextTrack is subtitles or lyrics for one file.
type TextTrack struct {
	ID              db.ID  `json:"id"`
	Kind            string `json:"kind" enum:"subtitles,lyrics"`
	Language        string `json:"language,omitempty"`
	Title           string `json:"title,omitempty"`
	Forced          bool   `json:"forced"`
	HearingImpaired bool   `json:"hearing_impaired"`
	Rejected        bool   `json:"rejected" doc:"Someone has marked it as wrong, so it is shown only when asked for."`
	Provider        string `json:"provider,omitempty" doc:"Where it was found, if it is not a file of your own."`
	// FileName is beside the media file; it is empty for lyrics in its tags.
	FileName string `json:"-"`
}

func addTextTracks(tx *db.Tx, f *File) {
	for _, track := range f.TextTracks {
		tx.Exec(`
			INSERT INTO text_tracks (id, asset_id, kind, source_id, language, title, forced, hearing_impaired)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
			ON CONFLICT (asset_id, provider, source_id) DO UPDATE SET language = ?5, title = ?6, forced = ?7, hearing_impaired = ?8`,
			db.NewID(), f.ID, track.Kind, track.FileName, db.OrNull(track.Language), db.OrNull(track.Title),
			track.Forced, track.HearingImpaired)
	}
}

// dropGoneTextTracks leaves the others as they are, so that they keep their ids.
func dropGoneTextTracks(tx *db.Tx, f *File) error {
	names, err := db.Column[string](tx.Query(`SELECT source_id FROM text_tracks WHERE asset_id = ? AND provider = 'file'`, f.ID))
	for _, name := range names {
		if !slices.ContainsFunc(f.TextTracks, func(track TextTrack) bool { return track.FileName == name }) {
			tx.Exec(`DELETE FROM text_tracks WHERE asset_id = ? AND provider = 'file' AND source_id = ?`, f.ID, name)
		}
	}
	return err
}

// AddFoundText stores subtitles or lyrics that track's Provider has under that id.
func AddFoundText(tx *db.Tx, file db.ID, track TextTrack, id string, contents []byte) {
	tx.Exec(`
		INSERT OR REPLACE INTO text_tracks (id, asset_id, kind, provider, source_id, language, title, forced, hearing_impaired)
		VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)`,
		track.ID, file, track.Kind, track.Provider, id, db.OrNull(track.Language), db.OrNull(track.Title), track.HearingImpaired)
	tx.Exec(`INSERT INTO text_track_contents VALUES (?, ?)`, track.ID, contents)
}
