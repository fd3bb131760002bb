package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/alcove-library/alcove/internal/app"
)

type checkCommand struct{ storeFlags }

func (c *checkCommand) Run(ctx context.Context) error {
	if _, err := os.Stat(app.StorePath(c.Data)); errors.Is(err, fs.ErrNotExist) {
		_, err := fmt.Printf("There is no store in %s yet, so there is nothing to check.\n", c.Data)
		return err
	}
	config := c.config()
	config.Reset = false
	return with(ctx, config, func(a *app.App) error {
		damaged := false
		for _, finding := range a.Check(ctx) {
			if len(finding.Damage)+len(finding.Notes) == 0 {
				fmt.Printf("ok      %s\n", finding.Check)
			}
			for _, note := range finding.Notes {
				fmt.Printf("note    %s: %s\n", finding.Check, printable(note))
			}
			for _, damage := range finding.Damage {
				fmt.Printf("DAMAGE  %s: %s\n", finding.Check, printable(damage))
				damaged = true
			}
		}
		if damaged {
			return errors.New("the store is damaged")
		}
		return nil
	})
}
