package video

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av/avtest"
)

// The names and titles in these tests are invented.

func elementHeader(id, length int64) string {
	return strings.TrimLeft(avtest.BE(4, id), "\x00") + "\x01" + avtest.BE(7, length)
}

func element(id int64, parts ...string) string {
	body := strings.Join(parts, "")
	return elementHeader(id, int64(len(body))) + body
}

func number(id, value int64) string { return element(id, avtest.BE(8, value)) }

func simpleTag(name, value string) string {
	return element(idSimpleTag, element(idTagName, name), element(idTagString, value))
}

func tagAt(level int64, simpleTags ...string) string {
	return element(idTag, element(idTargets, number(idTargetTypeValue, level)), strings.Join(simpleTags, ""))
}

func seek(id, position int64) string {
	return element(0x4dbb, number(idSeekID, id), number(idSeekPosition, position))
}

const unknownLength, dolbyVisionProfile5 = 1<<56 - 1, "\x01\x00\x0a\x35\x00"

var (
	matroskaStart = element(0x1a45dfa3, element(idDocType, "matroska")) + elementHeader(idSegment, unknownLength)
	ninetySeconds = element(idInfo, number(idDuration, int64(math.Float64bits(90_000))))
	videoTrack    = element(idTrackEntry, number(idTrackType, 1), element(idCodecID, "V_MPEGH/ISO/HEVC"),
		element(idVideo, number(idPixelWidth, 1920), number(idPixelHeight, 800)))
	filmStart = matroskaStart + ninetySeconds + element(idTracks, videoTrack)
)

func videoEntry(name string, extensions ...string) string {
	return avtest.Box(name, avtest.Zeros(24), avtest.BE(2, 1920), avtest.BE(2, 800), avtest.Zeros(50), strings.Join(extensions, ""))
}

func TestMatroskaTagLevels(t *testing.T) {
	got := reader.MustRead(t, []byte(filmStart+element(idTags,
		element(idTag, element(idTargets, number(idTagTrackUID, 9)), simpleTag("TITLE", "A track's own")),
		tagAt(70, simpleTag("TITLE", "Low Tide"), simpleTag("GENRE", "Drama, Mystery")),
		tagAt(60, simpleTag("PART_NUMBER", "2"), simpleTag("TITLE", "Second season")),
		tagAt(50, simpleTag("PART_NUMBER", "7"), simpleTag("TITLE", "The Ferry"), simpleTag("ACTOR", "Ada Quill"),
			simpleTag("ACTOR", "Bo Marsh"), simpleTag("TMDB", "tv/42"), simpleTag("LAW_RATING", "TV-14")),
	)))
	got.Streams = nil
	avtest.Equal(t, "episode", got, format.Facts{
		Container: "mkv", Title: "The Ferry", Series: "Low Tide", Season: new(2), Position: new(7.0), ContentRating: "TV-14",
		Genres: []string{"Drama", "Mystery"}, IDs: map[format.IDType]string{format.TMDBID: "42"}, DurationSeconds: 90, Width: 1920, Height: 800,
		Credits: []format.Credit{{Role: format.CastMember, Name: "Ada Quill"}, {Role: format.CastMember, Name: "Bo Marsh"}},
	})

	got = reader.MustRead(t, []byte(filmStart+element(idTags, tagAt(70, simpleTag("TITLE", "A Trilogy")))))
	avtest.Equal(t, "a film in a collection", []string{got.Title, got.Series}, []string{"", ""})
}

func TestMatroskaTitleMayBePadded(t *testing.T) {
	file := matroskaStart + element(idInfo, element(idTitle, "夜空 Tide"+avtest.Zeros(240))) + element(idTracks, videoTrack) +
		element(idTags, tagAt(50, simpleTag("TITLE", "Second choice")))
	avtest.Equal(t, "title", reader.MustRead(t, []byte(file)).Title, "夜空 Tide")
}

func TestMatroskaStreams(t *testing.T) {
	got := reader.MustRead(t, []byte(matroskaStart+ninetySeconds+element(idTracks,
		element(idTrackEntry, number(idTrackType, 1), element(idCodecID, "V_MPEGH/ISO/HEVC"), element(idLanguage, "und"),
			element(idBlockAdditionMapping, element(idBlockAddIDType, "dvcC"), element(idBlockAddIDExtraData, dolbyVisionProfile5)),
			element(idVideo, element(idColour, number(idTransferCharacteristics, 16), number(idBitsPerChannel, 10)))),
		element(idTrackEntry, number(idTrackType, 2), element(idCodecID, "A_DTS"), element(idName, "Director's Commentary"),
			number(idFlagDefault, 0), element(idAudio, number(idChannels, 6))),
		element(idTrackEntry, number(idTrackType, 17), element(idCodecID, "S_HDMV/PGS"), element(idLanguageBCP47, "pt-BR"), number(idFlagForced, 1)),
	)))
	avtest.Equal(t, "streams", got.Streams, []format.Stream{
		{Index: 0, Kind: format.VideoStream, Codec: "hevc", Default: true, BitDepth: 10, HDR: "dolby_vision", DolbyVisionProfile: 5},
		{Index: 1, Kind: format.AudioStream, Codec: "dts", Language: "en", Title: "Director's Commentary", Commentary: true, Channels: 6, SampleRate: 8000},
		{Index: 2, Kind: format.SubtitleStream, Codec: "hdmv_pgs_subtitle", Language: "pt", Default: true, Forced: true},
	})
}

func TestMatroskaCoverIsChosenByName(t *testing.T) {
	attach := func(name, mediaType string) string {
		return element(0x61a7, element(idFileName, name), element(idFileMediaType, mediaType), element(idFileData, name))
	}
	file := filmStart + element(idAttachments, attach("font.ttf", "font/ttf"), attach("small_cover.png", "image/png"), attach("Cover.jpg", "image/jpeg"))
	cover, err := Cover(strings.NewReader(file), int64(len(file)))
	avtest.Equal(t, "cover", []any{string(cover), err}, []any{"Cover.jpg", nil})
}

func TestStoreFilm(t *testing.T) {
	const credits = `<plist><dict><key>cast</key><array><dict><key>adamId</key><string>1</string><key>name</key><string>Ada Quill</string></dict></array>
		<key>directors</key><array><dict><key>name</key><string>Bo &amp; Cy Marsh</string></dict></array><key>studio</key><string>Harbour</string></dict></plist>`
	got := reader.MustRead(t, []byte(avtest.FileType+avtest.Movie("vide", videoEntry("dvh1", avtest.Box("dvcC", dolbyVisionProfile5)),
		avtest.Freeform("iTunEXTC", "mpaa|PG-13|300|"), avtest.Freeform("iTunMOVI", credits),
		avtest.Item("desc", 1, "Short."), avtest.Item("ldes", 1, "<p>Long &amp; <i>slow</i>.</p><p>Then fast.</p>"))))
	avtest.Equal(t, "facts", got, format.Facts{
		Container: "mp4", ContentRating: "PG-13", Description: "Long & slow.\nThen fast.", DurationSeconds: 90, Width: 1920, Height: 800,
		Credits: []format.Credit{{Role: format.CastMember, Name: "Ada Quill"}, {Role: format.Director, Name: "Bo & Cy Marsh"}},
		Streams: []format.Stream{{Kind: format.VideoStream, Codec: "hevc", HDR: "dolby_vision", DolbyVisionProfile: 5}},
	})
}

func TestElevenGigabytesCostAFewReads(t *testing.T) {
	const media = 11 << 30
	title := "The Ferry"
	for container, ends := range map[string][2]string{
		"mp4": {
			avtest.FileType + avtest.BE(4, 1) + "mdat" + avtest.BE(8, media-int64(len(avtest.FileType))),
			avtest.Movie("vide", videoEntry("avc1"), avtest.Item("\xa9nam", 1, title)),
		},
		"mkv": {
			// The seek head also points at itself.
			matroskaStart + element(idSeekHead, seek(idSeekHead, 0), seek(idTags, media-int64(len(matroskaStart)))) +
				ninetySeconds + element(idTracks, videoTrack) + elementHeader(idCluster, 1<<20),
			element(idTags, tagAt(50, simpleTag("TITLE", title))),
		},
	} {
		disk := &avtest.Disk{Size: media + int64(len(ends[1])), Parts: map[int64][]byte{0: []byte(ends[0]), media: []byte(ends[1])}}
		got, err := Read(disk, disk.Size)
		if err != nil || got.Title != title || got.Container != container || disk.Reads > 3 || disk.BytesRead > 12<<10 {
			t.Errorf("%s: %q, %v, in %d reads of %d bytes", container, got.Title, err, disk.Reads, disk.BytesRead)
		}
	}
}

func TestRefusals(t *testing.T) {
	hugeTag := filmStart + elementHeader(idTags, unknownLength) + elementHeader(idTag, unknownLength) +
		elementHeader(idSimpleTag, unknownLength) + element(idTagName, "TITLE") + elementHeader(idTagString, 1<<29)
	for name, c := range map[string]struct {
		start string
		size  int64
		want  error
	}{
		"empty":              {"", 0, format.ErrUnknownFormat},
		"text":               {strings.Repeat("Some free words. ", 500), 0, format.ErrUnknownFormat},
		"one letter":         {strings.Repeat("G", 5000), 0, format.ErrUnknownFormat},
		"HEIC":               {avtest.Box("ftyp", "heic", avtest.Zeros(8)), 0, format.ErrUnknownFormat},
		"other EBML":         {element(0x1a45dfa3, element(idDocType, "other")) + avtest.Zeros(9), 0, format.ErrUnknownFormat},
		"MP4 without index":  {avtest.FileType + avtest.BE(4, 1<<30) + "mdat", 1 << 20, format.ErrDamaged},
		"Matroska, no track": {matroskaStart + ninetySeconds, 0, format.ErrDamaged},
		"DRM":                {avtest.FileType + avtest.Movie("vide", videoEntry("drmi")), 0, format.ErrProtected},
		"tag of 512 MB":      {hugeTag, 1 << 30, format.ErrOverLimit},
		"countless boxes":    {avtest.FileType + strings.Repeat(avtest.Box("free"), 2_100_000), 0, format.ErrOverLimit},
	} {
		disk := &avtest.Disk{Size: max(c.size, int64(len(c.start))), Parts: map[int64][]byte{0: []byte(c.start)}}
		var err error
		if allocated := avtest.Allocated(func() { _, err = Read(disk, disk.Size) }); !errors.Is(err, c.want) || allocated > 1<<20 {
			t.Errorf("%s: %v after allocating %d bytes; want %v", name, err, allocated, c.want)
		}
	}
}

const probeReport = `{"format":{"format_name":"mov,mp4","duration":"N/A","tags":{"major_brand":"isom","TITLE":" Tide "}},
"streams":[{"codec_type":"video","codec_name":"hevc","width":40,"height":20,"sample_aspect_ratio":"0:1","pix_fmt":"yuv420p10le",
"side_data_list":[{"dv_profile":8},{"rotation":-90}]}],"chapters":[{"start_time":"-0.02","tags":{"title":"One"}}]}`

func TestFromProbe(t *testing.T) {
	got, err := FromProbe([]byte(probeReport))
	avtest.Equal(t, "facts", []any{got, err}, []any{format.Facts{
		Container: "mp4", Title: "Tide", Width: 20, Height: 40, Chapters: []format.Chapter{{Title: "One"}},
		Streams: []format.Stream{{Kind: format.VideoStream, Codec: "hevc", BitDepth: 10, HDR: "dolby_vision", DolbyVisionProfile: 8}},
	}, nil})
	for report, want := range map[string]error{"{}": format.ErrUnknownFormat, probeReport[:40]: format.ErrDamaged} {
		if _, err := FromProbe([]byte(report)); !errors.Is(err, want) {
			t.Errorf("FromProbe(%q): %v, want %v", report, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(filmStart + element(idTags, tagAt(50, simpleTag("TITLE", "Tide")))))
	f.Add([]byte(avtest.FileType + avtest.Movie("vide", videoEntry("dvh1", avtest.Box("dvcC", dolbyVisionProfile5)), avtest.Freeform("iTunMOVI", "<key>cast</key>"))))
	if avtest.CanSeed() {
		for _, encoding := range encodings {
			f.Add(avtest.Load(f, avtest.Encode(f, encoding.name, encoding.arguments+" -t 0.2")))
		}
	}
	f.Fuzz(reader.CheckSound)
}

func FuzzFromProbe(f *testing.F) {
	f.Add([]byte(probeReport))
	f.Add(bytes.ReplaceAll([]byte(probeReport), []byte("mov,mp4"), []byte("ogg")))
	f.Fuzz(func(t *testing.T, report []byte) {
		if facts, err := FromProbe(report); err == nil {
			avtest.CheckFacts(t, facts)
		}
	})
}
