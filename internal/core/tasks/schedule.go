package tasks

import (
	"fmt"
	"time"
)

// Schedule says when a task runs, by the server's clock. Its zero value is never, but for Run now.
type Schedule struct {
	unit  unit
	every time.Duration
	// day is of the week or of the month.
	day, hour, minute int
}

type unit int

const (
	never unit = iota
	interval
	daily
	weekly
	monthly
)

// Every runs a task at once, and again that long after each start.
func Every(every time.Duration) Schedule { return Schedule{unit: interval, every: every} }

// Daily runs a task each day at a time.
func Daily(hour, minute int) Schedule { return Schedule{unit: daily, hour: hour, minute: minute} }

// Weekly runs a task on one day of each week.
func Weekly(day time.Weekday, hour, minute int) Schedule {
	return Schedule{unit: weekly, day: int(day), hour: hour, minute: minute}
}

// Monthly runs a task on one day of each month, or on the last of a month that is too short.
func Monthly(day, hour, minute int) Schedule {
	return Schedule{unit: monthly, day: day, hour: hour, minute: minute}
}

// After returns the first time after t that the schedule names, in t's zone, or the zero time for never.
func (s Schedule) After(t time.Time) time.Time {
	switch s.unit {
	case never:
		return time.Time{}
	case interval:
		return t.Add(s.every)
	}
	year, month, day := t.Date()
	for ; ; day++ {
		// Days are counted in UTC, which has no hour that a change of the clocks skips or repeats.
		date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
		if at := time.Date(year, month, day, s.hour, s.minute, 0, 0, t.Location()); s.fallsOn(date) && at.After(t) {
			return at
		}
	}
}

func (s Schedule) fallsOn(date time.Time) bool {
	switch s.unit {
	case weekly:
		return int(date.Weekday()) == s.day%7
	case monthly:
		return date.Day() == s.day || (date.Day() < s.day && date.AddDate(0, 0, 1).Day() == 1)
	}
	return true
}

// String puts the schedule in words.
func (s Schedule) String() string {
	at := fmt.Sprintf("%02d:%02d", s.hour, s.minute)
	switch {
	case s.unit == never:
		return "Only when asked"
	case s.unit == daily:
		return "Every day at " + at
	case s.unit == weekly:
		return fmt.Sprintf("Every %s at %s", time.Weekday(s.day), at)
	case s.unit == monthly:
		return fmt.Sprintf("On day %d of each month at %s", s.day, at)
	case s.every%(24*time.Hour) == 0:
		return everySo(int(s.every.Hours())/24, "day")
	case s.every%time.Hour == 0:
		return everySo(int(s.every.Hours()), "hour")
	}
	return everySo(int(s.every.Minutes()), "minute")
}

func everySo(count int, unit string) string {
	if count <= 1 {
		return "Every " + unit
	}
	return fmt.Sprintf("Every %d %ss", count, unit)
}
