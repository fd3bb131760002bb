package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/approval"
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/feature/devices"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type adminCommand struct {
	storeFlags
	Key struct {
		Create keyCreateCommand `cmd:"" help:"Print a new API key, which acts as the Owner."`
		List   keyListCommand   `cmd:"" help:"List the keys that work."`
		Revoke keyRevokeCommand `cmd:"" help:"Stop a key from working."`
	} `cmd:"" help:"Make and revoke API keys."`
	AppPassword   appPasswordCommands  `cmd:"" help:"Make and revoke passwords for other apps."`
	SetupCode     setupCodeCommand     `cmd:"" help:"Print a new code for first-run setup."`
	ResetPassword resetPasswordCommand `cmd:"" help:"Set a new password, read from the terminal or standard input."`
}

// printAfter makes a change, and prints its result once it is stored.
func (c *adminCommand) printAfter(ctx context.Context, change func(*db.Tx) (string, error)) error {
	return with(ctx, c.config(), func(a *app.App) error {
		var result string
		err := a.Store.Write(ctx, "", func(tx *db.Tx) (err error) {
			result, err = change(tx)
			return err
		})
		if err == nil {
			_, err = fmt.Println(result)
		}
		return err
	})
}

type keyCreateCommand struct {
	Label string      `required:"" help:"What will use it." placeholder:"TEXT"`
	Role  access.Role `enum:"administrator,curator,consumer" default:"administrator" help:"What it may do: ${enum}."`
}

func (c *keyCreateCommand) Run(ctx context.Context, admin *adminCommand) error {
	return admin.printAfter(ctx, func(tx *db.Tx) (string, error) {
		owner, err := household.Owner(tx)
		if err != nil {
			return "", err
		}
		return devices.IssueKey(tx, approval.Console(), owner, devices.NewKey{Label: c.Label, Role: c.Role})
	})
}

type keyListCommand struct{}

func (keyListCommand) Run(ctx context.Context, admin *adminCommand) error {
	return with(ctx, admin.config(), func(a *app.App) error {
		keys, err := access.Keys(a.Store.Read(ctx))
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tROLE\tCREATED\tLAST USED\tLABEL")
		for _, key := range keys {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", key.ID, key.Role, dayOf(&key.CreatedAt), dayOf(key.LastUsedAt), printable(key.Label))
		}
		return table.Flush()
	})
}

type keyRevokeCommand struct {
	ID db.ID `arg:"" help:"The key's id, as listed."`
}

func (c *keyRevokeCommand) Run(ctx context.Context, admin *adminCommand) error {
	return admin.printAfter(ctx, func(tx *db.Tx) (string, error) { return "The key is revoked.", access.RevokeKey(tx, c.ID) })
}

type setupCodeCommand struct{}

func (setupCodeCommand) Run(ctx context.Context, admin *adminCommand) error {
	return admin.printAfter(ctx, signin.NewSetupCode)
}

type resetPasswordCommand struct {
	Email string `help:"Whose; the Owner's without it."`
}

func (c *resetPasswordCommand) Run(ctx context.Context, admin *adminCommand) error {
	password, err := askSecret(ctx, "New password: ", "Once more: ")
	if err != nil {
		return err
	}
	return admin.printAfter(ctx, func(tx *db.Tx) (string, error) {
		account, err := signin.ResetPassword(tx, c.Email, password)
		return account.Email + " has the new password, and is signed out everywhere.", err
	})
}
