package scan

import (
	"io"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/photo"
)

func readAsPhoto(kind library.Kind, path string) bool {
	if kind != library.Mixed {
		return kind == library.Photos || kind == library.PersonalVideos
	}
	sort := photo.SortByName(path)
	return sort != photo.NotAPhoto && sort != photo.Video && sort != photo.JSONSidecar
}

func (in Inspection) readPhoto(kind library.Kind, path string, file io.ReaderAt, size int64) error {
	read := photo.Read
	if sort := photo.SortByName(path); sort == photo.XMPSidecar || sort == photo.JSONSidecar {
		read = func(file io.ReaderAt, size int64) (photo.Facts, error) {
			contents, err := format.ReadDocument(file, size)
			if err != nil {
				return photo.Facts{}, err
			}
			return photo.ReadSidecar(contents)
		}
	}
	facts, err := read(file, size)
	if err != nil {
		return err
	}
	in["kind"] = kind
	in.describe(&format.Facts{
		Container: facts.Container, Title: facts.Title, Description: facts.Description,
		Width: facts.Width, Height: facts.Height, DurationSeconds: facts.DurationSeconds, Streams: facts.Streams,
	})
	in.describeMoment(facts.Taken)
	if facts.Position != nil {
		in["latitude"], in["longitude"] = facts.Position.Latitude, facts.Position.Longitude
	}
	set(in, "mime_type", facts.MIMEType)
	set(in, "orientation", facts.Orientation)
	set(in, "camera_make", facts.Make)
	set(in, "camera_model", facts.Model)
	set(in, "lens", facts.Lens)
	set(in, "exposure_seconds", facts.ExposureSeconds)
	set(in, "aperture", facts.Aperture)
	set(in, "iso", facts.ISO)
	set(in, "focal_length_mm", facts.FocalLengthMM)
	setList(in, "keywords", facts.Keywords)
	setList(in, "people", facts.People)
	set(in, "rating", facts.Rating)
	set(in, "favorite", facts.Favorite)
	set(in, "archived", facts.Archived)
	set(in, "content_id", facts.ContentID)
	for key, section := range map[string]photo.Section{"motion_video": facts.Motion, "preview": facts.Preview} {
		if section.Length > 0 {
			in[key] = Inspection{"offset": section.Offset, "length": section.Length}
		}
	}
	return nil
}

// describeMoment keeps a time in UTC out of captured_at, which is always what a local clock showed.
func (in Inspection) describeMoment(taken photo.Moment) {
	const wallTime = "2006-01-02T15:04:05"
	switch {
	case taken.IsZero():
		return
	case taken.Zone == photo.InstantOnly:
		in["captured_at_utc"] = taken.Time.Format(wallTime + "Z")
	default:
		in["captured_at"] = taken.Time.Format(wallTime)
	}
	if taken.HasOffset() {
		in["captured_offset"] = taken.Time.Format("-07:00")
	}
	set(in, "captured_milliseconds", taken.Time.Nanosecond()/1e6)
	set(in, "captured_day_only", taken.DayOnly)
	in["captured_source"] = taken.Source
}
