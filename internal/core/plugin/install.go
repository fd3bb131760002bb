package plugin

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/notify"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

// builtInPrefix begins the ids that are kept for Alcove's own plugins.
const builtInPrefix = "alcove."

func digestOf(code []byte) string {
	sum := sha256.Sum256(code)
	return hex.EncodeToString(sum[:])
}

// Check says what is wrong with a manifest.
func (h *Host) Check(m sdk.Manifest) error {
	err := checkManifest(m)
	for _, s := range h.services {
		if err == nil && s.Check != nil {
			err = s.Check(m)
		}
	}
	return err
}

// Install adds a plugin, which starts off, or replaces the one that has its id. It runs none of its code.
func (h *Host) Install(ctx context.Context, file Package) error {
	m, code := file.Manifest, file.Code
	if err := h.Check(m); err != nil {
		return problem.Invalid("This plugin's manifest is wrong: %s.", strings.TrimSuffix(err.Error(), "."))
	}
	h.installing.Lock()
	defer h.installing.Unlock()
	if strings.HasPrefix(m.ID, builtInPrefix) || h.isBuiltIn(m.ID) {
		return problem.Invalid("The id %s is kept for the plugins that come with Alcove.", m.ID)
	}
	if err := h.Runner.Check(code); err != nil {
		return problem.Invalid("This plugin's code cannot be used: %s.", strings.TrimSuffix(clip(err.Error(), longestLine), "."))
	}
	digest := digestOf(code)
	defer h.sweep(ctx)
	if err := h.keepCode(digest, code); err != nil {
		return err
	}
	err := h.Store.Write(ctx, "", func(tx *db.Tx) error { return h.put(tx, m, digest) })
	if err == nil {
		h.unload(m.ID)
	}
	return err
}

func (h *Host) isBuiltIn(id string) bool {
	return slices.ContainsFunc(h.BuiltIn, func(b sdk.Plugin) bool { return b.Manifest.ID == id })
}

// keepCode has the code whole on the disk before any row names it.
func (h *Host) keepCode(digest string, code []byte) error {
	if err := os.MkdirAll(h.Folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(h.Folder, "new-")
	if err != nil {
		return err
	}
	_, err = file.Write(code)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), h.codePath(digest))
}

// put records a new plugin or a new version. One that was on stays on only if it needs no more than was approved and given.
func (h *Host) put(tx *db.Tx, m sdk.Manifest, digest string) error {
	p, err := Get(tx, m.ID)
	if errors.Is(err, problem.ErrNotFound) {
		p = &Plugin{Manifest: m, State: Off, Audience: access.ForAdministrators, Values: map[string]any{}, InstalledAt: tx.Now, UpdatedAt: tx.Now, digest: digest}
		p.save(tx)
		return nil
	}
	if err != nil {
		return err
	}
	was, note := p.State, fmt.Sprintf("Version %s took the place of %s.", m.Version, p.Version)
	if p.BuiltIn() {
		note = "It changed with this version of Alcove."
	} else if m.Version == p.Version {
		note = fmt.Sprintf("Version %s was installed again.", m.Version)
	}
	p.digest, p.UpdatedAt = digest, tx.Now
	h.takeManifest(p, m)
	p.UsesVault = p.UsesVault && p.MayUseVault()
	if was != Off {
		p.State = On
	}
	return cmp.Or(p.Record(tx, Activity{Kind: sdk.ActivityNote, Summary: note}), h.vet(tx, p), h.settle(tx, p, was, true))
}

// unfit says why a plugin that is on cannot stay so. Its Cause is NotAllowedPermission if it wants only approval.
func (h *Host) unfit(p *Plugin) (why Attention) {
	switch label := h.lacking(p); {
	case p.State != On:
	case !h.hasCode(p):
		why = Attention{sdk.LibraryDisk, codeMissing}
	case label != "":
		why = Attention{sdk.DependencyOff, "It needs its setting “" + label + "”."}
	case !p.Approved():
		why = Attention{sdk.NotAllowedPermission, "What it asks to do has changed, and needs approval."}
	}
	return why
}

// vet holds back a plugin that is unfit.
func (h *Host) vet(tx *db.Tx, p *Plugin) error {
	why := h.unfit(p)
	if why.Cause == "" {
		return nil
	}
	if why.Cause == sdk.NotAllowedPermission {
		p.State = NeedsApproval
		p.save(tx)
		return p.Record(tx, Activity{Kind: sdk.ActivityNote, Summary: why.Summary})
	}
	return holdBack(tx, p, Activity{Cause: why.Cause, Summary: why.Summary})
}

// Remove removes an installed plugin, with its code and all that it kept. The record of its approvals stays.
func (h *Host) Remove(ctx context.Context, id string, removal Removal) error {
	h.installing.Lock()
	defer h.installing.Unlock()
	err := h.Store.Write(ctx, "", func(tx *db.Tx) error {
		p, err := Get(tx, id)
		if err != nil {
			return err
		}
		if p.BuiltIn() {
			return problem.Conflict("%s comes with Alcove, and cannot be removed. Switch it off instead.", p.Name)
		}
		return h.remove(tx, p, removal)
	})
	if err == nil {
		h.unload(id)
		h.sweep(ctx)
	}
	return err
}

func (h *Host) remove(tx *db.Tx, p *Plugin, removal Removal) error {
	for _, s := range h.services {
		if s.Removing != nil {
			if err := s.Removing(tx, p, removal); err != nil {
				return err
			}
		}
	}
	notify.Withdraw(tx, notify.PluginBroken, p.ID)
	tx.Exec(`DELETE FROM plugins WHERE id = ?`, p.ID)
	return nil
}

// sweep removes the code that no plugin uses, and what was compiled of it.
func (h *Host) sweep(ctx context.Context) {
	used, err := db.Column[string](h.Store.Read(context.WithoutCancel(ctx)).Query(`SELECT code_sha256 FROM plugins WHERE code_sha256 IS NOT NULL`))
	files, failure := os.ReadDir(h.Folder)
	if err != nil || (failure != nil && !errors.Is(failure, fs.ErrNotExist)) {
		h.Log.Warn("the folder of plugins could not be tidied", "error", cmp.Or(err, failure))
		return
	}
	for _, file := range files {
		digest, isCode := strings.CutSuffix(file.Name(), ".wasm")
		if isCode = isCode && len(digest) == 2*sha256.Size; slices.Contains(used, digest) || (!isCode && !strings.HasPrefix(file.Name(), "new-")) {
			continue
		}
		if err := os.Remove(filepath.Join(h.Folder, file.Name())); err != nil {
			h.Log.Warn("a removed plugin's code is still there", "error", err)
		}
		if isCode {
			h.Runner.Forget(digest)
		}
	}
}

// reconcile records this release's built-in plugins, and holds back what a restore or a new release has left unfit.
// It writes only if there is need.
func (h *Host) reconcile(ctx context.Context) error {
	stored, err := All(h.Store.Read(ctx))
	if err != nil {
		return err
	}
	var steps []func(*db.Tx) error
	var renewed []string
	for _, b := range h.BuiltIn {
		m := b.Describe()
		if slices.ContainsFunc(stored, func(p *Plugin) bool { return p.BuiltIn() && sameManifest(p.Manifest, m) }) {
			continue
		}
		if err := h.Check(m); err != nil {
			return fmt.Errorf("the manifest of the built-in plugin %s is wrong: %w", m.ID, err)
		}
		renewed, steps = append(renewed, m.ID), append(steps, func(tx *db.Tx) error { return h.put(tx, m, "") })
	}
	for _, p := range stored {
		if p.BuiltIn() && !h.isBuiltIn(p.ID) {
			steps = append(steps, func(tx *db.Tx) error { return h.remove(tx, p, Removal{}) })
		} else if !slices.Contains(renewed, p.ID) && h.unfit(p).Cause != "" {
			steps = append(steps, func(tx *db.Tx) error { return h.vet(tx, p) })
		}
	}
	if len(steps) == 0 {
		return nil
	}
	return h.Store.WriteBehind(ctx, func(tx *db.Tx) (err error) {
		for _, step := range steps {
			err = cmp.Or(err, step(tx))
		}
		return err
	})
}

func sameManifest(a, b sdk.Manifest) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}
