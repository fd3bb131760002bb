// Package notifications shows administrators what core/notify has been told, and sends it on through their channels.
package notifications

import (
	"log/slog"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/mail"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/secrets"
	"github.com/alcove-library/alcove/internal/provider/receiver"
)

// Notifications keeps the channels and sends through them.
type Notifications struct {
	Store  *db.Store
	Key    *secrets.MachineKey
	Mailer *mail.Mailer
	Client *receiver.Client
	Log    *slog.Logger
}

// AddRoutes adds those of the inbox, the channels and the settings.
func (n *Notifications) AddRoutes(r *access.Router) {
	op := access.Administrators.Operation
	access.Route(r, op("GET /api/v1/notifications", "list-notifications", "List the inbox, newest first"), listInbox)
	access.Route(r, op("GET /api/v1/notifications/unread", "count-unread-notifications", "Count what is unread"), countUnread)
	access.Action(r, op("POST /api/v1/notifications/read", "read-notifications", "Mark everything up to a time as read"), markAllRead)
	access.Action(r, op("PATCH /api/v1/notifications/{id}", "mark-notification", "Mark one as read or unread"), markOne)

	access.Route(r, op("GET /api/v1/notification-settings", "get-notification-settings", "Get the routes, quiet hours and whether details are sent"), getSettings)
	access.Action(r, op("PATCH /api/v1/notification-settings", "change-notification-settings", "Change them"), changeSettings)

	access.Route(r, op("GET /api/v1/notification-channels", "list-notification-channels", "List the channels, email first"), n.listChannels)
	access.Route(r, op("POST /api/v1/notification-channels", "create-notification-channel", "Add a channel").Creating(), n.createChannel)
	access.Action(r, op("PUT /api/v1/notification-channels/{channel}", "change-notification-channel", "Change where one leads"), n.changeChannel)
	access.Action(r, op("PATCH /api/v1/notification-channels/{channel}", "switch-notification-channel", "Switch one on or off"), switchChannel)
	access.Action(r, op("DELETE /api/v1/notification-channels/{channel}", "delete-notification-channel", "Delete one"), deleteChannel)
	access.Action(r, op("POST /api/v1/notification-channels/{channel}/test", "test-notification-channel", "Send a test, even in quiet hours"), n.test)
}
