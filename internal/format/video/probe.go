package video

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/language"
)

// FromProbe turns the output of
//
//	ffprobe -show_format -show_streams -show_chapters -of json
//
// into the facts that Read would give, for audio or video that Read does not
// know. A report of no moving picture and no sound is format.ErrUnknownFormat.
func FromProbe(report []byte) (format.Facts, error) {
	if len(report) > format.MaxDocumentBytes {
		return format.Facts{}, format.OverLimit("ffprobe's report is larger than %d MB", format.MaxDocumentBytes>>20)
	}
	var p probe
	if err := json.Unmarshal(report, &p); err != nil {
		return format.Facts{}, format.Damaged("ffprobe's report on it cannot be read: %v", err)
	}
	return av.Read(bytes.NewReader(nil), 0, p.parse)
}

type probe struct {
	Format struct {
		Filename string    `json:"filename"`
		Name     string    `json:"format_name"`
		Duration string    `json:"duration"`
		Tags     probeTags `json:"tags"`
	} `json:"format"`
	Streams  []probeStream `json:"streams"`
	Chapters []struct {
		Start string    `json:"start_time"`
		Tags  probeTags `json:"tags"`
	} `json:"chapters"`
}

type probeStream struct {
	Index       int            `json:"index"`
	Kind        string         `json:"codec_type"`
	Codec       string         `json:"codec_name"`
	Width       int            `json:"width"`
	Height      int            `json:"height"`
	PixelAspect string         `json:"sample_aspect_ratio"`
	PixelFormat string         `json:"pix_fmt"`
	Transfer    string         `json:"color_transfer"`
	Channels    int            `json:"channels"`
	SampleRate  string         `json:"sample_rate"`
	Bits        int            `json:"bits_per_sample"`
	RawBits     string         `json:"bits_per_raw_sample"`
	Disposition map[string]int `json:"disposition"`
	Tags        probeTags      `json:"tags"`
	SideData    []struct {
		Rotation           float64 `json:"rotation"`
		DolbyVisionProfile int     `json:"dv_profile"`
	} `json:"side_data_list"`
}

// probeTags keeps the letter case of each container.
type probeTags map[string]string

func (t probeTags) get(name string) string { return cmp.Or(t[name], t[strings.ToUpper(name)]) }

func (t probeTags) addTo(tags *av.Tags) {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		// ffmpeg adds the language to the name of lyrics, and Apple a prefix to its keys.
		short := strings.TrimPrefix(strings.TrimPrefix(name, "com.apple.quicktime."), "WM/")
		if strings.HasPrefix(name, "lyrics-") {
			short = "lyrics"
		}
		if name != "WM/Track" {
			tags.Add(av.FieldNamed(short), t[name])
		}
	}
	tags.NextBlock()
}

func (p *probe) parse(f *av.File) error {
	// ffprobe also finds "video" in still pictures and in plain text.
	if name := p.Format.Name; name == "tty" || name == "image2" || name == "gif" || strings.HasSuffix(name, "_pipe") {
		return format.ErrUnknownFormat
	}
	playable := false
	for i := range p.Streams {
		playable = p.Streams[i].addTo(f) || playable
	}
	if !playable {
		return fmt.Errorf("%w: ffprobe found no audio or video", format.ErrUnknownFormat)
	}
	f.Facts.Container, f.Facts.DurationSeconds = p.container(&f.Facts), decimal(p.Format.Duration)
	p.Format.Tags.addTo(&f.Tags)
	if p.Format.Name == "ogg" && !f.Facts.HasVideo() { // Ogg keeps its tags in the stream.
		p.Streams[0].Tags.addTo(&f.Tags)
		f.Facts.Streams[0].Title = ""
	}
	for _, chapter := range p.Chapters {
		f.AddChapter(chapter.Tags.get("title"), max(decimal(chapter.Start), 0))
	}
	return nil
}

func (p *probe) container(facts *format.Facts) string {
	name, _, _ := strings.Cut(p.Format.Name, ",")
	switch {
	case name == "mov" && !facts.HasVideo():
		return "m4a"
	case name == "mov" && !slices.Contains([]string{"qt  ", ""}, p.Format.Tags.get("major_brand")):
		return "mp4"
	case name == "matroska" && strings.EqualFold(path.Ext(p.Format.Filename), ".webm"): // The report does not tell them apart.
		return "webm"
	case name == "matroska":
		return "mkv"
	case name == "asf" && facts.HasVideo():
		return "wmv"
	case name == "asf":
		return "wma"
	case name == "mpegts":
		return "ts"
	case name == "ogg" && facts.HasVideo():
		return "ogv"
	case name == "ogg" && facts.Streams[0].Codec == "opus":
		return "opus"
	}
	return av.Line(name)
}

// deepPixels finds the 10 of "yuv420p10le".
var deepPixels = regexp.MustCompile(`(?:p|gray)0?(9|1\d)[lb]e$`)

// addTo records the stream, and reports whether it is sound or moving pictures.
func (s *probeStream) addTo(f *av.File) bool {
	stream := format.Stream{
		Index: s.Index, Kind: format.StreamKind(s.Kind), Codec: cmp.Or(av.Line(s.Codec), av.UnknownCodec),
		Language: language.Primary(s.Tags.get("language")), Title: av.Line(s.Tags.get("title")),
		Default: s.Disposition["default"] != 0, Forced: s.Disposition["forced"] != 0, Commentary: s.Disposition["comment"] != 0,
	}
	switch {
	case s.Disposition["attached_pic"] != 0:
		f.Facts.HasCover = true
		return false
	case stream.Kind == format.VideoStream:
		s.describeVideo(f, &stream)
	case stream.Kind == format.AudioStream:
		stream.Channels, stream.SampleRate = s.Channels, whole(s.SampleRate)
		if isLossless(s.Codec) {
			stream.BitDepth = cmp.Or(whole(s.RawBits), s.Bits)
		}
	case stream.Kind != format.SubtitleStream:
		return false
	}
	f.AddStream(stream)
	return stream.Kind != format.SubtitleStream
}

func (s *probeStream) describeVideo(f *av.File, stream *format.Stream) {
	if depth := deepPixels.FindStringSubmatch(s.PixelFormat); depth != nil {
		stream.BitDepth = whole(depth[1])
	} else if s.PixelFormat != "" {
		stream.BitDepth = 8
	}
	stream.HDR = av.HDROfTransfer(map[string]uint64{"smpte2084": 16, "arib-std-b67": 18}[s.Transfer])
	rotation := decimal(s.Tags.get("rotate"))
	for _, side := range s.SideData {
		if rotation = cmp.Or(side.Rotation, rotation); side.DolbyVisionProfile > 0 {
			stream.HDR, stream.DolbyVisionProfile = av.DolbyVision, side.DolbyVisionProfile
		}
	}
	across, down, _ := strings.Cut(s.PixelAspect, ":")
	f.SetDisplaySize(s.Width, s.Height, decimal(across)/max(decimal(down), 1), isQuarterTurn(rotation))
}

// decimal and whole read ffprobe's quoted numbers; its "N/A" is 0.
func decimal(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

func whole(text string) int {
	value, _ := strconv.Atoi(text)
	return value
}
