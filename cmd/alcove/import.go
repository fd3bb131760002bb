package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/feature/movein"
)

const unmatchedShown = 20

type importCommand struct {
	Database string `arg:"" help:"The other server's navidrome.db, absdatabase.sqlite or jellyfin.db. It is never changed."`
	storeFlags
	User       map[string]string `mapsep:"none" placeholder:"USER=PROFILE" help:"Whose profile a user's things go to, if their names differ. USER= leaves one out. Repeat it for each."`
	DryRun     bool              `help:"Report what would happen, and change nothing."`
	JSON       bool              `name:"json" help:"Print the whole report as JSON."`
	AllowNewer bool              `help:"Try a database from a newer version than Alcove understands."`
}

func (c *importCommand) Run(ctx context.Context) error {
	if _, err := os.Stat(app.StorePath(c.Data)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no store in %s; scan your folders first, as in `alcove scan ~/Media`", c.Data)
	}
	source, err := movein.Read(ctx, c.Database, c.AllowNewer)
	if err != nil {
		return err
	}
	config := c.config()
	config.Reset = false
	return with(ctx, config, func(a *app.App) error {
		report, err := a.MoveIn(ctx, source, movein.Options{Users: c.User, DryRun: c.DryRun})
		if err != nil {
			return err
		} else if c.JSON {
			return json.NewEncoder(os.Stdout).Encode(report)
		}
		for _, user := range report.Users {
			printMove(user, c.DryRun)
		}
		if len(report.Users) == 0 {
			fmt.Println("That database has no users.")
		} else if c.DryRun {
			fmt.Println("This was a dry run: nothing was changed.")
		}
		return nil
	})
}

func printMove(user movein.UserReport, dryRun bool) {
	names := printable(strings.Join(user.Names, ", "))
	if user.Profile == nil {
		fmt.Printf("%s: left out. To give them a profile, add --user %q.\n", names, user.Names[0]+"=PROFILE")
		return
	}
	verb := "added"
	if dryRun {
		verb = "would add"
	}
	fmt.Printf("%s → %s: %s %s.\n", names, printable(*user.Profile), verb, inWords(user.Added))
	if user.Kept > 0 {
		fmt.Printf("  Kept as they are in Alcove, having been changed here: %d\n", user.Kept)
	}
	for rest := user.Unmatched; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Reason == rest[0].Reason {
			count++
		}
		fmt.Printf("  %s: %d\n", rest[0].Reason.Sentence(), count)
		for _, one := range rest[:min(count, unmatchedShown)] {
			where := one.Path
			if where == "" {
				where = one.Type
			}
			fmt.Printf("    %s  [%s]\n", printable(one.Title), printable(where))
		}
		if count > unmatchedShown {
			fmt.Printf("    and %d more, which --json lists\n", count-unmatchedShown)
		}
		rest = rest[count:]
	}
}

func inWords(added movein.Counts) string {
	var words []string
	for i, count := range []int{added.Plays, added.Likes, added.Ratings, added.Places, added.Playlists} {
		if noun := []string{"play", "like", "rating", "place", "playlist"}[i]; count == 1 {
			words = append(words, "1 "+noun)
		} else if count > 1 {
			words = append(words, fmt.Sprintf("%d %ss", count, noun))
		}
	}
	if len(words) == 0 {
		return "nothing"
	}
	return strings.Join(words, ", ")
}
