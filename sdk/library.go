package sdk

import "time"

// Work is a title, or a part of one: a show holds seasons, a season episodes, and an album tracks.
type Work struct {
	ID string `json:"id"`
	// Type is movie, show, season, episode, video, album, track, audiobook, book or comic.
	Type  string `json:"type"`
	Title string `json:"title"`
	// Creators are its authors, artists or directors.
	Creators []string `json:"creators,omitempty"`
	Year     int      `json:"year,omitempty"`
	// Position is the track, episode or season number, or the place in its Series.
	Position *float64 `json:"position,omitempty"`
	// Parent is the album, season or show directly above it, and Show is an episode's show.
	Parent          *WorkRef  `json:"parent,omitempty"`
	Show            *WorkRef  `json:"show,omitempty"`
	Series          string    `json:"series,omitempty"`
	LibraryID       string    `json:"library_id"`
	DurationSeconds float64   `json:"duration_seconds,omitempty"`
	AddedAt         time.Time `json:"added_at"`
}

// WorkRef names a Work above another.
type WorkRef struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Position *float64 `json:"position,omitempty"`
}

// WorkDetail is all that a plugin is told of one Work.
type WorkDetail struct {
	Work
	// Fields holds what is known of it, by names such as description, genre, language and narrator.
	Fields map[string][]string `json:"fields"`
	// Identifiers holds its ids in outside catalogues, by names such as isbn and imdb_id.
	Identifiers map[string]string `json:"identifiers"`
	// Files are in playing order. A show, a season and an album have none of their own.
	Files []File `json:"files"`
}

// File is a media file. A plugin never learns its name or where it is.
type File struct {
	ID string `json:"id"`
	// Container is its format, such as mkv or epub.
	Container       string  `json:"container"`
	SizeBytes       int64   `json:"size_bytes"`
	DurationSeconds float64 `json:"duration_seconds,omitempty"`
	Pages           int     `json:"pages,omitempty"`
	Width           int     `json:"width,omitempty"`
	Height          int     `json:"height,omitempty"`
}

// WorkRequest asks for one Work.
type WorkRequest struct {
	ID string `json:"id"`
}

// MaxWorksInPage is the longest page of Works.
const MaxWorksInPage = 200

// WorkQuery picks and orders Works. Its zero value lists the top-level ones by title.
type WorkQuery struct {
	Types []string `json:"types,omitempty"`
	// ParentID lists a Work's children or, if Types names episodes alone, all of a show's.
	ParentID string `json:"parent_id,omitempty"`
	// Sort is title, added or year; the last two are newest first. Without it, children are in their own order.
	Sort string `json:"sort,omitempty"`
	// WithArtwork leaves out those whose cover Alcove generated, which the hero never shows.
	WithArtwork bool `json:"with_artwork,omitempty"`
	// Limit is 100, when zero.
	Limit int `json:"limit,omitempty"`
	// Cursor is the NextCursor of the page before.
	Cursor string `json:"cursor,omitempty"`
}

// WorkPage is one page of a list.
type WorkPage struct {
	Items []Work `json:"items"`
	// NextCursor is empty on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
}

// GetWork returns one Work. Like ListWorks, it needs MediaRead. One that is absent, or that the plugin may not see, fails with ItemUnreadable.
func (h *Host) GetWork(id string) (WorkDetail, error) {
	return ask[WorkDetail](h, "media.get", WorkRequest{id})
}

// ListWorks returns a page of the Works that the plugin may see.
func (h *Host) ListWorks(q WorkQuery) (WorkPage, error) { return ask[WorkPage](h, "media.list", q) }
