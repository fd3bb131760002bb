package tasks

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestSchedulesFollowTheCalendarAndTheClocks(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	testenv.Must(t, err)
	const layout = "2006-01-02 15:04"
	for _, c := range []struct {
		schedule          Schedule
		words, from, next string
	}{
		{Daily(3, 0), "Every day at 03:00", "2027-12-31 03:00", "2028-01-01 03:00"},
		{Daily(2, 30), "Every day at 02:30", "2027-03-27 02:30", "2027-03-28 03:30"}, // an hour that is skipped
		{Daily(2, 30), "Every day at 02:30", "2027-10-31 02:30", "2027-11-01 02:30"}, // and one that comes twice
		{Weekly(time.Sunday, 4, 0), "Every Sunday at 04:00", "2027-01-04 00:00", "2027-01-10 04:00"},
		{Monthly(31, 1, 0), "On day 31 of each month at 01:00", "2027-01-31 01:00", "2027-02-28 01:00"},
		{Every(time.Hour), "Every hour", "2027-01-01 10:15", "2027-01-01 11:15"},
		{Every(48 * time.Hour), "Every 2 days", "2027-01-01 10:15", "2027-01-03 10:15"},
		{Schedule{}, "Only when asked", "2027-01-01 10:15", "0001-01-01 00:00"},
	} {
		from, err := time.ParseInLocation(layout, c.from, berlin)
		testenv.Must(t, err)
		testenv.Equal(t, "after "+c.from, [2]string{c.schedule.String(), c.schedule.After(from).Format(layout)}, [2]string{c.words, c.next})
	}
}

// Among these are clocks that change at midnight, by half an hour, and on either side of Greenwich.
func TestADailyTaskRunsOnceForEachDayWhereverTheClocksChange(t *testing.T) {
	for _, name := range []string{"Europe/London", "America/New_York", "America/Santiago", "America/Havana", "Australia/Lord_Howe"} {
		zone, err := time.LoadLocation(name)
		testenv.Must(t, err)
		for minutes := 0; minutes < 24*60; minutes += 30 {
			schedule := Daily(minutes/60, minutes%60)
			first := schedule.After(time.Date(2027, 1, 1, 0, 0, 0, 0, zone))
			at := first
			for range 365 {
				at = schedule.After(at.Add(20 * time.Second)) // it starts a little late
			}
			testenv.Equal(t, name+": "+schedule.String(), at.String(), first.AddDate(1, 0, 0).String())
		}
	}
}
