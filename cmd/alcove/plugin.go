package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/core/plugin"
)

type pluginCommand struct {
	Pack  pluginPackCommand  `cmd:"" help:"Make a plugin's file of the manifest.json and plugin.wasm in a folder."`
	Check pluginCheckCommand `cmd:"" help:"Start a plugin's code in the sandbox, and show what it asks to do."`
}

type pluginPackCommand struct {
	Folder string `arg:"" type:"existingdir" help:"The plugin's folder."`
	Output string `short:"o" placeholder:"FILE" help:"Where to write it. By default, ID-VERSION.alcove-plugin."`
}

func (c *pluginPackCommand) Run(ctx context.Context) error {
	file, err := plugin.Pack(os.DirFS(c.Folder))
	if err != nil {
		return err
	}
	return onTrial(ctx, file, func(_ *plugin.Host, p *plugin.Plugin) error {
		path := cmp.Or(c.Output, p.ID+"-"+p.Version+".alcove-plugin")
		if err := os.WriteFile(path, file, 0o644); err != nil {
			return err
		}
		_, err := fmt.Println(path)
		return err
	})
}

type pluginCheckCommand struct {
	File string `arg:"" type:"existingfile" help:"The plugin's file."`
}

func (c *pluginCheckCommand) Run(ctx context.Context) error {
	file, err := os.ReadFile(c.File)
	if err != nil {
		return err
	}
	return onTrial(ctx, file, func(host *plugin.Host, p *plugin.Plugin) error {
		if err := host.Try(ctx, p); err != nil {
			return fmt.Errorf("%s: %s", p.Name, printable(err.Error()))
		}
		statement := p.Statement()
		fmt.Printf("%s %s installs and starts. An administrator is asked to let it:\n", p.Name, p.Version)
		for _, line := range statement.Can {
			fmt.Println("  " + line)
		}
		for _, note := range statement.Notes {
			fmt.Println(note)
		}
		return nil
	})
}

// onTrial installs a plugin in an empty Alcove that is then thrown away, so that it meets the very checks that it will later.
func onTrial(ctx context.Context, file []byte, use func(*plugin.Host, *plugin.Plugin) error) error {
	contents, err := plugin.ReadPackage(file)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "alcove-plugin-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return with(ctx, app.Config{DataDir: dir, Exclusive: true, Version: currentVersion(), Log: slog.New(slog.DiscardHandler)}, func(a *app.App) error {
		if err := a.Plugins.Install(ctx, contents); err != nil {
			return err
		}
		installed, err := plugin.Get(a.Store.Read(ctx), contents.Manifest.ID)
		if err != nil {
			return err
		}
		return use(a.Plugins, installed)
	})
}
