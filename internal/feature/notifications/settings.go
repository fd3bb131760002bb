package notifications

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// NotificationRoute says where one event goes.
type NotificationRoute struct {
	Event    notify.Event `json:"event"`
	Title    string       `json:"title"`
	Channels []string     `json:"channels" doc:"Their ids, or inbox."`
}

// NotificationSettings are the administrators' choices.
type NotificationSettings struct {
	Routes         []NotificationRoute `json:"routes"`
	QuietHours     *notify.QuietHours  `json:"quiet_hours,omitempty"`
	IncludeDetails bool                `json:"include_details" doc:"Without it, only the title of a notification leaves the machine."`
}

func getSettings(ctx context.Context, call *access.Call, _ *struct{}) (NotificationSettings, error) {
	s, err := notify.Load(call.Read(ctx))
	shown := NotificationSettings{QuietHours: s.QuietHours, IncludeDetails: s.IncludeDetails}
	for _, entry := range notify.Catalogue() {
		shown.Routes = append(shown.Routes, NotificationRoute{entry.Event, entry.Title, append([]string{}, s.Routes[entry.Event]...)})
	}
	return shown, err
}

// NotificationSettingsChange leaves alone what it does not name.
type NotificationSettingsChange struct {
	Routes         map[notify.Event][]string `json:"routes,omitempty" doc:"For each event named, all of its channels."`
	QuietHours     *notify.QuietHours        `json:"quiet_hours,omitempty" doc:"With from and until both empty, there are none."`
	IncludeDetails *bool                     `json:"include_details,omitempty"`
}

func changeSettings(ctx context.Context, call *access.Call, in *struct{ Body NotificationSettingsChange }) error {
	return call.Write(ctx, func(tx *db.Tx) error {
		s, err := notify.Load(tx)
		if err != nil {
			return err
		}
		for event, channels := range in.Body.Routes {
			if err := checkRoute(tx, event, channels); err != nil {
				return err
			}
			s.Routes[event] = slices.Compact(slices.Sorted(slices.Values(channels)))
			tx.Exec(`DELETE FROM notification_rate_marks WHERE event_id = ? AND channel_id NOT IN (SELECT value FROM json_each(?))`,
				event, db.JSON(append(channels, notify.Inbox)))
		}
		if hours := in.Body.QuietHours; hours != nil && hours.From+hours.Until == "" {
			s.QuietHours = nil
		} else if hours != nil {
			s.QuietHours, err = hours, hours.Check()
		}
		if details := in.Body.IncludeDetails; details != nil {
			if *details && !s.IncludeDetails {
				err = cmp.Or(err, call.RequireProof())
			}
			s.IncludeDetails = *details
		}
		notify.Save(tx, s)
		return err
	})
}

func checkRoute(read db.Reader, event notify.Event, channels []string) error {
	if event.Entry().Title == "" {
		return problem.Invalid("%q is not an event that is notified.", event)
	}
	var unknown string
	found, err := read.Query(`SELECT value FROM json_each(?) WHERE value NOT IN (?, ?) EXCEPT SELECT id FROM notification_channels`,
		db.JSON(append([]string{}, channels...)), notify.Inbox, notify.Email).Find(&unknown)
	if found {
		return problem.Invalid("There is no channel %q.", unknown)
	}
	return err
}

// reroute changes the route of every event.
func reroute(tx *db.Tx, change func(notify.Entry, []string) []string) error {
	s, err := notify.Load(tx)
	for _, entry := range notify.Catalogue() {
		s.Routes[entry.Event] = change(entry, s.Routes[entry.Event])
	}
	notify.Save(tx, s)
	return err
}
