package movein_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/movein"
	"github.com/alcove-library/alcove/internal/format"
)

func writeAudiobook(a *apptest.Alcove, title string, parts int) {
	for part := 1; part <= parts; part++ {
		tags := format.Facts{Album: title, Title: fmt.Sprint("Part ", part), Credits: apptest.By(format.Artist, "Ann Reed"), Position: new(float64(part))}
		a.Write(fmt.Sprintf("Audiobooks/Ann Reed/%s/%d.mp3", title, part), apptest.MP3(tags))
	}
}

func TestPlacesArriveFromAudiobookshelf(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	writeAudiobook(a, "Weir", 3)
	writeAudiobook(a, "Marsh", 2)
	writeAudiobook(a, "Ford", 1)
	a.Write("Books/Ann Reed/Weir/Weir.epub", apptest.Novel("Ann Reed", "Weir"))
	a.Write("Books/other edition.epub", apptest.Novel("Ann Reed", "Marsh"))
	a.Write("Music/Field Notes/Owls.mp3", apptest.MP3(apptest.Song("Herons", "Field Notes", 1, "Owls")))
	a.Scan()
	kit := a.Member("Kit")
	file := func(folder, name string, seconds int, exclude bool) string {
		return fmt.Sprintf(`{"index":1,"ino":"7","metadata":{"filename":%q,"path":"/shelf/%s/%[1]s","relPath":%[1]q,"size":1},"duration":%[3]d,"exclude":%[4]t}`,
			name, folder, seconds, exclude)
	}
	const weir, cfi = "Ann Reed/Weir", "epubcfi(/6/4!/4/2/1:3)"
	d := invent(t, "audiobookshelf", `
		INSERT INTO users VALUES ('k', 'Kit');
		INSERT INTO authors VALUES ('r', 'Ann Reed');
		INSERT INTO books (id, title, audioFiles, ebookFile) VALUES
			('w', 'Weir', '[`+file(weir, "advert.mp3", 60, true)+`,`+file(weir, "2.mp3", 10, false)+`,`+file(weir, "1.mp3", 10, false)+`,`+file(weir, "3.mp3", 10, false)+`]',
				'`+file(weir, "Weir.epub", 0, false)+`'),
			('m', 'Marsh', '[`+file("Marsh", "Marsh.m4b", 200, false)+`]', '`+file("Marsh", "Marsh.epub", 0, false)+`'),
			('f', 'Ford', '[`+file("Ann Reed/Ford", "1.mp3", 10, false)+`]', NULL),
			('g', 'Gone', '[`+file("Gone", "1.mp3", 10, false)+`]', NULL);
		INSERT INTO bookAuthors SELECT id, id, 'r' FROM books;
		INSERT INTO podcasts VALUES ('p', 'Field Notes');
		INSERT INTO podcastEpisodes VALUES ('e', 'p', 'Owls', '`+file("Field Notes", "Owls.mp3", 10, false)+`');
		INSERT INTO libraryItems VALUES ('w', 'w', 'Ann Reed/Weir', 0), ('m', 'm', 'Marsh', 0), ('f', 'f', 'Ann Reed/Ford', 0), ('g', 'g', 'Gone', 0), ('p', 'p', 'Field Notes', 0);
		INSERT INTO mediaProgresses VALUES
			('w', 'k', 'w', 'book', 13, 0, '`+cfi+`', 0.4, '2024-03-01 10:00:00.000 +00:00'),
			('m', 'k', 'm', 'book', 50, 0, '`+cfi+`', 0.7, '2024-03-02 10:00:00.000 +00:00'),
			('f', 'k', 'f', 'book', 0, 1, NULL, 0, '2024-03-03 10:00:00.000 +00:00'),
			('g', 'k', 'g', 'book', 5, 0, NULL, NULL, '2024-03-04 10:00:00.000 +00:00'),
			('e', 'k', 'e', 'podcastEpisode', 4, 0, NULL, NULL, '2024-03-05 10:00:00.000 +00:00');`)

	report := moveIn(t, a, d.path, movein.Options{})[0]
	apptest.Equal(t, "the report", []any{report.Added, unmatched(report)}, []any{movein.Counts{Places: 6}, []string{"not_found: Ann Reed – Gone"}})
	apptest.Equal(t, "places", places(a, kit), []string{
		"album Field Notes 0% 2024-03-05",
		"audiobook Ford 100% finished 2024-03-03",
		"audiobook Marsh 25% 5s 2024-03-02", // another recording keeps the share
		"audiobook Weir 10% 3s 2024-03-01",  // its files are in another order there
		"book Marsh 70% 2024-03-02",
		"book Weir 40% " + cfi + " 2024-03-01",
		"track Owls 40% 4s 2024-03-05",
	})
	apptest.Equal(t, "events", a.Strings(`SELECT event_type FROM application_events WHERE event_type LIKE 'playback%'`), []string{})

	kit.Report(kit.Find("audiobook", "Ford").ID, apptest.Body{"finished": false})
	kit.Report(kit.Find("audiobook", "Marsh").ID, apptest.Body{"position_seconds": 2})
	d.exec(`UPDATE mediaProgresses SET currentTime = 27, updatedAt = '2024-04-01 10:00:00.000 +00:00' WHERE id IN ('w', 'm')`)
	report = moveIn(t, a, d.path, movein.Options{})[0]
	apptest.Equal(t, "kept", report.Kept, 1)
	apptest.Equal(t, "places after both were used", places(a, kit)[1:3],
		[]string{"audiobook Marsh 10% 2s " + a.Strings(`SELECT substr(max(updated_at), 1, 10) FROM user_states`)[0], "audiobook Weir 90% 27s 2024-04-01"})
}

func TestPlacesArriveFromJellyfin(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	for _, path := range []string{
		"Movies/Weir (2001)/Weir (2001).mp4", "Movies/Marsh (2002) [imdbid-tt0000002].mp4", "Movies/Ford (2003).mp4", "Movies/Lock (2004).mp4", "Movies/Mill (2005).mp4",
		"TV/Tides/Season 1/Tides S01E01 - Ebb.mp4", "TV/Tides/Season 1/Tides S01E02 - Flow.mp4", "TV/Tides/Season 1/Tides S01E03 - Neap.mp4",
	} {
		a.Write(path, apptest.Film(format.Facts{}))
	}
	writeAudiobook(a, "Brook", 2)
	a.Scan()
	kit := a.Member("Kit")
	kit.Report(kit.Find("movie", "Mill").ID, apptest.Body{"position_seconds": 1, "age_seconds": 60})
	today := a.Strings(`SELECT substr(updated_at, 1, 10) FROM user_states`)[0]
	d := invent(t, "jellyfin", `
		INSERT INTO Users VALUES ('K', 'kit');
		INSERT INTO BaseItems (Id, Type, Name, ProductionYear, Path, SeriesId, ParentIndexNumber, IndexNumber) VALUES
			('W', 'Movies.Movie', 'Das Wehr', 2001, 'D:\Movies\Weir (2001)\Weir (2001).mp4', NULL, NULL, NULL),
			('M', 'Movies.Movie', 'Der Sumpf', 2002, '/data/m.mkv', NULL, NULL, NULL),
			('F', 'Movies.Movie', 'Ford', 2003, '/data/f.mkv', NULL, NULL, NULL),
			('L', 'Movies.Movie', 'Lock', 1950, '/data/l.mkv', NULL, NULL, NULL),
			('I', 'Movies.Movie', 'Mill', 2005, '/data/i.mkv', NULL, NULL, NULL),
			('X', 'Video', 'Trailer', NULL, '/data/trailer.mkv', NULL, NULL, NULL),
			('E1', 'TV.Episode', 'One', NULL, '/data/TV/Tides/Season 1/Tides S01E01 - Ebb.mp4', 'T', 1, 1),
			('E2', 'TV.Episode', 'Two', NULL, '/data/tides.102.mkv', 'T', 1, 2),
			('E3', 'TV.Episode', 'Three', NULL, '/data/tides.103.mkv', 'T', 1, 3),
			('T', 'TV.Series', 'Tides', 2010, '/data/TV/Tides', NULL, NULL, NULL),
			('B2', 'AudioBook', 'Brook', NULL, '/data/another rip/2.mp3', NULL, NULL, NULL),
			('B', 'AudioBook', 'Part 1', NULL, '/data/Audiobooks/Ann Reed/Brook/1.mp3', NULL, NULL, NULL);
		UPDATE BaseItems SET Type = 'MediaBrowser.Controller.Entities.' || Type, RunTimeTicks = 1e8, IsFolder = Id = 'T', ExtraType = iif(Id = 'X', 2, NULL),
			DateCreated = '2020-01-01 00:00:00', Artists = iif(Id = 'B2', 'Ann Reed', NULL);
		INSERT INTO BaseItems (Id, Type, Name) VALUES ('00000000-0000-0000-0000-000000000001', 'PLACEHOLDER', 'Detached');
		INSERT INTO BaseItemProviders VALUES ('M', 'Imdb', 'tt0000002');
		INSERT INTO UserData VALUES
			('W', 'K', 'w', 1, 30000000, '2024-01-01 20:00:00.1234567', 1, 2), ('W', 'K', 'tt0000001', 1, 30000000, '2024-01-01 20:00:00.1234567', 1, 2),
			('M', 'K', 'tt0000002', 1, 0, '2024-01-02 20:00:00', 0, 1), ('F', 'K', 'f', 1, 0, NULL, 0, 1), ('L', 'K', 'l', 1, 0, NULL, 0, 1),
			('I', 'K', 'i', 1, 0, NULL, 0, 1), ('X', 'K', 'x', 1, 0, NULL, 0, 1), ('T', 'K', 't', 0, 0, NULL, 1, 0),
			('E1', 'K', 'e1', 1, 0, '2024-01-03 20:00:00', 0, 1), ('E2', 'K', 'e2', 0, 50000000, '2024-01-04 20:00:00', 0, 1),
			('E3', 'K', 'e3', 0, 0, NULL, 0, 0), ('E3', 'K', 'an old key', 1, 0, '2023-01-01 20:00:00', 0, 1),
			('B2', 'K', 'b2', 1, 0, '2024-01-06 20:00:00', 0, 1),
			('B', 'K', 'b', 1, 0, '2024-01-05 20:00:00', 0, 1), ('00000000-0000-0000-0000-000000000001', 'K', 'gone', 1, 0, NULL, 0, 1);`)

	report := moveIn(t, a, d.path, movein.Options{})[0]
	apptest.Equal(t, "the report", []any{report.Added, report.Kept, unmatched(report)}, []any{movein.Counts{Places: 6, Likes: 2}, 1, []string{"not_found: Ann Reed – Brook", "not_found: Lock (1950)"}})
	apptest.Equal(t, "places", places(a, kit), []string{
		"audiobook Brook 50% 10s 2024-01-05", "episode Ebb 100% finished 2024-01-03", "episode Flow 50% 5s 2024-01-04",
		"movie Ford 100% finished 2020-01-01", "movie Marsh 100% finished 2024-01-02", "movie Mill 10% 1s " + today, "movie Weir 30% 3s 2024-01-01",
		"season Season 1 33% 2024-01-04", "show Tides 33% 2024-01-04",
	})
	apptest.Equal(t, "marks", marks(a, kit), []string{"Tides liked", "Weir liked"})
	apptest.Equal(t, "added again", moveIn(t, a, d.path, movein.Options{})[0].Added, movein.Counts{})

	d.exec(`UPDATE UserData SET LastPlayedDate = '2999-01-01 00:00:00' WHERE ItemId = 'W'`)
	moveIn(t, a, d.path, movein.Options{})
	apptest.Equal(t, "a wrong clock puts a place in the future", kit.Find("movie", "Weir").Progress.UpdatedAt.After(time.Now()), false)
}
