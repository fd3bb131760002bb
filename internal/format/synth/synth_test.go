package synth_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// run gives a file to ffmpeg or ffprobe, and fails on any complaint.
func run(t *testing.T, tool string, file []byte, before, after string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	arguments := append(strings.Fields("-v error "+before), "-i", path)
	command := exec.Command(testenv.Tool(t, tool), append(arguments, strings.Fields(after)...)...)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v: %s", tool, err, &complaints)
	}
	return output
}

func TestFFprobeReadsTagsChaptersAndCover(t *testing.T) {
	facts := format.Facts{
		Title: "Éclair & 雨", Album: "Маяк", Position: new(7.0), Disc: 2, Year: 2019, Genres: []string{"Folk"},
		Compilation: true,
		Credits:     []format.Credit{{Role: format.Artist, Name: "One"}, {Role: format.AlbumArtist, Name: "Two"}},
		Chapters:    []format.Chapter{{Title: "Début"}, {Title: "End", StartSeconds: 1.5}},
	}
	episode := facts
	episode.Series, episode.Season = "Show", new(3)
	cover := synth.JPEG(32, 32, color.White)
	track := map[string]string{"track": "7", "disc": "2", "compilation": "1"}
	for name, test := range map[string]struct {
		file   []byte
		codecs string
		tags   map[string]string
	}{
		"mp3":  {synth.MP3(facts, cover, 3), "mp3 mjpeg", track},
		"flac": {synth.FLAC(facts, cover, synth.Tone(3, 440)), "flac mjpeg", track},
		"m4a":  {synth.MP4(facts, cover, synth.Movie{Sound: synth.Tone(3, 440)}), "flac mjpeg", track},
		"mp4": {synth.MP4(episode, cover, synth.Still(synth.Plain(33, 17, color.Black), 3)), "h264 flac mjpeg",
			map[string]string{"show": "Show", "season_number": "3", "episode_sort": "7"}},
	} {
		t.Run(name, func(t *testing.T) {
			var probe struct {
				Format struct {
					Duration float64 `json:",string"`
					Tags     map[string]string
				}
				Streams []struct {
					Codec string `json:"codec_name"`
				}
				Chapters []struct {
					Start float64 `json:"start_time,string"`
					Tags  struct{ Title string }
				}
			}
			if err := json.Unmarshal(run(t, "ffprobe", test.file, "-of json -show_format -show_streams -show_chapters", ""), &probe); err != nil {
				t.Fatal(err)
			}
			got := map[string]string{}
			for key, value := range probe.Format.Tags {
				got[strings.ToLower(key)] = value
			}
			common := map[string]string{"title": facts.Title, "album": "Маяк", "artist": "One", "album_artist": "Two", "date": "2019", "genre": "Folk"}
			for _, tags := range []map[string]string{common, test.tags} {
				for key, want := range tags {
					if got[key] != want {
						t.Errorf("%s is %q, want %q", key, got[key], want)
					}
				}
			}
			var codecs []string
			for _, stream := range probe.Streams {
				codecs = append(codecs, stream.Codec)
			}
			if strings.Join(codecs, " ") != test.codecs || math.Abs(probe.Format.Duration-3) > 0.05 {
				t.Errorf("streams %v last %v s, want %s for 3 s", codecs, probe.Format.Duration, test.codecs)
			}
			if c := probe.Chapters; len(c) != 2 || c[0].Tags.Title != "Début" || c[1].Start != 1.5 {
				t.Errorf("chapters are %+v", c)
			}
			run(t, "ffmpeg", test.file, "", "-f null -")
		})
	}
}

func TestSoundIsLossless(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := make([]int16, 2*4096+1)
	for i := range noise {
		noise[i] = int16(random.Uint32())
	}
	spike := make([]int16, 5000)
	spike[100], spike[101] = math.MaxInt16, math.MinInt16
	for name, sound := range map[string]synth.PCM{
		"tone past 128 frames": synth.Tone(70, 440),
		"full-scale noise":     {SampleRate: 96000, Samples: noise},
		"spike in silence":     {SampleRate: 22050, Samples: spike},
	} {
		t.Run(name, func(t *testing.T) {
			want, err := binary.Append(nil, binary.LittleEndian, sound.Samples)
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range [][]byte{synth.FLAC(format.Facts{}, nil, sound), synth.MP4(format.Facts{}, nil, synth.Movie{Sound: sound})} {
				if got := run(t, "ffmpeg", file, "-err_detect crccheck", "-f s16le -"); !bytes.Equal(got, want) {
					t.Errorf("%d bytes decoded differ from the %d encoded", len(got), len(want))
				}
			}
		})
	}
}

func TestSeekingFindsThePanAndTheCut(t *testing.T) {
	const width, height = 90, 50
	ramp := image.NewRGBA(image.Rect(0, 0, width+160, height))
	for y := range height {
		for x := range ramp.Rect.Dx() {
			ramp.SetRGBA(x, y, color.RGBA{uint8(x), uint8(4 * y), 60, 255})
		}
	}
	file := synth.MP4(format.Facts{}, nil, synth.Movie{Width: width, Height: height, Shots: []synth.Shot{
		{Picture: ramp, Seconds: 20},
		{Picture: synth.Plain(width, height, color.RGBA{20, 40, 200, 255}), Seconds: 2},
	}})
	for _, second := range []int{0, 7, 18, 21} {
		frame := run(t, "ffmpeg", file, "-ss "+strconv.Itoa(second), "-frames:v 1 -pix_fmt rgb24 -f rawvideo -")
		if len(frame) != 3*width*height {
			t.Fatalf("the frame at %d s has %d bytes", second, len(frame))
		}
		for i, got := range frame {
			x, y := i/3%width, i/3/width
			want := [3]int{x + 8*second, 4 * y, 60}
			if second > 20 {
				want = [3]int{20, 40, 200}
			}
			if math.Abs(float64(int(got)-want[i%3])) > 6 {
				t.Fatalf("at %d s, channel %d of (%d, %d) is %d, want %d", second, i%3, x, y, got, want[i%3])
			}
		}
	}
}

func TestArchivesHoldWellFormedXML(t *testing.T) {
	facts := format.Facts{
		Title: `<A & "B">`, Series: "S", Position: new(1.5), Language: "en",
		Credits: []format.Credit{{Role: format.Author, Name: "O'Name"}},
	}
	page := synth.JPEG(8, 8, color.Black)
	book := synth.EPUB(facts, page, []synth.Chapter{{Title: "One", Paragraphs: []string{"1 < 2"}}})
	if !bytes.HasPrefix(book[30:], []byte("mimetypeapplication/epub+zip")) {
		t.Error("the book does not open with its media type")
	}
	for name, file := range map[string][]byte{"epub": book, "cbz": synth.CBZ(facts, [][]byte{page, page})} {
		archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			t.Fatal(err)
		}
		texts := map[string]bool{}
		for _, entry := range archive.File {
			reader, err := entry.Open()
			if err != nil {
				t.Fatal(err)
			}
			data, err := io.ReadAll(reader)
			if err != nil {
				t.Fatal(err)
			}
			for decoder := xml.NewDecoder(bytes.NewReader(data)); bytes.HasPrefix(data, []byte("<?xml")); {
				token, err := decoder.Token()
				if errors.Is(err, io.EOF) {
					break
				} else if err != nil {
					t.Fatalf("%s: %v", entry.Name, err)
				}
				if text, ok := token.(xml.CharData); ok {
					texts[string(text)] = true
				}
			}
		}
		for _, want := range []string{facts.Title, "S", "1.5", "O'Name"} {
			if !texts[want] {
				t.Errorf("the %s lacks %q", name, want)
			}
		}
	}
}
