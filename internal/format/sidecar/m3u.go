package sidecar

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/charset"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// Playlist is an M3U or M3U8 playlist.
type Playlist struct {
	// Name is empty unless the file gives one.
	Name    string
	Entries []Entry
}

// Entry is one line of a playlist.
type Entry struct {
	// Location is a path or an address, as written.
	Location string
	Title    string
	// DurationSeconds is zero where it is not given.
	DurationSeconds float64
}

const maxPlaylistEntries = 250_000

// M3U reads a playlist. An HLS stream's list of segments gives format.ErrUnknownFormat.
func M3U(b []byte) (Playlist, error) {
	text, err := markup.Decode(b)
	if err != nil {
		return Playlist{}, err
	}
	var playlist Playlist
	var next Entry
	for line := range strings.Lines(field.UnixLines(text)) {
		// Playlists that were joined together have marks of their starts and ends in the middle.
		line = strings.TrimSpace(strings.Trim(line, "\ufeff\x00\x1a\n"))
		directive, value, _ := strings.Cut(line, ":")
		switch directive = strings.TrimSpace(directive); {
		case line == "":
		case strings.Contains(line, "\x00"):
			return Playlist{}, format.ErrUnknownFormat
		case strings.EqualFold(directive, "#EXTINF"):
			next = describedEntry(value)
		case strings.EqualFold(directive, "#PLAYLIST"):
			playlist.Name = field.Line(value)
		case directive == "#EXT-X-TARGETDURATION", directive == "#EXT-X-STREAM-INF":
			return Playlist{}, fmt.Errorf("%w: it lists the pieces of a stream", format.ErrUnknownFormat)
		case line[0] == '#' && !namesAudio(line):
		case len(playlist.Entries) == maxPlaylistEntries:
			return Playlist{}, format.OverLimit("a playlist may hold %d entries", maxPlaylistEntries)
		default:
			next.Location = line
			playlist.Entries, next = append(playlist.Entries, next), Entry{}
		}
	}
	return playlist, nil
}

// namesAudio tells a file such as "#1 Hit.mp3" from a comment or an entry that was commented out.
func namesAudio(line string) bool {
	number, _, spaced := strings.Cut(line[1:], " ")
	extensions := []string{".mp3", ".flac", ".m4a", ".ogg", ".opus", ".wav", ".wma"}
	return spaced && number != "" && number[0] != '0' && strings.Trim(number, "0123456789") == "" &&
		slices.Contains(extensions, strings.ToLower(path.Ext(line)))
}

// describedEntry reads `123 key="a, b",Title`.
func describedEntry(value string) Entry {
	var entry Entry
	quoted := false
	comma := strings.IndexFunc(value, func(r rune) bool {
		quoted = quoted != (r == '"')
		return r == ',' && !quoted
	})
	if comma >= 0 {
		value, entry.Title = value[:comma], field.Line(value[comma+1:])
	}
	if seconds := field.Count(value); seconds != nil {
		entry.DurationSeconds = *seconds
	}
	return entry
}

// Candidates returns the endings that the path of the entry's file may have,
// from the whole path, taken from playlistDir if it is relative, down to the bare
// file name. The first that ends exactly one known path, at a slash, is the
// match. They are in Unicode form NFC, with slashes, and without a drive letter,
// a leading slash or "..". An address on the network has none.
func (e Entry) Candidates(playlistDir string) []string {
	location := strings.ReplaceAll(strings.Trim(e.Location, `"`), `\`, "/")
	var spellings []string
	scheme, rest, _ := strings.Cut(location, ":")
	switch scheme = strings.ToLower(scheme); {
	case scheme == "file", scheme == "smb", scheme == "nfs":
		spellings = []string{percentDecoded(rest), rest}
	case len(scheme) > 1 && strings.HasPrefix(rest, "//"):
		return nil
	default:
		// Some players encode even plain paths as addresses.
		spellings = []string{location, percentDecoded(location)}
	}
	var candidates []string
	for _, spelling := range spellings {
		parts := pathParts(playlistDir, spelling)
		for i := range parts {
			if ending := strings.Join(parts[i:], "/"); !slices.Contains(candidates, ending) {
				candidates = append(candidates, ending)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	return candidates
}

func percentDecoded(location string) string {
	if decoded, err := url.PathUnescape(location); err == nil {
		return strings.ReplaceAll(charset.Decode([]byte(decoded)), `\`, "/")
	}
	return location
}

func pathParts(playlistDir, location string) []string {
	const maxPathBytes, maxDepth = 4096, 64
	if location == "" || len(location) > maxPathBytes {
		return nil
	}
	if location = withoutDrive(location); !strings.HasPrefix(location, "/") {
		location = withoutDrive(strings.ReplaceAll(playlistDir, `\`, "/")) + "/" + location
	}
	parts := strings.FieldsFunc(norm.NFC.String(path.Clean("/"+location)), func(r rune) bool { return r == '/' })
	return parts[max(len(parts)-maxDepth, 0):]
}

// withoutDrive turns "C:/Music", and the "///C:/Music" of an address, into "/Music".
func withoutDrive(location string) string {
	drive := strings.TrimLeft(strings.TrimPrefix(location, "//?"), "/")
	if len(drive) > 2 && (drive[1:3] == ":/" || drive[1:3] == "|/") {
		return drive[2:]
	}
	return location
}
