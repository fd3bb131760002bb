package movein

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/cfi"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// These are the major version in thousands, and the minor. The first began to record its version.
const oldestAudiobookshelf, newestAudiobookshelf = 2_014, 2_036

func audiobookshelf() reader {
	return reader{
		server: "Audiobookshelf", telltales: []string{"mediaProgresses"}, versions: "2.14 to 2.36", read: readAudiobookshelf,
		age: func(read db.Reader, tables []string) (int, error) {
			if !slices.Contains(tables, "migrationsMeta") {
				return -1, nil
			}
			var version string
			if err := read.Query(`SELECT value FROM migrationsMeta WHERE key = 'version'`).Scan(&version); err != nil {
				return 0, err
			}
			var major, minor int
			_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
			return outside(major*1000+minor, oldestAudiobookshelf, newestAudiobookshelf), err
		},
	}
}

type shelfFile struct {
	Duration float64
	Exclude  bool
	Metadata struct {
		Path, RelPath string
		Size          int64
	}
}

// shelfProgress is a row of mediaProgresses. One row serves a book's audio and its ebook.
type shelfProgress struct {
	title item
	audio []shelfFile
	ebook *shelfFile
	// folderDepth is how many names lie between the library and the title's files.
	folderDepth int
	heard       place
	location    string
	shareRead   float64
}

func readAudiobookshelf(read db.Reader) ([]*user, error) {
	users, byID, err := readUsers(read.Query(`SELECT id, username FROM users ORDER BY username`))
	if err != nil {
		return nil, err
	}
	return users, read.Query(`
		SELECT p.userId, p.currentTime, p.isFinished, ` + instant("p.updatedAt") + `, p.ebookLocation, p.ebookProgress,
			iif(b.id IS NULL, 'track', 'audiobook'), coalesce(b.title, e.title), show.title, b.asin, b.isbn,
			(SELECT json_group_array(a.name) FROM bookAuthors ba JOIN authors a ON a.id = ba.authorId WHERE ba.bookId = b.id),
			coalesce(b.audioFiles, '[' || e.audioFile || ']'), b.ebookFile, iif(i.isFile, NULL, i.relPath)
		FROM mediaProgresses p
		LEFT JOIN books b ON p.mediaItemType = 'book' AND b.id = p.mediaItemId
		LEFT JOIN podcastEpisodes e ON p.mediaItemType = 'podcastEpisode' AND e.id = p.mediaItemId
		LEFT JOIN podcasts show ON show.id = e.podcastId
		LEFT JOIN libraryItems i ON i.mediaId = coalesce(b.id, show.id)
		WHERE coalesce(b.id, e.id) IS NOT NULL ORDER BY p.updatedAt, p.id`).Each(func(row db.Row) error {
		var p shelfProgress
		var owner, asin, isbn, folder string
		err := row.Scan(&owner, &p.heard.seconds, &p.heard.finished, &p.heard.at, &p.location, &p.shareRead,
			&p.title.kind, &p.title.title, &p.title.album, &asin, &isbn, db.JSON(&p.title.creators), db.JSON(&p.audio), db.JSON(&p.ebook), &folder)
		if err != nil || byID[owner] == nil {
			return err
		}
		p.title.setID(format.ASIN, asin)
		p.title.setID(format.ISBN, isbn)
		p.folderDepth = len(names(folder))
		p.audio = slices.DeleteFunc(p.audio, func(f shelfFile) bool { return f.Exclude })
		byID[owner].entries = append(byID[owner].entries, slices.Concat(p.listening(), p.reading())...)
		return nil
	})
}

func (p *shelfProgress) in(file shelfFile) *item {
	i := p.title
	i.path, i.size = file.Metadata.Path, file.Metadata.Size
	if p.folderDepth > 0 {
		i.depth = p.folderDepth + len(names(file.Metadata.RelPath))
	}
	return &i
}

func (p *shelfProgress) listening() []entry {
	if len(p.audio) == 0 || (p.heard.seconds <= 0 && !p.heard.finished) {
		return nil
	}
	var i *item
	var length float64
	for _, file := range p.audio {
		if i == nil || length <= p.heard.seconds {
			i = p.in(file)
			i.fileStart, i.fileSeconds = length, file.Duration
		}
		length += file.Duration
	}
	i.seconds = length
	return []entry{{item: i, place: &p.heard}}
}

func (p *shelfProgress) reading() []entry {
	at := &place{percent: 100 * p.shareRead, finished: p.heard.finished && len(p.audio) == 0, at: p.heard.at}
	if _, err := cfi.Parse(p.location); err == nil {
		at.cfi = p.location
	} else if page, err := strconv.Atoi(p.location); err == nil {
		at.page = max(page, 0)
	}
	if p.ebook == nil || (at.percent <= 0 && at.cfi == "" && at.page == 0 && !at.finished) {
		return nil
	}
	i := p.in(*p.ebook)
	i.kind = catalog.Book
	return []entry{{item: i, place: at}}
}
