package photo

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/charset"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// ReadSidecar returns what an XMP or a Google Takeout sidecar says, telling which by its content.
func ReadSidecar(contents []byte) (Facts, error) {
	if len(contents) > format.MaxDocumentBytes {
		return Facts{}, markup.TooLarge()
	}
	if text := strings.TrimSpace(charset.Decode(contents)); strings.HasPrefix(text, "{") {
		return readTakeout(text)
	}
	return readXMPSidecar(contents)
}

func readTakeout(text string) (Facts, error) {
	type place struct{ Latitude, Longitude float64 }
	var sidecar struct {
		Description          string
		PhotoTakenTime       *struct{ Timestamp json.RawMessage }
		GeoData, GeoDataExif place
		People               []struct{ Name string }
		Favorited, Archived  bool
	}
	// A value of the wrong type costs only that value.
	if err, broken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &sidecar)); broken {
		return Facts{}, format.Damaged("its JSON breaks off at byte %d", err.Offset)
	}
	if sidecar.PhotoTakenTime == nil {
		return Facts{}, format.ErrUnknownFormat
	}
	// Its title is only the name under which the file was uploaded.
	facts := Facts{
		Container: takeoutContainer, Description: caption(sidecar.Description), Favorite: sidecar.Favorited, Archived: sidecar.Archived,
		Position: cmp.Or(positionAt(sidecar.GeoData.Latitude, sidecar.GeoData.Longitude),
			positionAt(sidecar.GeoDataExif.Latitude, sidecar.GeoDataExif.Longitude)),
	}
	const earliest, latest = -4.5e9, 7.2e9
	if seconds := decimal(strings.Trim(string(sidecar.PhotoTakenTime.Timestamp), `"`)); seconds > earliest && seconds < latest && seconds != 0 && seconds != -1 {
		facts.Taken = Moment{Time: time.Unix(int64(seconds), 0).UTC(), Source: FromTakeout, Zone: InstantOnly}
	}
	for _, person := range sidecar.People {
		facts.People = addNames(facts.People, person.Name)
	}
	return facts, nil
}

const takeoutContainer = "json"

// Takeout names a sidecar NAME.EXT.supplemental-metadata, cuts that to 46
// characters, and adds any "(1)" that it gave the picture, and ".json".
const (
	takeoutSuffix     = ".supplemental-metadata"
	takeoutNameLength = 46
)

// editedSuffixes are what Takeout adds to the name of an edited copy, in the account's language.
var editedSuffixes = []string{
	"-edited", "-effects", "-bearbeitet", "-bewerkt", "-modifié", "-modifie\u0301", "-editado", "-ha editado", "-editat",
	"-modificato", "-edytowane", "-redigerad", "-redigeret", "-redigert", "-muokattu", "-upraveno", "-編集済み",
}

// takeoutSidecars holds a folder's JSON files, by their names in lower case.
type takeoutSidecars map[string]string

// find returns the sidecar of a file, whose name is in lower case. An edited copy has none
// of its own, and is described by its original's.
func (s takeoutSidecars) find(name string) (sidecar string, ofOriginal bool) {
	if len(s) == 0 {
		return "", false
	}
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	uncounted, counter := cutCounter(stem)
	for _, suffix := range editedSuffixes {
		if original, edited := strings.CutSuffix(uncounted, suffix); edited {
			if own := s.named(stem, extension, "", false); own != "" {
				return own, false
			}
			return cmp.Or(s.named(original, extension, counter, true), s.named(original+counter, extension, "", true)), true
		}
	}
	return cmp.Or(s.named(uncounted, extension, counter, true), s.named(stem, extension, "", true)), false
}

func (s takeoutSidecars) named(stem, extension, counter string, mayBeCut bool) string {
	name := stem + extension
	full := name + takeoutSuffix
	for end := len(full); end >= len(name); end-- {
		if sidecar := s[full[:end]+counter+".json"]; sidecar != "" {
			return sidecar
		}
	}
	if characters := []rune(name); mayBeCut && len(characters) > takeoutNameLength {
		if sidecar := s[string(characters[:takeoutNameLength])+counter+".json"]; sidecar != "" {
			return sidecar
		}
	}
	return s[stem+counter+".json"]
}

// cutCounter parts "img(2)" into "img" and "(2)".
func cutCounter(stem string) (uncounted, counter string) {
	if inner, closed := strings.CutSuffix(stem, ")"); closed {
		if before := strings.TrimRight(inner, digits); before != inner && strings.HasSuffix(before, "(") {
			return before[:len(before)-1], stem[len(before)-1:]
		}
	}
	return stem, ""
}
