// Alcove is a self-hosted library for a household's films, TV, music,
// audiobooks, books and comics.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/platform/completion"
)

const (
	exitFailure   = 1
	exitWrongCall = 2
)

// version is set when a release is built.
var version string

type commands struct {
	Serve   serveCommand   `cmd:"" help:"Serve the library, scanning and watching its folders."`
	Worker  workerCommand  `cmd:"" help:"Do a server's heavy work on this machine."`
	Demo    demoCommand    `cmd:"" help:"Try Alcove on a small invented library."`
	Scan    scanCommand    `cmd:"" help:"Scan every folder, and exit."`
	Inspect inspectCommand `cmd:"" help:"Show what Alcove reads from files, as JSON."`
	Check   checkCommand   `cmd:"" help:"Look for damage in the store."`
	Admin   adminCommand   `cmd:"" help:"Make API keys, or get back in."`
	Backup  backupCommand  `cmd:"" help:"Back up, or restore."`
	Import  importCommand  `cmd:"" help:"Move in from Navidrome, Audiobookshelf or Jellyfin."`
	Plugin  pluginCommand  `cmd:"" help:"Pack or check a plugin that you are writing."`
	OpenAPI openAPICommand `cmd:"" name:"openapi" help:"Print the description of the API."`
	Version versionCommand `cmd:"" help:"Print the version."`

	Completion completionCommand `cmd:"" help:"Print the script that completes these commands in a shell."`
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	forgetEmptyVariables()
	parser := newParser(ctx)
	if len(args) > 0 && args[0] == completion.Request {
		fmt.Print(completion.Reply(parser.Model.Node, args[1:]))
		return 0
	}
	command, err := parser.Parse(args)
	if parseErr, ok := errors.AsType[*kong.ParseError](err); ok && len(args) == 0 {
		parser.Stdout = os.Stderr
		_ = parseErr.Context.PrintUsage(false) // there is nowhere else to say it
		return exitWrongCall
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "alcove: %v (see alcove --help)\n", err)
		return exitWrongCall
	}
	if err := command.Run(); errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "alcove: stopped")
		return exitFailure
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "alcove:", err)
		return exitFailure
	}
	return 0
}

func newParser(ctx context.Context) *kong.Kong {
	return kong.Must(&commands{}, kong.Name("alcove"),
		kong.Description("A library for a household's films, TV, music, audiobooks, books and comics."),
		kong.Vars{"data": defaultDataDir(), "kinds": kindHelp},
		kong.BindTo(ctx, (*context.Context)(nil)), kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
}

// forgetEmptyVariables makes ALCOVE_DATA= mean the default, as whoever left it
// blank in a service file intends, rather than the current folder.
func forgetEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "ALCOVE_") {
			_ = os.Unsetenv(name) // fails only for a malformed name
		}
	}
}

// untilStopped lets Ctrl-C end a wait for standard input, which nothing can interrupt.
func untilStopped(ctx context.Context, wait func() error) error {
	done := make(chan error, 1)
	go func() { done <- wait() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// storeFlags are those of every command that uses the store.
type storeFlags struct {
	Data        string `help:"The folder in which Alcove keeps its own files." env:"ALCOVE_DATA" default:"${data}" placeholder:"DIR"`
	TraceWrites bool   `help:"Log each change to the catalogue and the settings, for finding a fault. It is slower." env:"ALCOVE_TRACE_WRITES"`
}

func (f storeFlags) config() app.Config {
	return app.Config{
		DataDir: f.Data, TraceWrites: f.TraceWrites, Version: currentVersion(), Reset: os.Getenv("ALCOVE_STORAGE_RESET") == "1",
		Log: slog.New(slog.NewTextHandler(os.Stderr, nil)),
	}
}

// with opens Alcove for as long as use runs.
func with(ctx context.Context, config app.Config, use func(*app.App) error) error {
	a, err := app.Open(ctx, config)
	if err != nil {
		return err
	}
	return errors.Join(use(a), a.Close())
}

func defaultDataDir() string {
	base := os.Getenv("XDG_DATA_HOME")
	home, _ := os.UserHomeDir() // without one, the folder is made where the command runs
	switch {
	case runtime.GOOS == "windows":
		return filepath.Join(os.Getenv("LocalAppData"), "Alcove")
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "Alcove")
	case base == "":
		base = filepath.Join(home, ".local", "share")
	}
	return filepath.Join(base, "alcove")
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	if version == "" {
		return "dev"
	}
	return version
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Println("alcove", currentVersion())
	return err
}

type openAPICommand struct{}

func (openAPICommand) Run() error {
	document, err := app.OpenAPI(currentVersion())
	if err == nil {
		_, err = fmt.Printf("%s\n", document)
	}
	return err
}
