package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

const (
	kindHelp      = "movies, tv, youtube, other_videos, adult_content, music, audiobooks, other_audio, books, comics, other_reading, photos, personal_videos or documents"
	problemsShown = 20
)

type kindFlag string

func (k kindFlag) Validate() error {
	_, err := library.ParseKind(string(k))
	return err
}

func (kindFlag) Choices() []string {
	return strings.Split(strings.Replace(kindHelp, " or ", ", ", 1), ", ")
}

type folderFlags struct {
	Folders []string `arg:"" optional:"" name:"folder" help:"Folders to add. Alcove remembers them, and never changes what is in them."`
	Kind    kindFlag `help:"What the folders hold: ${kinds}. Without it, names such as Movies or Music tell, and other files are sorted by what they are."`
}

type scanCommand struct {
	folderFlags
	storeFlags
	JSON bool `name:"json" help:"Print the counts as JSON."`
}

func (c *scanCommand) Run(ctx context.Context) error {
	additions, err := app.PlanFolders(c.Folders, string(c.Kind))
	if err != nil {
		return err
	}
	config := c.config()
	config.Exclusive, config.LongBatches = true, true
	return with(ctx, config, func(a *app.App) error {
		if err := a.AddFolders(ctx, additions); err != nil {
			return err
		}
		folders, err := library.Folders(a.Store.Read(ctx))
		sources, failure := view.Sources(a.Store.Read(ctx))
		if err := errors.Join(err, failure); err != nil {
			return err
		} else if len(folders)+len(sources) == 0 {
			return errors.New("there is no folder to scan yet; name one, as in `alcove scan ~/Media`")
		}
		display := newScanDisplay(os.Stderr)
		stop := display.follow(a.Scanner)
		result, err := a.ScanAll(ctx)
		stop()
		if err != nil {
			return err
		}
		display.warnOffline(result)
		if err := printProblems(ctx, a); err != nil {
			return err
		}
		if !c.JSON {
			_, err = fmt.Println(summary(result))
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(struct {
			scan.Counts
			Seconds float64 `json:"seconds"`
		}{result.Counts, float64(result.Elapsed.Milliseconds()) / 1000})
	})
}

func printProblems(ctx context.Context, a *app.App) error {
	console, err := access.Console(ctx, a.Store)
	if err != nil {
		return err
	}
	problems, err := scan.Problems(console.Read(ctx), httpx.Paging{Limit: problemsShown})
	for _, problem := range problems.Items {
		fmt.Fprintf(os.Stderr, "Problem: %s: %s\n", printable(problem.Path), printable(problem.Reason))
	}
	if problems.NextCursor != nil {
		fmt.Fprintln(os.Stderr, "There are more problems. Settings lists them all.")
	}
	return err
}
