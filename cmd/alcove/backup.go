package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/backup"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

type backupCommand struct {
	storeFlags
	PassphraseFile string `type:"existingfile" placeholder:"FILE" help:"A file whose first line is the passphrase. ALCOVE_BACKUP_PASSPHRASE does the same."`

	Create  backupCreateCommand  `cmd:"" help:"Write a backup. It works beside a server."`
	Restore backupRestoreCommand `cmd:"" help:"Replace the store with a backup. The present one is set aside."`
}

func (c *backupCommand) passphrase() (string, error) {
	if c.PassphraseFile == "" {
		return os.Getenv("ALCOVE_BACKUP_PASSPHRASE"), nil
	}
	contents, err := os.ReadFile(c.PassphraseFile)
	line, _, _ := strings.Cut(string(contents), "\n")
	if line = strings.TrimSuffix(line, "\r"); line == "" && err == nil {
		err = fmt.Errorf("there is no passphrase in %s", c.PassphraseFile)
	}
	return line, err
}

type backupCreateCommand struct {
	File    string `arg:"" help:"Where to write it. A file that is there is not replaced."`
	Encrypt bool   `help:"Ask for a passphrase, unless one is given."`
}

func (c *backupCreateCommand) Run(ctx context.Context, common *backupCommand) error {
	if _, err := os.Stat(app.StorePath(common.Data)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no store in %s, so there is nothing to back up", common.Data)
	} else if _, err := os.Lstat(c.File); err == nil {
		return fmt.Errorf("%s is there already; name a new file", c.File)
	}
	passphrase, err := common.passphrase()
	if c.Encrypt && passphrase == "" && err == nil {
		if passphrase, err = askSecret(ctx, "Passphrase: ", "Once more: "); passphrase == "" && err == nil {
			err = errors.New("a passphrase cannot be empty")
		}
	}
	if err != nil {
		return err
	}
	config := common.config()
	config.Reset = false
	return with(ctx, config, func(a *app.App) error {
		size, err := c.write(ctx, a.Backup, passphrase)
		if err != nil {
			return err
		}
		if passphrase == "" {
			fmt.Fprintln(os.Stderr, "It is not encrypted. On another machine, keys and two-step codes will have to be set up again; --encrypt brings them along.")
		}
		_, err = fmt.Printf("Wrote %s (%.1f MB), and read it back.\n", printable(c.File), max(float64(size)/1e6, 0.1))
		return err
	})
}

// write gives the file its name only once it is whole.
func (c *backupCreateCommand) write(ctx context.Context, engine *backup.Engine, passphrase string) (int64, error) {
	draft, err := os.CreateTemp(filepath.Dir(c.File), "."+filepath.Base(c.File)+".unfinished-")
	if err != nil {
		return 0, fmt.Errorf("%s cannot be written: %w", c.File, problem.Cause(err))
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if _, err := engine.Write(ctx, draft, passphrase); err != nil {
		return 0, err
	}
	size, err := draft.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, draft.Sync()); err == nil {
		_, err = engine.Inspect(ctx, io.NewSectionReader(draft, 0, size), passphrase)
	}
	if err = errors.Join(err, draft.Close()); err != nil {
		return 0, err
	}
	return size, os.Rename(draft.Name(), c.File)
}

type backupRestoreCommand struct {
	File  string            `arg:"" help:"The backup."`
	Moved map[string]string `mapsep:"none" placeholder:"OLD=NEW" help:"Where a folder is now. All below it moves with it. Repeat it for each."`
}

func (c *backupRestoreCommand) Run(ctx context.Context, common *backupCommand) error {
	passphrase, err := common.passphrase()
	if err != nil {
		return err
	}
	config := common.config()
	_, absent := os.Stat(app.StorePath(config.DataDir))
	outcome, err := c.restore(ctx, config, passphrase)
	if errors.Is(err, backup.ErrPassphrase) && passphrase == "" && term.IsTerminal(int(os.Stdin.Fd())) {
		if passphrase, err = askSecret(ctx, "Passphrase: "); err == nil {
			outcome, err = c.restore(ctx, config, passphrase)
		}
	}
	if err != nil {
		return err
	}
	fmt.Printf("Restored the backup of %s. Start Alcove, and people's places and marks return as their files are scanned.\n",
		outcome.CreatedAt.Local().Format(time.DateOnly+" 15:04"))
	if absent == nil {
		fmt.Fprintf(os.Stderr, "The store that it replaced is set aside in %s.\n", printable(filepath.Dir(app.StorePath(config.DataDir))))
	}
	for _, folder := range outcome.Absent {
		fmt.Fprintf(os.Stderr, "Not on this machine: %s. If it has moved, restore again with --moved OLD=NEW.\n", printable(folder))
	}
	if outcome.SecretsLost {
		fmt.Fprintln(os.Stderr, "The backup was not encrypted, and its machine key is not here. Enter providers' keys and other secrets again in Settings; "+
			"any edits made in the Vault are lost. To have them all back, copy the old keys/machine.key into this data folder and restore again.")
	}
	if outcome.TwoStepOff > 0 {
		fmt.Fprintf(os.Stderr, "Accounts whose two-step codes are now off: %d.\n", outcome.TwoStepOff)
	}
	return nil
}

func (c *backupRestoreCommand) restore(ctx context.Context, config app.Config, passphrase string) (backup.Outcome, error) {
	file, err := os.Open(c.File)
	if err != nil {
		return backup.Outcome{}, fmt.Errorf("%s cannot be read: %w", c.File, problem.Cause(err))
	}
	defer file.Close()
	return app.Restore(ctx, config, file, backup.Options{Passphrase: passphrase, Name: c.File, Paths: c.Moved})
}
