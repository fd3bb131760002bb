package photo

import (
	"strings"
	"time"
)

// Moment is when a picture was taken, and how that is known.
type Moment struct {
	// Time shows what a clock on the spot showed, at its offset from UTC. Only
	// before Settle may either be unknown, as Zone says.
	Time   time.Time
	Source TimeSource
	Zone   ZoneSource
	// DayOnly means that no hour is known. Time is then noon, which no offset moves to another day.
	DayOnly bool
}

// TimeSource says where a time came from. The values are fit to store.
type TimeSource string

// The sources of a time, the most trusted first.
const (
	// FromXMPSidecar is a time that a person or their photo manager set.
	FromXMPSidecar TimeSource = "xmp_sidecar"
	// FromCamera is a time of capture within the file.
	FromCamera  TimeSource = "camera"
	FromTakeout TimeSource = "takeout_sidecar"
	FromName    TimeSource = "name"
	// FromLastEdit is the time at which a program last saved the picture.
	FromLastEdit TimeSource = "last_edit"
	FromFileTime TimeSource = "file_time"
)

// ZoneSource says where a time's offset from UTC came from. The values are fit to store.
type ZoneSource string

// The sources of an offset. Settle returns neither of the first two.
const (
	// WallOnly is a clock's reading with no offset. Time holds it as if in UTC.
	WallOnly ZoneSource = ""
	// InstantOnly is a true instant, in UTC, whose local time is unknown.
	InstantOnly ZoneSource = "utc"
	// ZoneStated is an offset that was written with the time.
	ZoneStated ZoneSource = "stated"
	// ZoneFromUTC is the difference from the same moment in UTC, as GPS or a sidecar gave it.
	ZoneFromUTC ZoneSource = "derived"
	// ZoneFromPlace is that of the time zone in which the picture was taken.
	ZoneFromPlace ZoneSource = "place"
	// ZoneAssumed is the household's own, for want of anything better.
	ZoneAssumed ZoneSource = "assumed"
)

// IsZero reports whether there is no time.
func (m Moment) IsZero() bool { return m.Source == "" }

// HasOffset reports whether both the local time and the instant are known, or assumed.
func (m Moment) HasOffset() bool { return m.Zone != WallOnly && m.Zone != InstantOnly }

// wall returns the clock's reading as if in UTC.
func (m Moment) wall() time.Time { return sameReading(m.Time, time.UTC) }

func sameReading(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone)
}

func sameDay(a, b time.Time) bool { return a.Year() == b.Year() && a.YearDay() == b.YearDay() }

// or returns m, unless weaker is its better. Where both tell of the same second or day, the fuller account stands.
func (m Moment) or(weaker Moment) Moment {
	switch {
	case weaker.IsZero():
		return m
	case m.IsZero(), m.Source == FromLastEdit && weaker.Source != FromLastEdit:
		return weaker
	case m.DayOnly && weaker.Zone != InstantOnly && weaker.Source != FromLastEdit && sameDay(m.Time, weaker.Time):
		return weaker
	case m.Zone == WallOnly && weaker.Zone != InstantOnly && m.wall().Unix() == weaker.wall().Unix():
		if weaker.HasOffset() && weaker.Source != FromLastEdit {
			m.Time, m.Zone = sameReading(m.Time, weaker.Time.Location()), weaker.Zone
		}
		fallthrough
	case m.Zone == weaker.Zone && m.Time.Unix() == weaker.Time.Unix():
		if m.Time.Nanosecond() == 0 {
			m.Time = m.Time.Add(time.Duration(weaker.Time.Nanosecond()))
		}
	}
	return m
}

// against gives a wall time the offset by which it differs from the same moment
// in UTC. A difference that is no time zone's shows a wrong clock or a stale fix.
func (m Moment) against(utc time.Time) Moment {
	if m.IsZero() || m.DayOnly || m.Zone != WallOnly || utc.IsZero() {
		return m
	}
	if offset, plausible := offsetBetween(m.Time, utc); plausible {
		m.Time, m.Zone = sameReading(m.Time, offset), ZoneFromUTC
	}
	return m
}

func offsetBetween(wall, utc time.Time) (offset *time.Location, plausible bool) {
	const leeway = 3 * time.Minute
	difference := wall.Sub(utc)
	rounded := difference.Round(15 * time.Minute)
	if rounded < -12*time.Hour || rounded > 14*time.Hour || (difference-rounded).Abs() > leeway {
		return nil, false
	}
	switch rounded.Minutes() {
	case -570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825:
		plausible = true
	}
	return time.FixedZone("", int(rounded.Seconds())), plausible || rounded%time.Hour == 0
}

// parseMoment reads a time as EXIF, XMP and QuickTime write it: "2023:01:05 12:34:56",
// "2023-01-05T12:34:56.78+01:00", "2023-01-05".
func parseMoment(text string, source TimeSource) Moment {
	parts, count := [6]int{3: 12}, 0
	for ; count < len(parts); count++ {
		rest, width := text, 4
		if count > 0 {
			separators := [...]string{1: ":-/.", ":-/.", " T", ":", ":"}[count]
			if width = 2; text != "" && strings.IndexByte(separators, text[0]) >= 0 {
				rest = text[1:]
			}
		}
		value, ok := number(rest, width)
		if !ok {
			break
		}
		parts[count], text = value, rest[width:]
	}
	wall, valid := wallTime(parts)
	if count < 3 || !valid {
		return Moment{}
	}
	if fraction, found := strings.CutPrefix(text, "."); found {
		wall, text = wall.Add(subSeconds(fraction)), strings.TrimLeft(fraction, digits)
	}
	return Moment{Time: wall, Source: source, DayOnly: count == 3}.atOffset(text)
}

// atOffset completes a wall time with an offset such as "+01:00", "-0800" or "Z".
func (m Moment) atOffset(text string) Moment {
	if offset := parseOffset(text); offset != nil && !m.IsZero() && m.Zone == WallOnly {
		m.Time, m.Zone = sameReading(m.Time, offset), ZoneStated
	}
	return m
}

func parseOffset(text string) *time.Location {
	if text = strings.TrimSpace(text); text == "Z" {
		return time.UTC
	}
	if text == "" || (text[0] != '+' && text[0] != '-') {
		return nil
	}
	hours, ok := number(text[1:], 2)
	if !ok {
		return nil
	}
	minutes, _ := number(strings.TrimPrefix(text[3:], ":"), 2)
	if hours > 14 || minutes > 59 {
		return nil
	}
	seconds := hours*3600 + minutes*60
	if text[0] == '-' {
		seconds = -seconds
	}
	return time.FixedZone("", seconds)
}

// wallTime refuses what is no date, and the first instant of a computer's calendar, which means "not set".
func wallTime(p [6]int) (wall time.Time, valid bool) {
	const firstPhotograph, lastYear = 1826, 2200
	wall = time.Date(p[0], time.Month(p[1]), p[2], p[3], p[4], min(p[5], 59), 0, time.UTC)
	unset := wall.Unix() == 0 || p == [6]int{1904, 1, 1}
	return wall, p[0] >= firstPhotograph && p[0] <= lastYear && int(wall.Month()) == p[1] && wall.Day() == p[2] &&
		p[3] < 24 && p[4] < 60 && p[5] <= 60 && !unset
}

const digits = "0123456789"

// number reads exactly width digits from the start of text.
func number(text string, width int) (value int, ok bool) {
	if len(text) < width {
		return 0, false
	}
	for _, c := range []byte(text[:width]) {
		if c < '0' || c > '9' {
			return 0, false
		}
		value = value*10 + int(c-'0')
	}
	return value, true
}

// subSeconds reads the digits that follow a decimal point.
func subSeconds(text string) (fraction time.Duration) {
	for unit := time.Second / 10; text != "" && text[0] >= '0' && text[0] <= '9'; unit, text = unit/10, text[1:] {
		fraction += time.Duration(text[0]-'0') * unit
	}
	return fraction
}
