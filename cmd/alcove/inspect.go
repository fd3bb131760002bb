package main

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

const maxPathBytes = 1 << 20

type inspectCommand struct {
	Paths     []string `arg:"" optional:"" name:"path" help:"Files to read. Without any, paths are read from standard input, one to a line."`
	Kind      kindFlag `help:"The kind of library to read them as: ${kinds}."`
	NameOnly  bool     `help:"Open nothing; say what each path tells, taken as within a library's folder."`
	Text      bool     `help:"Add a document's text, recognising scanned pages with Tesseract."`
	Languages []string `help:"The languages to recognise, by Tesseract's names, such as deu,fra. English when absent."`
}

func (c *inspectCommand) Run(ctx context.Context) error {
	return untilStopped(ctx, func() error { return c.inspectAll(ctx) })
}

func (c *inspectCommand) inspectAll(ctx context.Context) error {
	var cacheDir string
	if userCache, err := os.UserCacheDir(); err == nil {
		cacheDir = filepath.Join(userCache, "alcove", "pdf")
	}
	reader := mediafile.NewReader(cacheDir)
	defer reader.Close()
	documents := scan.DocumentInspector{Reader: document.NewReader(reader), WithText: c.Text, Languages: c.Languages}
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	inspect := func(path string) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if c.NameOnly {
			return out.Encode(scan.InspectName(library.Kind(c.Kind), path))
		}
		if documents.Reads(library.Kind(c.Kind), path) {
			return out.Encode(documents.Inspect(ctx, path))
		}
		return out.Encode(scan.Inspect(ctx, reader, library.Kind(c.Kind), path))
	}

	for _, path := range c.Paths {
		if err := inspect(path); err != nil {
			return err
		}
	}
	if len(c.Paths) > 0 {
		return nil
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, maxPathBytes)
	for lines.Scan() {
		if path := strings.TrimPrefix(lines.Text(), "\uFEFF"); path != "" {
			if err := inspect(path); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}
