package shelf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Contents is what there is to play or read.
type Contents struct {
	Editions []Edition `json:"editions" doc:"Versions, formats and extras. The first plays unless another is chosen."`
	Files    []File    `json:"files" doc:"In playing order. The files of one edition play one after another."`
	Chapters []Chapter `json:"chapters" doc:"Across all the files of the first edition."`
}

// Edition is one version, format or extra of a title.
type Edition struct {
	ID       db.ID     `json:"id"`
	Title    *string   `json:"title"`
	IsExtra  bool      `json:"is_extra"`
	Chapters []Chapter `json:"chapters" doc:"Across all its files."`
}

// File is one media file of a title.
type File struct {
	ID               db.ID               `json:"id"`
	Name             string              `json:"name"`
	EditionID        db.ID               `json:"edition_id"`
	Container        string              `json:"container" doc:"Its format, whatever its name says." example:"mkv"`
	MIMEType         string              `json:"mime_type"`
	SizeBytes        int64               `json:"size_bytes"`
	DurationSeconds  *float64            `json:"duration_seconds"`
	StartSeconds     float64             `json:"start_seconds" doc:"Where it starts within its edition."`
	WorkStartSeconds *float64            `json:"work_start_seconds" doc:"Where this title starts, in a file that holds several."`
	WorkEndSeconds   *float64            `json:"work_end_seconds" doc:"Where it ends, unless that is the end of the file."`
	Pages            *int                `json:"pages"`
	Width            *int                `json:"width"`
	Height           *int                `json:"height"`
	Streams          []format.Stream     `json:"streams"`
	ReplayGain       *format.ReplayGain  `json:"replay_gain,omitempty"`
	TextTracks       []catalog.TextTrack `json:"text_tracks" doc:"Subtitles and lyrics."`
	Offline          bool                `json:"offline" doc:"Its drive is away."`
	WaitingForTool   *string             `json:"waiting_for_tool" doc:"The missing program without which only its name is known."`

	partTitle string
}

// Chapter is a named point in a title.
type Chapter struct {
	Title        string  `json:"title"`
	StartSeconds float64 `json:"start_seconds"`
	FileID       db.ID   `json:"file_id"`
	Index        int     `json:"index" doc:"Within that file, counted from 0."`
	Renamed      bool    `json:"renamed"`
}

// File returns the file with that id, or the first if id is nil.
func (c Contents) File(id *db.ID) (File, error) {
	for _, file := range c.Files {
		if id == nil || file.ID == *id {
			return file, nil
		}
	}
	return File{}, problem.Invalid("That file is not one of this title's.")
}

// ContentsOf returns a Work's editions, files and chapters.
func ContentsOf(read db.Reader, work db.ID) (Contents, error) {
	c := Contents{Editions: []Edition{}, Files: []File{}, Chapters: []Chapter{}}
	var elapsed float64
	err := read.Query(`
		SELECT e.id, e.title, e.is_extra, a.id, a.file_name, a.container, a.file_size_bytes, a.duration_sec,
			c.start_seconds, c.end_seconds, a.page_count, a.width_px, a.height_px, a.streams, a.replay_gain,
			f.offline_since IS NOT NULL, h.tool_id, a.part_title
		FROM work_owned_assets o
		CROSS JOIN main.editions e ON e.id = o.edition_id
		CROSS JOIN main.media_assets a ON a.id = o.asset_id
		CROSS JOIN main.library_directories d ON d.id = a.directory_id
		CROSS JOIN main.library_folders f ON f.id = d.folder_id
		LEFT JOIN main.media_asset_coverage c ON c.asset_id = a.id AND c.work_id = ?1
		LEFT JOIN main.media_inspection_holds h ON h.asset_id = a.id
		WHERE o.work_id = ?1
		ORDER BY e.is_extra, e.sort_order, e.title, e.id, a.part_order, d.path, a.file_name`, work).Each(func(row db.Row) error {
		e := Edition{Chapters: []Chapter{}}
		f := File{Streams: []format.Stream{}, TextTracks: []catalog.TextTrack{}}
		err := row.Scan(&e.ID, &e.Title, &e.IsExtra, &f.ID, &f.Name, &f.Container, &f.SizeBytes, &f.DurationSeconds,
			&f.WorkStartSeconds, &f.WorkEndSeconds, &f.Pages, &f.Width, &f.Height, db.JSON(&f.Streams), db.JSON(&f.ReplayGain),
			&f.Offline, &f.WaitingForTool, &f.partTitle)
		if len(c.Editions) == 0 || c.Editions[len(c.Editions)-1].ID != e.ID {
			c.Editions, elapsed = append(c.Editions, e), 0
		}
		f.Name = strings.ToValidUTF8(f.Name, "\uFFFD")
		f.EditionID, f.MIMEType, f.StartSeconds = e.ID, mediafile.MIMETypeOfFile(f.Container, f.Name), elapsed
		if f.DurationSeconds != nil {
			elapsed += *f.DurationSeconds
		}
		c.Files = append(c.Files, f)
		return err
	})
	if err != nil || len(c.Files) == 0 {
		return c, err
	}
	files, ids := map[db.ID]*File{}, make([]db.ID, len(c.Files))
	for i := range c.Files {
		files[c.Files[i].ID], ids[i] = &c.Files[i], c.Files[i].ID
	}
	if err := addTextTracks(read, files, ids); err != nil {
		return c, err
	}
	return c, c.addChapters(read, ids)
}

func addTextTracks(read db.Reader, files map[db.ID]*File, ids []db.ID) error {
	return read.Query(`
		SELECT asset_id, id, kind, language, title, forced, hearing_impaired, nullif(provider, 'file'), EXISTS (
			SELECT 1 FROM main.text_track_rejections r
			WHERE (r.asset_id, r.kind, r.provider, r.source_id) = (t.asset_id, t.kind, t.provider, t.source_id))
		FROM text_tracks t
		WHERE asset_id IN (SELECT unhex(value) FROM json_each(?)) ORDER BY asset_id, provider <> 'file', source_id`, db.IDs(ids)).
		Each(func(row db.Row) error {
			var file db.ID
			var t catalog.TextTrack
			if err := row.Scan(&file, &t.ID, &t.Kind, &t.Language, &t.Title, &t.Forced, &t.HearingImpaired, &t.Provider, &t.Rejected); err != nil {
				return err
			}
			files[file].TextTracks = append(files[file].TextTracks, t)
			return nil
		})
}

// addChapters lays the marks of each edition's files on one timeline. In an
// audiobook, a part that has none is a chapter itself.
func (c *Contents) addChapters(read db.Reader, ids []db.ID) error {
	marks := map[db.ID][]Chapter{}
	err := read.Query(`
		SELECT a.id, coalesce(m.chapter_index, 0), coalesce(o.title, m.title), m.start_ms / 1000.0, o.title IS NOT NULL, m.asset_id IS NOT NULL
		FROM json_each(?) wanted CROSS JOIN media_assets a ON a.id = unhex(wanted.value)
		LEFT JOIN main.media_asset_chapters m ON m.asset_id = a.id
		LEFT JOIN main.audiobook_chapter_title_overrides o ON o.asset_id = a.id AND o.chapter_index = coalesce(m.chapter_index, 0)
		ORDER BY wanted.key, m.chapter_index`, db.IDs(ids)).Each(func(row db.Row) error {
		var mark Chapter
		var marked bool
		err := row.Scan(&mark.FileID, &mark.Index, &mark.Title, &mark.StartSeconds, &mark.Renamed, &marked)
		if !marked {
			part := c.partTitle(mark.FileID)
			if part == "" {
				return err
			}
			mark.Title = cmp.Or(mark.Title, part)
		}
		marks[mark.FileID] = append(marks[mark.FileID], mark)
		return err
	})
	for i := range c.Editions {
		edition := &c.Editions[i]
		for _, file := range c.Files {
			if file.EditionID != edition.ID {
				continue
			}
			for _, mark := range marks[file.ID] {
				mark.Title = cmp.Or(mark.Title, "Chapter "+strconv.Itoa(len(edition.Chapters)+1))
				mark.StartSeconds += file.StartSeconds
				edition.Chapters = append(edition.Chapters, mark)
			}
		}
	}
	if !c.Editions[0].IsExtra {
		c.Chapters = c.Editions[0].Chapters
	}
	return err
}

// partTitle is empty for a file that is a whole edition.
func (c *Contents) partTitle(id db.ID) string {
	file, _ := c.File(&id) // it is one of ours
	if !slices.ContainsFunc(c.Files, func(other File) bool { return other.EditionID == file.EditionID && other.ID != id }) {
		return ""
	}
	return file.partTitle
}
