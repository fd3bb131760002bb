package library

import (
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/alcove-library/alcove/internal/format/charset"
)

const maxIgnoreFileBytes = 1 << 20

var (
	ignoreFiles = []string{".alcoveignore", ".ignore", ".plexignore", ".ndignore", ".nomedia"}
	litter      = []string{
		"@eaDir", "@Recycle", "@Recently-Snapshot", "@Transcode", "#recycle", "#snapshot", "$RECYCLE.BIN", "RECYCLER",
		"System Volume Information", "lost+found", "__MACOSX", "Network Trash Folder", "Temporary Items", "Plex Versions",
	}
)

// IsLitter knows what systems and NAS boxes leave lying about. Not every name
// with a leading dot is hidden on purpose: "...And Justice for All", ".38 Special".
func IsLitter(name string) bool {
	if rest, dotted := strings.CutPrefix(name, "."); dotted {
		return strings.HasPrefix(rest, "_") || strings.HasPrefix(rest, "@") ||
			(rest != "" && unicode.IsLetter(rune(rest[0])) && !strings.Contains(rest, " "))
	}
	return slices.ContainsFunc(litter, func(known string) bool { return len(known) == len(name) && strings.EqualFold(known, name) })
}

// ignoreRule is one line of an ignore file.
type ignoreRule struct {
	// from is the directory of the file, to which a pattern with a slash is relative.
	from          string
	pattern       string
	anchored      bool
	onlyDirectory bool
	negated       bool
}

// IgnoreRules is what the ignore files of a directory, and of those above it, say.
type IgnoreRules []ignoreRule

// With adds the rules of a directory's own ignore files. One that has no rules,
// or cannot be read, asks for the whole directory to be skipped.
func (rules IgnoreRules) With(root *os.Root, dir string, entries []os.DirEntry) (_ IgnoreRules, skipAll bool) {
	for _, entry := range entries {
		if entry.Name()[0] != '.' || !slices.Contains(ignoreFiles, entry.Name()) || entry.IsDir() {
			continue
		}
		own := readIgnoreFile(root, dir, entry.Name())
		if len(own) == 0 || entry.Name() == ".nomedia" {
			return rules, true
		}
		rules = slices.Concat(rules, own)
	}
	return rules, false
}

func readIgnoreFile(root *os.Root, dir, name string) (rules IgnoreRules) {
	file, _, err := OpenIn(root, path.Join(dir, name))
	if err != nil {
		return nil
	}
	defer file.Close()
	contents, _ := io.ReadAll(io.LimitReader(file, maxIgnoreFileBytes)) // what was read still holds
	for _, line := range strings.FieldsFunc(charset.Decode(contents), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{from: dir}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.onlyDirectory = strings.CutSuffix(strings.TrimSuffix(line, "**"), "/")
		line = strings.TrimPrefix(line, "**/")
		rule.anchored, rule.pattern = strings.Contains(line, "/"), strings.ToLower(strings.TrimPrefix(line, "/"))
		rules = append(rules, rule)
	}
	return rules
}

// Match reports whether an entry of dir is ignored. The last rule that fits decides.
func (rules IgnoreRules) Match(dir, name string, isDirectory bool) bool {
	for _, rule := range slices.Backward(rules) {
		subject := name
		if rule.anchored {
			subject = strings.TrimPrefix(path.Join(dir, name), rule.from+"/")
		}
		subject = strings.ToLower(subject)
		// Brackets are common in names, so a pattern also matches itself.
		if fits, _ := path.Match(rule.pattern, subject); (fits || subject == rule.pattern) && (isDirectory || !rule.onlyDirectory) {
			return !rule.negated
		}
	}
	return false
}
