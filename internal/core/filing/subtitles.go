package filing

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

// IsSubtitle goes by a file's name.
func IsSubtitle(name string) bool {
	return slices.Contains([]string{"srt", "ass", "ssa", "vtt", "sub", "idx", "sup", "smi"}, mediafile.Extension(name))
}

func isSubsFolder(dir string) bool {
	return slices.Contains([]string{"subs", "subtitles"}, Fold(path.Base(dir)))
}

// AboveSubs returns the directory whose videos a subtitle is for, if it lies in a folder such as Subs, or one level below that.
func AboveSubs(name string) (dir string, inSubs bool) {
	if dir = path.Dir(name); !isSubsFolder(dir) {
		dir = path.Dir(dir)
	}
	return path.Dir(dir), IsSubtitle(name) && isSubsFolder(dir)
}

// numberFirst is how some releases name subtitles: "2_English". A player wants the language first.
var numberFirst = regexp.MustCompile(`^(\d+)_(.+)$`)

// Beside finds such a subtitle's video among the names of the directory above, and the name that it would have beside that.
// If neither it nor its folder is named after one, it is the only feature's, provided that the directory is that film's own.
func Beside(subtitle string, names []string, ownDirectory bool) (video, name string) {
	name = path.Base(subtitle)
	videos := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return mediafile.FamilyByName(name) != mediafile.Video })
	namesakes := Namesakes(append(slices.Clone(videos), name))
	for _, video := range videos {
		if len(namesakes[StemKey(video)]) > 0 {
			return video, name
		}
	}
	videos = slices.DeleteFunc(videos, func(video string) bool {
		if folder := path.Dir(subtitle); !isSubsFolder(folder) {
			return StemKey(video) != Fold(path.Base(folder))
		}
		return !ownDirectory || filename.Film(video).Extra || StemKey(video) == "sample"
	})
	if len(videos) != 1 {
		return "", ""
	}
	return videos[0], stemOf(videos[0]) + "." + numberFirst.ReplaceAllString(stemOf(name), "$2.$1") + path.Ext(name)
}

// Subs lists, by their paths, the subtitles that AboveSubs gives to a directory.
func (f *Filer) Subs(ctx context.Context, dir Place) (subtitles []string, err error) {
	permit, err := f.look(ctx, dir)
	if err != nil || !fs.ValidPath(dir.Path) {
		return nil, err
	}
	err = permit.Inspect(func(root fs.FS) error {
		return fs.WalkDir(root, dir.Path, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || name == dir.Path {
				return err
			}
			if entry.IsDir() {
				if above, inSubs := AboveSubs(name + "/any.srt"); !inSubs || above != dir.Path {
					return fs.SkipDir
				}
			} else if above, inSubs := AboveSubs(name); inSubs && above == dir.Path && entry.Type().IsRegular() && !library.IsLitter(entry.Name()) {
				subtitles = append(subtitles, name)
			}
			return nil
		})
	})
	if isAbsent(err) {
		return nil, nil
	}
	return subtitles, err
}
