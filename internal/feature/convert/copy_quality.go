package convert

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Quality is what a copy is to be: a video's height, or one of the two below.
type Quality string

const (
	soundOnly Quality = "audio"
	asItIs    Quality = "original"

	copySoundBits = 160_000
	// smallSoundBits is the rate below which encoding again would lose more than it saves.
	smallSoundBits = 200_000
)

func (q Quality) height() int {
	height, _ := strconv.Atoi(string(q)) // 0 for those that are not of video
	return height
}

// metBy reports whether the file is already what a copy would be.
func (q Quality) metBy(s *source) bool {
	picture, hasPicture := format.FirstStream(s.streams, format.VideoStream)
	sound, silent := s.stream(format.AudioStream, s.mainSound())
	switch q {
	case asItIs:
		return true
	case soundOnly:
		return !hasPicture && (s.container == "mp3" || s.container == "m4a" && sound.Codec == "aac") && float64(s.size)*8 <= s.seconds*smallSoundBits
	}
	return s.container == "mp4" && picture.Codec == "h264" && picture.BitDepth <= 8 && picture.HDR == "" &&
		(silent != nil || sound.Codec == "aac" && s.playsByItself(sound)) && (&planRequest{Quality: q.height()}).fits(s)
}

// mostBytes is the room that a copy may need: its highest rate throughout, and a twentieth more for its index.
func (q Quality) mostBytes(s *source) int64 {
	return int64(s.seconds * float64(maxBitsPerSecond(q.height())+copySoundBits) / 8 * 1.05)
}

// options has ffmpeg make one MP4 with the main sound track in stereo, and the source's tags and chapters.
func (q Quality) options(s *source) ([]string, error) {
	var sound []string
	if track := s.mainSound(); track != noStream {
		sound = []string{
			"-map", fmt.Sprint("0:", track), "-c:a", "aac", "-aac_coder", "fast", "-b:a", strconv.Itoa(copySoundBits),
			"-af", "aformat=sample_rates=44100|48000:channel_layouts=mono|stereo",
		}
	}
	container := []string{"-max_muxing_queue_size", "8192", "-f", "mp4", "-movflags", "+faststart"}
	if q == soundOnly {
		if sound == nil || s.seconds == 0 {
			return nil, problem.Invalid("Alcove has found no sound in this file, so only the original can be copied.")
		}
		return slices.Concat(sound, container), nil
	}
	if err := (recipe{height: q.height(), audio: noStream, burn: noStream}).check(s); err != nil {
		return nil, err
	}
	picture, _ := s.picture()
	standardRange, err := mediafile.ToStandardRange(picture)
	// Software, since a low priority means nothing to the hardware that live conversion is using.
	with, bits := software(), maxBitsPerSecond(q.height())
	return slices.Concat([]string{
		"-map", fmt.Sprint("0:", picture.Index), "-fps_mode", "vfr",
		"-vf", "yadif=deint=interlaced," + shrinkTo(q.height()) + "," + standardRange + "setsar=1," + with.upload,
		"-maxrate", strconv.Itoa(bits), "-bufsize", strconv.Itoa(2 * bits),
	}, with.options(bits), sound, container), err
}
