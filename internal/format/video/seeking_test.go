package video

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/format/av/avtest"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
	"github.com/alcove-library/alcove/internal/format/readertest"
)

func block(track byte, ticks int64, payload string) string {
	return string([]byte{0x80 | track}) + avtest.BE(2, ticks) + "\x00" + payload
}

// longFilm has a cluster every ten seconds, each of ten megabytes, with one line of subtitles.
func longFilm(clusters int64, encodings string, pack func(string) string) (file sparse, size int64) {
	const frameBytes = 10 << 20
	head := element(idTracks,
		element(idTrackEntry, number(idTrackNumber, 1), number(idTrackType, 1), element(idCodecID, "V_VP9")),
		element(idTrackEntry, number(idTrackNumber, 2), number(idTrackType, 17), element(idCodecID, "S_TEXT/UTF8"), encodings))
	start := int64(len(element(0x1a45dfa3) + elementHeader(idSegment, 0)))
	file = sparse{pieces: map[int64]string{}}
	at, cues := int64(len(element(idSeekHead, seek(idCues, 0))+head)), ""
	for i := range clusters {
		contents := number(idTimestamp, i*10_000) + element(idBlockGroup, element(idBlock, block(2, 500, pack(fmt.Sprint("Line ", i)))), number(idBlockDuration, 1500)) +
			elementHeader(idSimpleBlock, frameBytes) + block(1, 0, "")
		cluster := elementHeader(idCluster, int64(len(contents))-4+frameBytes) + contents
		cues += element(idCuePoint, number(idCueTime, i*10_000), element(idCueTrackPositions, number(idCueTrack, 1), number(idCueClusterPosition, at)))
		file.pieces[start+at] = cluster
		at += int64(len(cluster)) - 4 + frameBytes
	}
	file.pieces[start+at] = element(idCues, cues)
	length := at + int64(len(file.pieces[start+at]))
	file.pieces[0] = element(0x1a45dfa3) + elementHeader(idSegment, length) + element(idSeekHead, seek(idCues, at)) + head
	return file, start + length
}

// sparse is a file of zeros but for its pieces.
type sparse struct {
	pieces map[int64]string
	read   int
}

func (s *sparse) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	s.read += len(p)
	for at, piece := range s.pieces {
		if at < offset+int64(len(p)) && at+int64(len(piece)) > offset {
			copy(p[max(at-offset, 0):], piece[max(offset-at, 0):])
		}
	}
	return len(p), nil
}

func TestSubtitlesFromTheMiddleOfElevenGigabytesCostAFewReads(t *testing.T) {
	deflate := func(text string) string {
		var packed bytes.Buffer
		writer := zlib.NewWriter(&packed)
		_, _ = writer.Write([]byte(text))
		_ = writer.Close()
		return packed.String()
	}
	compression := func(settings ...string) string {
		return element(idContentEncodings, element(idContentEncoding, element(idContentCompression, settings...)))
	}
	for encodings, pack := range map[string]func(string) string{
		"":            strings.TrimSpace,
		compression(): deflate,
		compression(number(idContentCompAlgo, 3), element(idContentCompSettings, "Li")): func(text string) string { return text[2:] },
	} {
		file, size := longFilm(1100, encodings, pack)
		document, err := MatroskaSubtitles(&file, size, 1, 6000, 6020)
		avtest.Equal(t, "the lines", []any{string(document), err, size > 11e9}, []any{
			"1\n01:40:00.500 --> 01:40:02.000\nLine 600\n\n1\n01:40:10.500 --> 01:40:12.000\nLine 601\n\n", nil, true,
		})
		if file.read > 1<<20 {
			t.Errorf("%d bytes were read", file.read)
		}
		seconds, err := KeyFrames(&file, size)
		avtest.Equal(t, "key frames", []any{len(seconds), seconds[600], err}, []any{1100, 6000.0, nil})
	}
}

const withKeyFrames = "-f lavfi -i testsrc2=32x18:rate=10 -t 3 -c:v libx264 -bf 2 -sc_threshold 0 -force_key_frames 0.7,2.2"

func TestKeyFramesAreTheTimesAtWhichTheyAreShown(t *testing.T) {
	for name, want := range map[string]string{"keys.mp4": "[0.00 0.70 2.20]", "keys.mkv": "[0.00 0.70 2.20]", "keys.ts": "[]"} {
		seconds, err := readertest.From(KeyFrames, avtest.Load(t, avtest.Encode(t, name, withKeyFrames)))
		avtest.Equal(t, name, []any{fmt.Sprintf("%.2f", seconds), err}, []any{want, nil})
	}
}

func FuzzSeeking(f *testing.F) {
	file, _ := longFilm(1, "", strings.TrimSpace)
	opening := make([]byte, 600)
	_, _ = file.ReadAt(opening, 0)
	f.Add(opening)
	if avtest.CanSeed() {
		f.Add(avtest.Load(f, avtest.Encode(f, "keys.mp4", withKeyFrames)))
		f.Add(avtest.Load(f, avtest.Encode(f, "keys.mkv", withKeyFrames)))
		f.Add(avtest.Load(f, avtest.Encode(f, "pieces.mp4", withKeyFrames+" -movflags frag_keyframe+empty_moov+default_base_moof")))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if seconds, _ := readertest.From(KeyFrames, file); !slices.IsSorted(seconds) {
			t.Errorf("key frames at %v", seconds)
		}
		if document, _ := MatroskaSubtitles(bytes.NewReader(file), int64(len(file)), 1, 0, 30); !utf8.Valid(document) {
			t.Errorf("the subtitles are %q", document)
		}
		var once, twice bytes.Buffer
		part, all := mp4.Stretch{From: 0.5, To: 2}, mp4.Stretch{From: -1e12, To: 1e12}
		if _, err := mp4.CutFragments(&once, bytes.NewReader(file), part, part); err == nil {
			if _, err := mp4.CutFragments(&twice, bytes.NewReader(once.Bytes()), all, all); twice.Len() > once.Len() {
				t.Errorf("cutting %d bytes again gave %d: %v", once.Len(), twice.Len(), err)
			}
		}
	})
}
