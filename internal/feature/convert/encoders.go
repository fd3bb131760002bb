package convert

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"

	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// encoder is one way of making H.264.
type encoder struct {
	name  string
	setUp []string
	// upload is the last filter, which hands frames over in the form that it takes.
	upload string
	tuning []string
	// byQuality means that it needs no bit rate to aim at, only the cap.
	byQuality bool
}

func (e encoder) options(maxBits int) []string {
	options := append([]string{"-c:v", e.name, "-profile:v", "high"}, e.tuning...)
	if e.byQuality {
		return options
	}
	return append(options, "-b:v", strconv.Itoa(maxBits*3/4))
}

func software() encoder {
	// Stitchable makes every run write the same header, which all the segments share.
	return encoder{
		name: "libx264", upload: "format=yuv420p", byQuality: true,
		tuning: []string{"-preset", "veryfast", "-crf", "22", "-x264-params", "stitchable=1"},
	}
}

// hardwareEncoders lists those worth a trial on this system, best first.
func hardwareEncoders() []encoder {
	if runtime.GOOS == "darwin" {
		return []encoder{{name: "h264_videotoolbox", upload: "format=nv12"}}
	}
	all := []encoder{
		{name: "h264_nvenc", upload: "format=yuv420p"},
		{name: "h264_qsv", upload: "format=nv12"},
	}
	devices, _ := filepath.Glob("/dev/dri/renderD*") // the pattern is well formed
	for _, device := range devices {
		all = append(all, encoder{name: "h264_vaapi", setUp: []string{"-vaapi_device", device}, upload: "format=nv12,hwupload"})
	}
	return all
}

// encoders chooses the encoder, by trial, when one is first needed.
type encoders struct {
	candidates []encoder
	log        *slog.Logger

	mutex  sync.Mutex
	chosen *encoder
}

func (e *encoders) best(ctx context.Context) (encoder, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.chosen != nil {
		return *e.chosen, nil
	}
	chosen := software()
	for _, candidate := range e.candidates {
		// The answer serves everyone, so it must not depend on this caller's staying.
		err := ffmpeg.TryEncoder(context.WithoutCancel(ctx), candidate.setUp,
			append([]string{"-vf", candidate.upload}, candidate.options(maxBitsPerSecond(480))...))
		if errors.Is(err, tools.ErrMissing) {
			return encoder{}, err
		}
		if err == nil {
			chosen = candidate
			break
		}
		e.log.Debug("a hardware encoder failed its trial", "encoder", candidate.name, "cause", err)
	}
	e.log.Info("video will be converted", "encoder", chosen.name)
	e.chosen = &chosen
	return chosen, nil
}

// giveUp stops the use of hardware that failed where software did not.
func (e *encoders) giveUp(failed encoder, cause error) {
	e.log.Warn("a hardware encoder failed, so software takes over until Alcove is restarted", "encoder", failed.name, "cause", cause)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.chosen = new(software())
}
