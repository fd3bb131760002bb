package plugin

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/alcove-library/alcove/sdk"
)

// Pack makes a plugin's file of the manifest and the code in a folder, with its LICENSE if it has one.
// The same contents always give the same file.
func Pack(folder fs.FS) ([]byte, error) {
	const licenceName = "LICENSE"
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range []string{ManifestName, CodeName, licenceName} {
		contents, err := fs.ReadFile(folder, name)
		if errors.Is(err, fs.ErrNotExist) {
			if name == licenceName {
				continue
			}
			err = fmt.Errorf("the folder has no %s", name)
		}
		if err != nil {
			return nil, err
		}
		entry, err := archive.Create(name)
		if err == nil {
			_, err = entry.Write(contents)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return file.Bytes(), err
}

// Try starts an installed plugin's code, whatever its state, and says if that fails or if its hooks are not those of its
// manifest. It runs no hook, and answers no call.
func (h *Host) Try(ctx context.Context, p *Plugin) error {
	module, err := h.load(ctx, p)
	if err != nil {
		return err
	}
	starting, cancel := context.WithTimeoutCause(ctx, DefaultLimit, errors.New("it took too long"))
	defer cancel()
	answer, err := module.Invoke(starting, sdk.ListHooks, nil, func(string, []byte) []byte {
		return sdk.Answer(nil, sdk.Fail(sdk.DependencyOff, "No hook is running."))
	})
	var hooks []string
	if err == nil {
		err = sdk.ReadAnswer(answer, &hooks)
	}
	if err != nil {
		return fmt.Errorf("its code does not start: %w", err)
	}
	for _, hook := range p.Hooks {
		if !slices.Contains(hooks, hook) {
			return fmt.Errorf("its manifest lists the hook %s, but its code has none; in Go, is sdk.Serve called from an init function?", hook)
		}
	}
	for _, hook := range hooks {
		if !p.HasHook(hook) {
			return fmt.Errorf("its code has the hook %.64q, which would never be run, as its manifest does not list it", hook)
		}
	}
	return nil
}
