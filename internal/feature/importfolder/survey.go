package importfolder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/platform/safefile"
)

// stamp tells whether a file has changed.
type stamp struct{ size, modifiedNS int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// sighting is something in the Import folder. fault is set if it is no whole, ordinary file, or is a folder that cannot be listed.
type sighting struct {
	stamp
	fault string
}

// clutter is what desktops leave in a folder that they have shown.
var clutter = []string{".ds_store", "thumbs.db", "desktop.ini"}

func isClutter(name string) bool {
	return slices.Contains(clutter, strings.ToLower(name)) || strings.HasPrefix(name, "._")
}

// isUnfinished knows the names that browsers and download programs give a file until it is whole.
func isUnfinished(name string) bool {
	return slices.Contains([]string{"part", "partial", "crdownload", "download", "!qb", "!ut", "aria2", "filepart"}, mediafile.Extension(name))
}

// survey lists the Import folder by path. It follows no link, and enters no folder that permit protects.
func survey(ctx context.Context, folder string, permit safefile.Permit) (map[string]sighting, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	seen := map[string]sighting{}
	var visit func(dir string) error
	visit = func(dir string) error {
		entries, err := library.ReadDir(root, dir)
		switch {
		case err != nil && dir == ".":
			return err
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			seen[dir] = sighting{fault: mediafile.Reason(err)}
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			switch {
			case library.IsLitter(entry.Name()) || isClutter(entry.Name()):
			case entry.IsDir() && errors.Is(permit.Allows(name), library.ErrProtected):
			case entry.IsDir():
				if err := visit(name); err != nil {
					return err
				}
			case isUnfinished(name):
				seen[name] = sighting{fault: "It is an unfinished download. The files beside it wait until it is whole, or gone."}
			case !entry.Type().IsRegular():
				seen[name] = sighting{fault: "It is a link, or something else that is no ordinary file, so it is left alone."}
			default:
				if info, err := entry.Info(); err == nil { // otherwise it has just gone
					seen[name] = sighting{stamp: stampOf(info)}
				}
			}
		}
		return ctx.Err()
	}
	return seen, visit(".")
}

// subFolderOf parts a path into the sub-folder that suggests its kind, or ".", and the rest.
func subFolderOf(name string) (top string, kind library.Kind, rest string) {
	if top, rest, nested := strings.Cut(name, "/"); nested && library.KindOfFolder(top) != library.Mixed {
		return top, library.KindOfFolder(top), rest
	}
	return ".", library.Mixed, name
}

// parcelOf is the same for files that were most likely put there together, and so wait for each other: a whole
// folder, the loose tracks of a sub-folder, or a loose file with its sidecars.
func parcelOf(name string) string {
	top, _, rest := subFolderOf(name)
	if folder, _, nested := strings.Cut(rest, "/"); nested {
		return path.Join(top, folder) + "/"
	}
	if isUnfinished(rest) {
		rest = strings.TrimSuffix(rest, path.Ext(rest))
	}
	if extension := mediafile.Extension(rest); mediafile.FamilyByName(rest) == mediafile.Audio || extension == "cue" || extension == "lrc" {
		return top + "/*"
	}
	stem, _, _ := strings.Cut(strings.ToLower(rest), ".")
	return top + "/" + stem
}

// isLoose is true of a file that did not come in a folder of its own.
func isLoose(name string) bool {
	_, _, rest := subFolderOf(name)
	return !strings.Contains(rest, "/")
}
