package app

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/alcove-library/alcove/internal/core/mail"
	"github.com/alcove-library/alcove/internal/feature/notifications"
	"github.com/alcove-library/alcove/internal/feature/webhooks"
	"github.com/alcove-library/alcove/internal/provider/receiver"
)

// wireIntegrations makes the features that tell other programs what happens.
func (a *App) wireIntegrations() {
	client := receiver.New(a.Receivers, a.Version)
	a.Webhooks = &webhooks.Webhooks{Store: a.Store, Key: a.key, Client: client, Log: a.Log}
	a.Notifications = &notifications.Notifications{Store: a.Store, Key: a.key, Mailer: mail.New(a.key), Client: client, Log: a.Log}
}

// runIntegrations has group send until ctx ends.
func (a *App) runIntegrations(ctx context.Context, group *errgroup.Group) {
	for _, run := range []func(context.Context){a.Webhooks.Run, a.Notifications.Run} {
		group.Go(func() error {
			run(ctx)
			return nil
		})
	}
}
