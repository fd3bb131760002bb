package notify

import (
	"cmp"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const clockLayout = "15:04"

// Settings are the administrators' choices.
type Settings struct {
	// Routes has the channels of every Event in the Catalogue.
	Routes         map[Event][]string `json:"routes"`
	QuietHours     *QuietHours        `json:"quiet_hours"`
	IncludeDetails bool               `json:"include_details"`
}

// QuietHours are when nothing is sent outside. What happens in them is sent when they end.
type QuietHours struct {
	From     string `json:"from" example:"22:00"`
	Until    string `json:"until" example:"07:00"`
	TimeZone string `json:"time_zone" maxLength:"64" example:"Europe/Lisbon"`
}

// Check refuses hours that Cover could not tell.
func (q *QuietHours) Check() error {
	from, err := time.Parse(clockLayout, q.From)
	until, failure := time.Parse(clockLayout, q.Until)
	if cmp.Or(err, failure) != nil {
		return problem.Invalid("Quiet hours start and end at a time such as 22:00.")
	}
	if from.Equal(until) {
		return problem.Invalid("Quiet hours cannot end at the time they start.")
	}
	if _, err := time.LoadLocation(q.TimeZone); err != nil || q.TimeZone == "" {
		return problem.Invalid("%q is not a time zone. Give one such as Europe/Lisbon.", q.TimeZone)
	}
	q.From, q.Until = from.Format(clockLayout), until.Format(clockLayout)
	return nil
}

// Cover reports whether the clock on the wall is within them. Nil covers nothing.
func (q *QuietHours) Cover(now time.Time) bool {
	if q == nil {
		return false
	}
	zone, err := time.LoadLocation(q.TimeZone)
	if err != nil {
		zone = time.Local
	}
	clock := now.In(zone).Format(clockLayout)
	if q.From < q.Until {
		return q.From <= clock && clock < q.Until
	}
	return q.From <= clock || clock < q.Until
}

// Load returns the settings, with the default route for each event that nobody has chosen one for.
func Load(read db.Reader) (Settings, error) {
	s := Settings{Routes: map[Event][]string{}}
	for _, entry := range Catalogue() {
		s.Routes[entry.Event] = entry.Route
	}
	_, err := read.Query(`SELECT value_json FROM main.notification_settings WHERE setting_key = 'settings'`).Find(db.JSON(&s))
	return s, err
}

// Save stores settings that began as Load returned them.
func Save(tx *db.Tx, s Settings) {
	tx.Exec(`INSERT OR REPLACE INTO main.notification_settings VALUES ('settings', ?, ?)`, db.JSON(s), tx.Now)
}
