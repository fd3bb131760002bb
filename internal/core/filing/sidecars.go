package filing

import (
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

// Travels reports whether a file of that name goes along with the media that it is named after.
// Besides what a scan reads, that is other programs' subtitles and lists, and the still of a Live Photo.
func Travels(name string) bool {
	return titles.IsSidecar(name) || slices.Contains([]string{
		"sub", "idx", "sup", "smi", "m3u", "m3u8", "tbn", "bif", "edl", "xmp", "heic", "heif", "aae", "log", "txt", "description",
	}, mediafile.Extension(name))
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// Namesakes gives each sidecar among a directory's names to the media whose name it extends: "Film.en.srt"
// and "Film-poster.jpg" to "Film.mkv". The result holds the sidecars by the Fold of that stem, which formats of one title share.
func Namesakes(names []string) map[string][]string {
	sidecars := map[string][]string{}
	for _, name := range names {
		if mediafile.FamilyByName(name) != mediafile.NotMedia && !Travels(name) {
			sidecars[StemKey(name)] = nil
		}
	}
	for _, name := range names {
		if !Travels(name) {
			continue
		}
		// The longest stem wins, so that "Film.Extended.srt" is not "Film.mkv"'s if "Film.Extended.mkv" is there.
		for end := strings.LastIndex(name, "."); end > 0; end = strings.LastIndexAny(name[:end], ".-_") {
			if known, isMedia := sidecars[Fold(name[:end])]; isMedia {
				sidecars[Fold(name[:end])] = append(known, name)
				break
			}
		}
	}
	return sidecars
}

// StemKey is a media file's key in Namesakes.
func StemKey(name string) string { return Fold(stemOf(path.Base(name))) }

// Following renames a file's sidecars as the file is renamed.
func Following(from string, sidecars []string, to string) (following []Sidecar) {
	old := path.Base(from)
	for _, name := range sidecars {
		end := len(name)
		for end > 0 && Fold(name[:end]) != StemKey(old) {
			end = strings.LastIndexAny(name[:end], ".-_")
		}
		following = append(following, Sidecar{From: path.Join(path.Dir(from), name), To: stemOf(to) + name[max(end, 0):]})
	}
	return following
}
