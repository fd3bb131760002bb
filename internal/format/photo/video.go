package photo

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/format/video"
)

func readVideo(file io.ReaderAt, size int64) (Facts, error) {
	found, recording, err := video.ReadRecording(file, size)
	if err != nil {
		return Facts{}, err
	}
	if !found.HasVideo() {
		return Facts{}, fmt.Errorf("%w as a photo or a video: it holds only sound", format.ErrUnknownFormat)
	}
	return Facts{
		Container: found.Container, MIMEType: mediafile.MIMEType(found.Container),
		Width: found.Width, Height: found.Height, Orientation: raster.Upright.Turned(recording.QuarterTurns),
		Taken: recordedAt(recording), Position: parseISO6709(recording.Location),
		Make: field.Line(recording.Make), Model: field.Line(recording.Model), ContentID: field.Line(recording.ContentID),
		Title: found.Title, Description: found.Description,
		DurationSeconds: found.DurationSeconds, Streams: found.Streams,
	}, nil
}

// recordedAt prefers a date in words, since trimming or exporting a video renews its header's.
func recordedAt(recording av.Recording) Moment {
	date := recording.Date
	if old, err := time.Parse(time.ANSIC, date); err == nil { // as AVI has it
		date = old.Format(time.DateTime)
	}
	moment := parseMoment(date, FromCamera)
	switch {
	case strings.HasSuffix(date, "Z") && !moment.IsZero():
		moment.Zone = InstantOnly
	case moment.IsZero() && !recording.Created.IsZero(), moment.DayOnly && sameDay(moment.Time, recording.Created):
		moment = Moment{Time: recording.Created, Source: FromCamera, Zone: InstantOnly}
	}
	if offset := parseOffset(recording.Offset); offset != nil && moment.Zone == InstantOnly {
		moment.Time, moment.Zone = moment.Time.In(offset), ZoneStated
	}
	return moment
}

// parseISO6709 reads "+52.4597+013.3220+051.178/", or the forms with minutes and seconds.
func parseISO6709(text string) *Position {
	var angles [2]float64
	for i, degreeDigits := range []int{2, 3} {
		if text == "" || (text[0] != '+' && text[0] != '-') {
			return nil
		}
		rest := strings.TrimLeft(text[1:], digits+".")
		unsigned := text[1 : len(text)-len(rest)]
		whole, _, _ := strings.Cut(unsigned, ".")
		angle := decimal(unsigned)
		switch len(whole) - degreeDigits {
		case 2:
			angle = math.Floor(angle/100) + math.Mod(angle, 100)/60
		case 4:
			angle = math.Floor(angle/10000) + math.Floor(math.Mod(angle, 10000)/100)/60 + math.Mod(angle, 100)/3600
		}
		if text[0] == '-' {
			angle = -angle
		}
		angles[i], text = angle, rest
	}
	return positionAt(angles[0], angles[1])
}
