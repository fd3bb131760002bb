package view

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

var errWithheld = problem.Invalid("This video is held back, because Alcove could not make a copy of it without its details.")

// Stripper sends copies of photos and videos that say nothing of where or how they were taken.
type Stripper struct {
	pictures *Pictures
	copying  *semaphore.Weighted
}

// NewStripper returns one that keeps its videos among pictures' own, until they are next pruned.
func NewStripper(pictures *Pictures) *Stripper { return &Stripper{pictures, semaphore.NewWeighted(1)} }

// SendPhoto answers with the largest picture of an item that viewer has been shown.
func (s *Stripper) SendPhoto(ctx context.Context, call *access.Call, viewer *access.Viewer, item ViewItem) error {
	picture, err := s.pictures.Get(ctx, viewer, item, Full)
	if err == nil {
		send(call, "image/jpeg", item.Version+"-"+string(Full), revalidate, bytes.NewReader(picture))
	}
	return err
}

// SendVideo answers with a video, or with a photo's motion, as an MP4 that has only its picture and sound.
func (s *Stripper) SendVideo(ctx context.Context, call *access.Call, viewer *access.Viewer, item ViewItem) error {
	file, err := s.openVideo(ctx, viewer, item)
	if err != nil {
		return err
	}
	defer file.Close()
	send(call, "video/mp4", item.Version+"-stripped", revalidate, file)
	return nil
}

// Open returns what SendPhoto gives of a photo, or SendVideo of a video.
func (s *Stripper) Open(ctx context.Context, viewer *access.Viewer, item ViewItem) (io.ReadCloser, error) {
	if item.Kind == library.PersonalVideos {
		return s.openVideo(ctx, viewer, item)
	}
	picture, err := s.pictures.Get(ctx, viewer, item, Full)
	return io.NopCloser(bytes.NewReader(picture)), err
}

func (s *Stripper) openVideo(ctx context.Context, viewer *access.Viewer, item ViewItem) (*os.File, error) {
	path := strings.TrimSuffix(s.pictures.path(item, "stripped"), ".jpg") + ".mp4"
	if file, err := os.Open(path); err == nil {
		return file, nil
	}
	if err := s.make(ctx, viewer, item, path); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	return file, problem.Cause(err)
}

func (s *Stripper) make(ctx context.Context, viewer *access.Viewer, item ViewItem, path string) error {
	var within photo.Section
	err := viewer.Read(ctx).Query(`SELECT motion_offset, motion_length FROM local_item_metadata WHERE item_id = ?`, item.ID).Scan(&within.Offset, &within.Length)
	role := iif(item.Kind == library.Photos && within.Length == 0, photo.LiveVideo, photo.Primary)
	handle, failure := viewer.ItemFile(ctx, item.ID, string(role))
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	if err := s.copying.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.copying.Release(1)
	if _, err := os.Stat(path); err == nil { // made during the wait
		return nil
	}
	source, _, err := handle.Open()
	if err != nil {
		return err
	}
	defer source.Close()
	if err := strip(ctx, source, within, path); err != nil {
		return cmp.Or(ctx.Err(), errWithheld) // the cause may name the file
	}
	return nil
}

func strip(ctx context.Context, source *os.File, within photo.Section, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if within.Length > 0 {
		carried, err := os.Create(path + ".source")
		if err != nil {
			return err
		}
		defer os.Remove(carried.Name())
		defer carried.Close()
		if _, err := io.Copy(carried, within.In(source)); err != nil {
			return err
		}
		source = carried
	}
	options, err := strippingOptions(ctx, source)
	if err != nil {
		return err
	}
	defer os.Remove(path + ".part")
	if err := ffmpeg.Remux(ctx, source, path+".part", options); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}

// strippingOptions allows only the codecs from whose frames a camera's notes can be taken out too.
func strippingOptions(ctx context.Context, source *os.File) ([]string, error) {
	type stream struct {
		Type  string `json:"codec_type"`
		Codec string `json:"codec_name"`
	}
	var probed struct{ Streams []stream }
	report, err := ffmpeg.Probe(ctx, source)
	if err = cmp.Or(err, json.Unmarshal(report, &probed)); err != nil {
		return nil, err
	}
	first := func(streamType string) string {
		if i := slices.IndexFunc(probed.Streams, func(s stream) bool { return s.Type == streamType }); i >= 0 {
			return probed.Streams[i].Codec
		}
		return ""
	}
	frames, known := map[string]string{
		"h264": "-bsf:v filter_units=remove_types=6", "hevc": "-bsf:v filter_units=remove_types=39|40 -tag:v hvc1",
		"av1": "-bsf:v filter_units=remove_types=5", "vp9": "",
	}[first("video")]
	if !known {
		return nil, errors.ErrUnsupported
	}
	return strings.Fields("-map 0:v:0 -map 0:a:0? -map_metadata -1 -map_metadata:s -1 -map_chapters -1 -c:v copy " + frames +
		" -c:a " + iif(first("audio") == "aac", "copy", "aac") + " -fflags +bitexact -movflags +faststart -f mp4"), nil
}
