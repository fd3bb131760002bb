package convert_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/convert"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

const tallFilm = "-f lavfi -i color=size=1280x720:rate=5 -f lavfi -i sine -t 2 -c:v mpeg4 -c:a ac3 -ac 6"

// working runs the jobs.
func working(a *apptest.Alcove) { a.Run(apptest.Brisk()) }

func settled(t *testing.T, c *apptest.Client, asked convert.Copy) (now convert.Copy) {
	t.Helper()
	apptest.Eventually(t, "the copy was made, or failed", func() bool {
		now = apptest.Get[convert.Copy](c, "copies/"+asked.ID.String())
		return now.State != "waiting" && now.State != "preparing"
	})
	return now
}

func bytesOf(made convert.Copy) string { return "/stream/copies/" + made.ID.String() }

// probed downloads a copy and returns what ffprobe finds in it.
func probed(t *testing.T, c *apptest.Client, made convert.Copy) string {
	t.Helper()
	contents, path := c.Expect(http.StatusOK, http.MethodGet, bytesOf(made), nil), filepath.Join(t.TempDir(), "copy")
	apptest.Equal(t, "its size, and whether its index comes first",
		[]any{int64(len(contents)), strings.Index(contents, "moov") < strings.Index(contents, "mdat")}, []any{*made.SizeBytes, true})
	apptest.Must(t, os.WriteFile(path, []byte(contents), 0o600))
	said, err := exec.Command(testenv.Tool(t, "ffprobe"), "-v", "error", "-show_entries", "stream=codec_name,height,channels:format_tags=title", "-of", "csv=p=0", path).Output()
	apptest.Must(t, err)
	return strings.Join(strings.Fields(string(said)), " ")
}

func copyFiles(a *apptest.Alcove) []string {
	names, _ := filepath.Glob(filepath.Join(a.DataDir, "copies", "*"))
	return names
}

func TestCopiesAreMadeAndFetchedByWhoeverAsked(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Encode("Movies/Weir (2001).mkv", tallFilm)
	a.Encode("Movies/Small (2002).mp4", "-f lavfi -i color=size=64x36 -f lavfi -i sine -t 2 -pix_fmt yuv420p")
	a.Write("Music/Tides/b.flac", apptest.FLAC(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Write("Music/Tides/a.mp3", apptest.MP3(apptest.Song("Herons", "Tides", 2, "Flood")))
	a.Scan()
	kit, weir, album := a.Member("Kit"), a.Find("movie", "Weir").ID, a.Find("album", "Tides").ID

	film, songs := kit.AskForCopies(weir, "480")[0], kit.AskForCopies(album, "audio")
	apptest.Equal(t, "before any job has run", []any{film.State, kit.AskForCopies(weir, "480")[0].ID}, []any{"waiting", film.ID})
	kit.Refused(409, "not ready", http.MethodGet, bytesOf(film), nil)
	kit.Refused(422, "no video", http.MethodPost, "works/"+album.String()+"/copies", apptest.Body{"quality": "720"})
	working(a)
	film = settled(t, kit, film)
	apptest.Equal(t, "the film", []any{film.Name, film.Percent, probed(t, kit, film)}, []any{"Weir (2001) - 480p.mp4", 100, "h264,480 aac,2"})
	apptest.Equal(t, "days kept", time.Until(*film.ExpiresAt).Round(24*time.Hour), 30*24*time.Hour)
	apptest.Equal(t, "the album", []any{songs[0].Name, probed(t, kit, settled(t, kit, songs[0])), songs[1].Name, songs[1].Original},
		[]any{"b.m4a", "aac,1 Ebb", "a.mp3", true})

	small := kit.AskForCopies(a.Find("movie", "Small").ID, "720")[0]
	original, err := os.ReadFile(a.Path("Movies/Small (2002).mp4"))
	apptest.Must(t, err)
	apptest.Equal(t, "one that needs no converting", kit.Expect(http.StatusOK, http.MethodGet, bytesOf(small), nil), string(original))

	ranged := kit.Request(http.MethodGet, bytesOf(film), nil)
	ranged.Header.Set("Range", "bytes=4-7")
	part := kit.Send(ranged)
	apptest.Equal(t, "a range", []any{part.Code, part.Body.String(), part.Header().Get("Content-Type")}, []any{206, "ftyp", "video/mp4"})

	apptest.Equal(t, "what the administrator sees", apptest.Items[convert.Copy](a.Client, "copies"), []convert.Copy{})
	a.Expect(http.StatusNotFound, http.MethodGet, bytesOf(film), nil)
	a.Expect(http.StatusNotFound, http.MethodDelete, "/api/v1/copies/"+film.ID.String(), nil)
	apptest.Equal(t, "another's request for the same", a.AskForCopies(weir, "480")[0].State, "waiting")

	kit.Act(http.MethodDelete, "copies/"+film.ID.String(), nil)
	apptest.Equal(t, "its file is left", strings.Contains(strings.Join(copyFiles(a), " "), film.ID.String()), false)
}

func TestACopyGoesWhenItRunsOutOrItsSourceChanges(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	song := func(title string) {
		a.Write("Music/"+title+".flac", apptest.FLAC(apptest.Song("Herons", title, 1, title)))
	}
	for _, title := range []string{"Old", "Changed", "Kept", "Last"} {
		song(title)
	}
	a.Scan()
	working(a)
	device := a.Pair(a.Member("Kit"), "", access.Scopes()...)
	prepare := func(title string) convert.Copy {
		return settled(t, device.Client, device.AskForCopies(a.Find("track", title).ID, "audio")[0])
	}
	old, changed, kept := prepare("Old"), prepare("Changed"), prepare("Kept")
	device.KeepAll()
	notOurs := filepath.Join(a.DataDir, "copies", "notes.txt")
	a.Write(notOurs, nil)
	a.Write(filepath.Join(a.DataDir, "copies", "unfinished-1"), nil)

	a.Exec(`UPDATE offline_variants SET expires_at = ? WHERE id = ?`, time.Now().Add(-time.Second), old.ID)
	device.Expect(http.StatusNotFound, http.MethodGet, bytesOf(old), nil)
	song("Changed")
	device.Refused(410, "has changed", http.MethodGet, bytesOf(changed), nil)
	apptest.Eventually(t, "a scan showed it to be outdated", func() bool { return settled(t, device.Client, changed).State == "outdated" })

	last := prepare("Last") // a sweep comes before each
	in := func(made convert.Copy) string { return filepath.Join(a.DataDir, "copies", made.ID.String()) }
	apptest.Equal(t, "the files", copyFiles(a), []string{in(kept), in(last), notOurs})
	apptest.Equal(t, "the downloads", a.Strings(`SELECT count(*) FROM device_downloads`), []string{"1"})

	apptest.Must(t, os.Remove(in(kept)))
	device.Refused(410, "Ask for it again", http.MethodGet, bytesOf(kept), nil)
	device.Expect(http.StatusOK, http.MethodGet, bytesOf(prepare("Kept")), nil)
}

func TestACopyThatCannotBeMadeSaysWhy(t *testing.T) {
	t.Parallel()
	a := apptest.New(t, func(c *app.Config) { c.Copying = convert.CopyLimits{Bytes: 500_000, Keep: time.Hour} })
	a.Encode("Movies/Weir (2001).mkv", tallFilm)
	whole := apptest.FLAC(apptest.Song("Herons", "Tides", 1, "Cut"))
	a.Write("Music/1.flac", whole[:len(whole)/3])
	a.Scan()
	weir := a.Find("movie", "Weir").ID
	a.Refused(507, "0.0005 GB", http.MethodPost, "works/"+weir.String()+"/copies", apptest.Body{"quality": "1080"})
	blocker := filepath.Join(a.DataDir, "copies")
	a.Write(blocker, nil)
	film := a.AskForCopies(weir, "480")[0]
	a.Member("Kit").Refused(507, "no room", http.MethodPost, "works/"+weir.String()+"/copies", apptest.Body{"quality": "480"})
	working(a)
	settled(t, a.Client, film)
	a.Refused(409, "cannot keep the copy in its data folder", http.MethodGet, bytesOf(film), nil)

	apptest.Must(t, os.Remove(blocker))
	cut := settled(t, a.Client, a.AskForCopies(a.Find("track", "Cut").ID, "audio")[0])
	a.Refused(409, "cut short", http.MethodGet, bytesOf(cut), nil)
	apptest.Equal(t, "asked for again", []any{settled(t, a.Client, a.AskForCopies(weir, "480")[0]).State, len(copyFiles(a))}, []any{"ready", 1})
}

func TestDeletingACopyStopsItsMaking(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	a.Encode("Music/Endless.flac", "-f lavfi -i anullsrc=r=100:cl=mono:n=50000 -t 200000 -frame_size 4096 -metadata title=Endless")
	a.Write("Music/Ebb.flac", apptest.FLAC(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Scan()
	endless, next := a.AskForCopies(a.Find("track", "Endless").ID, "audio")[0], a.AskForCopies(a.Find("track", "Ebb").ID, "audio")[0]
	working(a)
	apptest.Eventually(t, "it was begun", func() bool {
		return apptest.Get[convert.Copy](a.Client, "copies/"+endless.ID.String()).State == "preparing"
	})
	a.Act(http.MethodDelete, "copies/"+endless.ID.String(), nil)
	apptest.Equal(t, "the next in line, and the files", []any{settled(t, a.Client, next).State, len(copyFiles(a))}, []any{"ready", 1})
}

func TestNoCopyIsMadeOfTheVault(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	owner, folder := a.Keyholder(), apptest.RealTempDir(t)
	a.Write(folder+"/Weir (2001).mp4", apptest.Film(format.Facts{}))
	owner.AddToVault(folder, library.Movies)
	a.Scan()
	weir := apptest.Items[shelf.Work](owner, "vault/titles")[0].ID
	owner.Refused(422, "Vault", http.MethodPost, "works/"+weir.String()+"/copies", apptest.Body{"quality": "original"})
}

func TestWithoutFFmpegOnlyOriginalsAreCopied(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	a := apptest.New(t)
	a.Write("Music/1.flac", apptest.FLAC(apptest.Song("Herons", "Tides", 1, "Ebb")))
	a.Scan()
	song := a.Find("track", "Ebb").ID
	a.Refused(501, "no ffmpeg", http.MethodPost, "works/"+song.String()+"/copies", apptest.Body{"quality": "audio"})
	a.Expect(http.StatusOK, http.MethodGet, bytesOf(a.AskForCopies(song, "original")[0]), nil)
}
