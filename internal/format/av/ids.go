package av

import (
	"regexp"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

const uuidShape = `([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})`

// idShapes guards against tags that hold something else than their name says:
// a wrong identifier would link two different titles.
var idShapes = [...]struct {
	field     Field
	kind      format.IDType
	normalise func(string) string
	shape     *regexp.Regexp
}{
	{ASIN, format.ASIN, compact, regexp.MustCompile(`^([0-9A-Z]{10})$`)},
	{ISBN, format.ISBN, compact, regexp.MustCompile(`^(97[89]\d{10}|\d{9}[\dX])$`)},
	{ISRC, format.ISRC, compact, regexp.MustCompile(`^([A-Z]{2}[0-9A-Z]{3}\d{7})(?:$|[/;])`)},
	{RecordingID, format.MusicBrainzRecordingID, strings.ToLower, regexp.MustCompile(`^` + uuidShape)},
	{ReleaseID, format.MusicBrainzReleaseID, strings.ToLower, regexp.MustCompile(`^` + uuidShape)},
	{ReleaseGroupID, format.MusicBrainzReleaseGroup, strings.ToLower, regexp.MustCompile(`^` + uuidShape)},
	{IMDbID, format.IMDbID, strings.ToLower, regexp.MustCompile(`\b(tt\d{7,9})\b`)},
	{TMDBID, format.TMDBID, strings.ToLower, regexp.MustCompile(`^(?:movie/|tv/)?(\d+)$`)},
	{TVDBID, format.TVDBID, strings.ToLower, regexp.MustCompile(`^(?:series/)?(\d+)$`)},
	{WikidataID, format.WikidataID, compact, regexp.MustCompile(`^(Q[1-9]\d*)$`)},
}

func compact(id string) string {
	return strings.ToUpper(strings.ReplaceAll(strings.ReplaceAll(id, "-", ""), " ", ""))
}

func (t *Tags) ids() map[format.IDType]string {
	var ids map[format.IDType]string
	for _, id := range &idShapes {
		if !t.has(id.field) {
			continue
		}
		if match := id.shape.FindStringSubmatch(id.normalise(t.line(id.field))); match != nil {
			if ids == nil {
				ids = map[format.IDType]string{}
			}
			ids[id.kind] = match[1]
		}
	}
	return ids
}
