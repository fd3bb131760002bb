package safefile

import (
	"errors"
	"os"
	"path/filepath"
)

// batch is what a run of changes to one folder shares.
type batch struct {
	root *os.Root
	// unsynced holds the directories that renames have changed.
	unsynced map[string]bool
}

// Batch returns a Permit for many changes, by one goroutine. Its renames are not
// sure to be on disk until Flush; its copies are, before any original goes.
func (p Permit) Batch() Permit {
	p.batch = &batch{unsynced: map[string]bool{}}
	return p
}

// Flush puts a Batch's changes on disk, and lets go of the folder until the next.
func (p Permit) Flush() error {
	if p.batch == nil || p.batch.root == nil {
		return nil
	}
	var err error
	if len(p.batch.unsynced) > 0 {
		err = p.Step("sync")
	}
	for dir := range p.batch.unsynced {
		_ = syncFolder(p.batch.root, dir) // it may have been removed since
	}
	clear(p.batch.unsynced)
	err, p.batch.root = errors.Join(err, p.batch.root.Close()), nil
	return err
}

// syncSoon syncs the directory that holds name: at once, or with the rest of a Batch.
func (p Permit) syncSoon(root *os.Root, name string) error {
	if p.batch == nil {
		return syncFolderOf(root, filepath.FromSlash(name))
	}
	p.batch.unsynced[filepath.Dir(filepath.FromSlash(name))] = true
	return nil
}
