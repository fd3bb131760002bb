package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type appPasswordCommands struct {
	Create appPasswordCreateCommand `cmd:"" help:"Print a user name and a new password for a music, reading or backup app."`
	List   appPasswordListCommand   `cmd:"" help:"List everyone's."`
	Revoke appPasswordRevokeCommand `cmd:"" help:"Stop one from working."`
}

type appPasswordCreateCommand struct {
	Label       string `required:"" help:"The app or device that will use it." placeholder:"TEXT"`
	Profile     string `help:"Whom it acts as, by name or id; the Owner without it." placeholder:"NAME"`
	HomeOnly    bool   `help:"Refuse it from outside the home network."`
	PhotoBackup bool   `help:"Let it add photos to the profile's Personal Space, by WebDAV at /dav."`
}

func (c *appPasswordCreateCommand) Run(ctx context.Context, admin *adminCommand) error {
	return with(ctx, admin.config(), func(a *app.App) error {
		made, err := a.CreateAppPassword(ctx, c.Profile, access.NewAppPassword{Label: c.Label, HomeOnly: c.HomeOnly, PhotoBackup: c.PhotoBackup})
		if err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(struct {
			User     string `json:"user"`
			Password string `json:"password"`
		}{made.User, made.Password})
	})
}

type appPasswordListCommand struct{}

func (appPasswordListCommand) Run(ctx context.Context, admin *adminCommand) error {
	return with(ctx, admin.config(), func(a *app.App) error {
		all, err := access.AppPasswords(a.Store.Read(ctx), db.ID{})
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tPROFILE\tCREATED\tLAST USED\tLABEL")
		for _, one := range all {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", one.ID, printable(one.ProfileName), dayOf(&one.CreatedAt), dayOf(one.LastUsedAt), printable(one.Label))
		}
		return table.Flush()
	})
}

func dayOf(at *time.Time) string {
	if at == nil {
		return "never"
	}
	return at.Local().Format(time.DateOnly)
}

type appPasswordRevokeCommand struct {
	ID db.ID `arg:"" help:"Its id, as listed."`
}

func (c *appPasswordRevokeCommand) Run(ctx context.Context, admin *adminCommand) error {
	return admin.printAfter(ctx, func(tx *db.Tx) (string, error) {
		if access.RevokeAppPassword(tx, c.ID) != nil {
			return "", fmt.Errorf("no app password has the id %s", c.ID)
		}
		return "The app password is revoked.", nil
	})
}
