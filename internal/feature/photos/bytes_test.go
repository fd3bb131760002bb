package photos_test

import (
	"archive/zip"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/photos"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestAZipHasEveryFileOnceAndKeepsAnItemsFilesUnderOneName(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	first, second, live := apptest.Photo(synth.Photo{Taken: day(2020)}), apptest.Photo(synth.Photo{Taken: day(2021)}), apptest.Film(format.Facts{})
	for path, contents := range map[string][]byte{
		"a/IMG_1.jpg": first, "copies/IMG_1.jpg": first, "b/img_1.JPG": second, "b/img_1.MOV": live, "b/img_1.dng": []byte("raw"),
	} {
		a.Write("Photos/"+path, contents)
	}
	a.Scan()
	wanted := body{"item_ids": idsOf(a.Photos(""))}
	prepared := apptest.Ask[photos.ViewZip](a.Client, http.StatusOK, http.MethodPost, "view/zips", wanted)
	address := "/stream/view/zip?ticket=" + prepared.Ticket
	reply := a.Expect(http.StatusOK, http.MethodGet, address, nil)
	archive, err := zip.NewReader(strings.NewReader(reply), int64(len(reply)))
	apptest.Must(t, err)
	got := map[string][]byte{}
	for _, entry := range archive.File {
		contents, err := entry.Open()
		apptest.Must(t, err)
		got[entry.Name], err = io.ReadAll(contents)
		apptest.Must(t, err)
	}
	apptest.Equal(t, "the zip", got, map[string][]byte{"IMG_1.jpg": first, "img_1 (2).JPG": second, "img_1 (2).MOV": live, "img_1 (2).dng": []byte("raw")})
	apptest.Equal(t, "its count", prepared.FileCount, 4)

	kit := a.Member("Kit")
	kit.Expect(http.StatusNotFound, http.MethodGet, address, nil)
	kit.Expect(http.StatusNotFound, http.MethodPost, "/api/v1/view/zips", wanted)
	a.Delete("Photos/a/IMG_1.jpg") // its copy serves
	a.Expect(http.StatusOK, http.MethodGet, address, nil)
	a.Delete("Photos/b/img_1.MOV")
	a.Refused(http.StatusConflict, "img_1.JPG cannot be reached", http.MethodGet, address, nil)
}

func TestAVideoThatNoBrowserPlaysIsConvertedFromAnySecondOrSaysWhatIsLacking(t *testing.T) {
	a := apptest.New(t)
	a.Encode("Home videos/tape.avi", "-f lavfi -i testsrc2=size=72x48:rate=5:duration=3 -f lavfi -i sine=duration=3 -vf setsar=2 -metadata title=Private -c:v mpeg4 -c:a pcm_s16le")
	a.Encode("Clips/carried.mp4", "-f lavfi -i testsrc2=size=64x48:rate=5:duration=1 -c:v mpeg4")
	carried, err := os.ReadFile(a.Path("Clips/carried.mp4"))
	apptest.Must(t, err)
	a.Delete("Clips/carried.mp4")
	a.Write("Photos/motion.jpg", synth.Photo{Motion: carried}.JPEG())
	a.Scan()
	address := func(name string) string {
		return "/stream/view/items/" + a.Photos("q=" + name)[0].ID.String() + "/converted"
	}
	probe := func(address string) []string {
		video := a.Expect(http.StatusOK, http.MethodGet, address, nil)
		apptest.Equal(t, "it has the file's title", strings.Contains(video, "Private"), false)
		command := exec.Command(testenv.Tool(t, "ffprobe"), strings.Fields("-v error -count_frames -select_streams v -show_entries stream=codec_name,width,height,nb_read_frames -of csv=p=0 -")...)
		command.Stdin = strings.NewReader(video)
		said, err := command.Output()
		apptest.Must(t, err)
		return strings.Fields(string(said))
	}
	apptest.Equal(t, "its last second, with square pixels", probe(address("tape")+"?from=2"), []string{"h264,144,48,5"})
	apptest.Equal(t, "the video within a photo", probe(address("motion")), []string{"h264,64,48,5"})
	t.Setenv("PATH", "")
	a.Refused(http.StatusConflict, "ffmpeg", http.MethodGet, address("tape"), nil)
}
