package photo

import (
	"cmp"
	"time"
)

// Evidence is all that is known of one item.
type Evidence struct {
	// Name and Modified are the primary file's.
	Name     string
	Modified time.Time
	// File is what Read made of the primary file; zero if it could not.
	File Facts
	// Companions are what Read made of its RAW file or Live Photo video. They only fill gaps.
	Companions []Facts
	// Sidecars are from ReadSidecar.
	Sidecars []Facts
}

// Zones is what Settle may know of time zones.
type Zones struct {
	// At returns the time zone of a place, or nil. It may itself be nil.
	At func(latitude, longitude float64) *time.Location
	// Home is assumed where nothing else tells; UTC if nil.
	Home *time.Location
}

// Settle returns an item's facts. An XMP sidecar holds a person's edits, so it
// overrules the file; a Takeout sidecar fills its gaps. Failing all of those, the
// time is the name's, then that of the last edit, and last the file's.
//
// Taken is always complete: its Time has a fixed offset, its date is the day on
// which the picture was taken wherever it is looked at, and it sorts by the true instant.
func Settle(evidence Evidence, zones Zones) Facts {
	facts := evidence.File
	for _, companion := range evidence.Companions {
		facts.fillFrom(&companion)
	}
	var inUTC time.Time
	for _, sidecar := range evidence.Sidecars {
		if sidecar.Container == takeoutContainer {
			facts.fillFrom(&sidecar)
			inUTC = cmp.Or(inUTC, sidecar.Taken.Time)
		} else {
			facts.overruleWith(sidecar)
		}
	}
	home := cmp.Or(zones.Home, time.UTC)
	taken := facts.Taken
	if taken.IsZero() || taken.Source == FromLastEdit || taken.Zone == InstantOnly {
		taken = evidence.withName(taken, home)
	}
	if taken.IsZero() {
		taken = Moment{Time: evidence.Modified.UTC(), Source: FromFileTime, Zone: InstantOnly}
	}

	if !taken.HasOffset() && facts.Position != nil && zones.At != nil {
		if zone := zones.At(facts.Position.Latitude, facts.Position.Longitude); zone != nil {
			taken = taken.in(zone, ZoneFromPlace)
		}
	}
	// Google takes a time with no offset for UTC, so agreement with it says nothing.
	if taken.Time.Unix() != inUTC.Unix() {
		taken = taken.against(inUTC)
	}
	if !taken.HasOffset() {
		taken = taken.in(home, ZoneAssumed)
	}
	facts.Taken = taken
	return facts
}

// withName takes the name's time for want of a better, or lets it give an instant its local time.
func (e *Evidence) withName(taken Moment, home *time.Location) Moment {
	named := TakenByName(e.Name)
	switch {
	case named.IsZero():
		return taken
	case taken.Zone != InstantOnly:
		// A file last changed on the very day that it names has most likely kept its time.
		if local := e.Modified.In(home); named.DayOnly && sameDay(local, named.Time) {
			named.Time, named.DayOnly = sameReading(local, time.UTC), false
		}
		return named
	case named.DayOnly || named.Zone != WallOnly:
		return taken
	}
	// Android names a video by the local time of its start, and stamps it with the UTC of its end.
	for _, seconds := range []float64{e.File.DurationSeconds, 0} {
		start := taken.Time.Add(-time.Duration(seconds * float64(time.Second)))
		if derived := named.against(start); derived.HasOffset() && !derived.Time.Equal(named.Time) {
			derived.Source = taken.Source
			return derived
		}
	}
	return taken
}

// in completes a time with the offset that zone had then.
func (m Moment) in(zone *time.Location, source ZoneSource) Moment {
	local := m.Time.In(zone)
	if m.Zone == WallOnly {
		local = sameReading(m.Time, zone)
	}
	// Before standard time, offsets had seconds, which RFC 3339 cannot write.
	_, offset := local.Zone()
	fixed := time.FixedZone("", offset/60*60)
	if m.Zone == WallOnly {
		m.Time = sameReading(m.Time, fixed)
	}
	m.Time, m.Zone = m.Time.In(fixed), source
	return m
}
