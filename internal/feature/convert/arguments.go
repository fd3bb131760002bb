package convert

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	// earlySeconds moves each cut to just before its key frame, whose time in the index may be rounded.
	earlySeconds = 0.004
	// keyFrameSlack does the same for a copied picture. In an MP4 that was trimmed
	// between two frames, ffmpeg's times are up to a frame earlier than the index's.
	keyFrameSlack = 0.2
	// leadSeconds is added to every time, so that no frame is decoded before zero.
	leadSeconds = 10
	// marginSeconds of sound on each side are encoded and dropped, so that segments join without a click.
	marginSeconds = 0.25
	// lookBackSeconds finds a key frame where there is no index, and a subtitle that is already showing.
	lookBackSeconds = 10
	// longestHole in a picture is bridged, by looking further back and by holding the last frame.
	longestHole = 60
	// holeSeconds without a frame, at either end of a segment, may stop a player.
	holeSeconds = 1

	sampleRate, samplesPerPacket = 48000, 1024
)

// piece is one stretch of a video to be made by a recipe.
type piece struct {
	source *source
	recipe
	indexed    bool
	start, end float64
	// last takes all that is left, in case the header's length falls short.
	last bool
	// bridged repeats frames wherever the file has none.
	bridged bool
}

// bounds returns the times between which packets belong to the piece. Its
// neighbours use the same ones, so each packet is in exactly one segment.
func (p piece) bounds() (from, to float64) {
	from, to = p.start-earlySeconds, p.end-earlySeconds
	if p.start == 0 {
		from = -leadSeconds
	}
	if p.last {
		to += segmentSeconds
	}
	return from, to
}

// stretches gives bounds on the clock of what ffmpeg writes.
func (p piece) stretches() (picture, sound mp4.Stretch) {
	from, to := p.bounds()
	sound = mp4.Stretch{From: from + leadSeconds, To: to + leadSeconds}
	if p.copiesPicture() {
		return mp4.Stretch{From: sound.From - keyFrameSlack, To: sound.To - keyFrameSlack}, sound
	}
	// An encoded picture has been trimmed already, and must not lose its one key frame to rounding.
	return mp4.Stretch{From: 0, To: math.Inf(1)}, sound
}

var errHole = errors.New("the picture has a hole in it")

// judge says whether a piece will do, given the pictures that it came out with.
func (p piece) judge(shown *mp4.Stretch) error {
	whole := shown != nil && shown.From-leadSeconds < p.start+holeSeconds && shown.To-leadSeconds > p.end-holeSeconds
	switch {
	case !whole && !p.bridged && !p.copiesPicture():
		return errHole
	case shown == nil:
		return problem.Invalid("This file holds no picture at second %.0f. It may have been cut short.", p.start)
	}
	return nil
}

// arguments has ffmpeg make the piece and a little on each side, which is then cut off.
func (p piece) arguments(with encoder) (beforeInput, afterInput []string, err error) {
	picture, err := p.source.picture()
	if err != nil {
		return nil, nil, err
	}
	if p.copiesPicture() {
		afterInput = copiedPicture(picture)
	} else if afterInput, err = p.encodedPicture(picture, with); err != nil {
		return nil, nil, err
	}
	_, to := p.bounds()
	return slices.Concat(with.setUp, p.reading()), slices.Concat(afterInput, p.sound(), []string{
		"-to", decimal(to + 1), // a copied stream would otherwise be read to its end
		"-map_metadata", "-1", "-map_chapters", "-1", "-max_muxing_queue_size", "8192",
		"-avoid_negative_ts", "disabled", "-output_ts_offset", strconv.Itoa(leadSeconds),
		"-f", "mp4", "-use_editlist", "0", "-video_track_timescale", "90000",
		"-movflags", "frag_keyframe+empty_moov+delay_moov+frag_discont+default_base_moof+skip_trailer",
	}), nil
}

// reading returns the options that read the piece's part of the file, on the file's clock.
func (p piece) reading() []string {
	options, from := []string{"-copyts", "-seek_timestamp", "1"}, p.start-marginSeconds
	if !p.indexed {
		options = []string{"-copyts", "-start_at_zero"}
	}
	if p.burn != noStream || !p.indexed {
		from -= lookBackSeconds
	}
	if p.bridged && !p.indexed {
		from -= longestHole
	}
	if from > 0 {
		options = append(options, "-noaccurate_seek", "-ss", decimal(from))
	}
	return options
}

func copiedPicture(picture format.Stream) []string {
	options := []string{"-map", fmt.Sprint("0:", picture.Index), "-c:v", "copy"}
	if picture.Codec == "hevc" {
		options = append(options, "-tag:v", "hvc1") // the only name that Safari accepts
	}
	if picture.DolbyVisionOnly() {
		options = append(options, "-tag:v", "dvh1", "-strict", "unofficial")
	}
	return options
}

func (p piece) encodedPicture(picture format.Stream, with encoder) ([]string, error) {
	standardRange, err := mediafile.ToStandardRange(picture)
	if err != nil {
		return nil, err
	}
	from, to := p.bounds()
	graph := fmt.Sprintf("[0:%d]yadif=deint=interlaced,", picture.Index)
	if p.bridged {
		graph += fmt.Sprintf("tpad=stop_mode=clone:stop_duration=%d,fps=30:start_time=%s,", longestHole, decimal(p.start))
		to = p.end - earlySeconds
	}
	graph += fmt.Sprintf("settb=1/90000,trim=start=%s:end=%s,%s,%ssetsar=1", decimal(from), decimal(to), shrinkTo(p.height), standardRange)
	if p.burn != noStream {
		// Subtitles keep the shape of the disc's whole frame, from which the picture may have been cropped.
		graph += fmt.Sprintf("[picture];[0:%d][picture]scale2ref=w=iw:h=ih[words][under];[under][words]overlay=shortest=0:eof_action=pass", p.burn)
	}
	bits := maxBitsPerSecond(p.height)
	options := []string{"-filter_complex", graph + "," + with.upload, "-fps_mode", "passthrough", "-enc_time_base:v", "1/90000"}
	return slices.Concat(options, with.options(bits), []string{"-maxrate", strconv.Itoa(bits), "-bufsize", strconv.Itoa(2 * bits)}), nil
}

// shrinkTo is the filter that fits a picture within a quality, with square pixels. It never enlarges.
func shrinkTo(height int) string {
	shrink := fmt.Sprintf("min(1,min(%d/(iw*sar),%d/ih))", widthFor(height), height)
	return fmt.Sprintf("scale='2*trunc(%[1]s*iw*sar/2)':'2*trunc(%[1]s*ih/2)'", shrink)
}

func (p piece) sound() []string {
	if p.audio == noStream {
		return nil
	}
	options := []string{"-map", fmt.Sprint("0:", p.audio)}
	if p.copyAudio {
		return append(options, "-c:a", "copy")
	}
	// Every run starts on the same grid of packets, so its packets continue those of the run before.
	first := int(math.Max(p.start-marginSeconds, 0)*sampleRate/samplesPerPacket) * samplesPerPacket
	return append(options, "-c:a", "aac", "-aac_coder", "fast", "-b:a", "192k", "-af", fmt.Sprintf(
		"aresample=%d,aformat=channel_layouts=stereo,aresample=async=1:first_pts=%d,apad,atrim=end=%s",
		sampleRate, first, decimal(min(p.end+marginSeconds, p.source.seconds))))
}
