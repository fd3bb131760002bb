package companion_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
)

func TestSearchFindsOnlyTheLinesThatOneSees(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	lines := slices.Repeat([]string{"Row on."}, 40)
	lines[15], lines[16], lines[30], lines[31] = "Mind the third", "<i>stair</i>, it’s not there.", "Déjà vu!", "灯台はどこですか"
	addFilm(a, ebb, lines...)
	a.Write(ebb+".en.sdh.srt", srt(lines...))
	vault := apptest.RealTempDir(t)
	addFilm(a, filepath.Join(vault, "Secret (1951)"), "Mind the secret.")
	keyholder := a.Keyholder()
	keyholder.AddToVault(vault, library.Movies)
	index(t, a)
	for text, want := range map[string]string{
		"THIRD STAIR":   "Ebb 16 Mind the third stair, it’s not there.",
		"its not th":    "Ebb 17 stair, it’s not there.",
		"deja":          "Ebb 31 Déjà vu!",
		"灯台":            "Ebb 32 灯台はどこですか",
		"row on":        "Ebb 1 Row on. | Ebb 4 Row on. | Ebb 7 Row on.",
		"stair third":   "",
		`" OR * NEAR(`:  "",
		"!!":            "",
		"mind the secr": "",
	} {
		apptest.Equal(t, text, search(keyholder, text), want)
	}

	child := a.Member("Kit")
	a.Limit(child, 10, false)
	apptest.Equal(t, "for a child, unrated", search(child, "deja"), "")
	film := a.Find("movie", "Ebb")
	a.Edit(film.ID, "content_rating", "G")
	index(t, a)
	apptest.Equal(t, "once it suits them", search(child, "deja"), "Ebb 31 Déjà vu!")
	a.Edit(film.ID, "content_rating", "R")
	apptest.Equal(t, "as soon as it does not", search(child, "deja"), "")

	for _, track := range film.Files[0].TextTracks {
		a.Do(http.MethodPatch, "/api/v1/text-tracks/"+track.ID.String(), apptest.Body{"rejected": true})
	}
	apptest.Equal(t, "once marked as wrong", search(a.Client, "deja"), "")
	index(t, a)
	apptest.Equal(t, "what is left of them", a.Strings(`SELECT 1 FROM subtitle_lines UNION ALL SELECT 1 FROM subtitle_search_index`), []string{})
}

func TestTracksInsideAFileAreIndexed(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	lines := slices.Repeat([]string{"Row on."}, 64)
	lines[63] = "The far shore."
	a.Write("Movies/en.txt", srt(lines...))
	a.Write("Movies/fr.txt", srt("La rive."))
	const inputs = "-f lavfi -i color=s=32x32:r=1:d=66 -f srt -i en.txt -f srt -i fr.txt -map 0 -map 1 -map 2 -c:v mpeg4 "
	a.Encode("Movies/Ebb (2001).mkv", inputs+"-c:s ass")
	a.Encode("Movies/Flood (2003).mp4", inputs+"-c:s mov_text")
	index(t, a)
	apptest.Equal(t, "the tracks", a.Strings(`SELECT count(*) FROM subtitle_lines GROUP BY track_id ORDER BY 1`), []string{"1", "1", "64", "64"})
	found := search(a.Client, "far shore")
	apptest.Equal(t, found, slices.Contains([]string{"Ebb 64 The far shore. | Flood 64 The far shore.", "Flood 64 The far shore. | Ebb 64 The far shore."}, found), true)
}

func TestATrackThatFailsIsTriedFiveTimes(t *testing.T) {
	t.Parallel()
	a := stocked(t)
	a.Scan()
	apptest.Must(t, os.Rename(a.Path(ebb+".en.srt"), a.Path("away")))
	state := func() string {
		apptest.Must(t, a.StoryIndex.IndexAll(t.Context()))
		return a.Strings(`SELECT concat_ws(' ', state, attempt_count, next_retry_at IS NOT NULL) FROM subtitle_index_assets ORDER BY state DESC`)[0]
	}
	const timePasses = `UPDATE subtitle_index_assets SET next_retry_at = '2000' WHERE next_retry_at IS NOT NULL`
	for try := 1; try <= 6; try++ {
		want := fmt.Sprint("Failed ", min(try, 5), " ", map[bool]int{true: 1}[try < 5])
		apptest.Equal(t, "after a try, and before the next is due", []string{state(), state()}, []string{want, want})
		a.Exec(timePasses)
	}
	s, _ := sceneAt(a.Client, a.Find("movie", "Ebb").ID, "position_seconds", 5)
	apptest.Equal(t, "what the companion says", s.Basis, "unreadable")
	apptest.Must(t, os.Rename(a.Path("away"), a.Path(ebb+".en.srt")))
	a.Exec(`UPDATE subtitle_index_assets SET next_retry_at = '2000'`)
	apptest.Equal(t, "a try that works", state(), "Done 0 0")
	apptest.Equal(t, "its lines", search(a.Client, "only wren"), "Ebb 2 Only Wren.")
}
