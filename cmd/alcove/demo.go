package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/feature/demo"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/platform/db"
)

type demoCommand struct {
	Listen string `help:"The address to serve on, which must be this computer's own." default:"127.0.0.1:7420" placeholder:"ADDR"`
	// ALCOVE_DATA is not read here: it names a real library, which the demo must not join.
	Data    string `help:"Keep the demo in this folder, instead of one that is deleted afterwards." placeholder:"DIR"`
	WriteTo string `help:"Only write the invented files, into this folder." placeholder:"DIR"`
}

// Validate keeps the demo, which has no password, to this computer.
func (c *demoCommand) Validate() error {
	host, port, err := net.SplitHostPort(c.Listen)
	switch {
	case err != nil:
		return fmt.Errorf("%q is not an address such as 127.0.0.1:7420", c.Listen)
	case host == "":
		c.Listen = net.JoinHostPort("127.0.0.1", port)
	case host != "localhost" && !net.ParseIP(host).IsLoopback():
		return fmt.Errorf("the demo has no password, so it is served to this computer alone, not on %s", c.Listen)
	}
	return nil
}

func (c *demoCommand) Run(ctx context.Context) error {
	if c.WriteTo != "" {
		return demo.Write(ctx, c.WriteTo)
	}
	ports, err := app.Listen(c.Listen, "")
	if err != nil {
		return err
	}
	defer ports.Close()
	if c.Data == "" {
		if c.Data, err = os.MkdirTemp("", "alcove-demo-"); err != nil {
			return err
		}
		defer os.RemoveAll(c.Data)
	}
	media := filepath.Join(c.Data, "demo-library")
	if _, err := os.Stat(app.StorePath(c.Data)); err == nil {
		if _, err := os.Stat(media); err != nil {
			return errors.New("that data folder holds a real library; give the demo one of its own")
		}
	}

	fmt.Fprintln(os.Stderr, "Writing an invented library…")
	if err := demo.Write(ctx, media); err != nil {
		return err
	}
	additions, err := app.PlanFolders([]string{media}, "")
	if err != nil {
		return err
	}
	config := storeFlags{Data: c.Data}.config()
	config.Exclusive, config.Reach.Listen = true, c.Listen
	return app.Reopening(ctx, config, func(a *app.App, _ bool) error {
		if err := a.AddFolders(ctx, additions); err != nil {
			return err
		}
		if _, err := a.ScanAll(ctx); err != nil {
			return err
		}
		var token string
		err := a.Store.Write(ctx, "", func(tx *db.Tx) (err error) {
			token, err = signin.NewOwnerLink(tx)
			return err
		})
		if err != nil {
			return err
		}
		fmt.Printf("The demo is ready. Open this link to sign in, and press Ctrl-C here when you are done:\n\n  %s/sign-in?token=%s\n\n",
			address(a, ports), token)
		return a.Serve(ctx, ports, watching(0))
	})
}
