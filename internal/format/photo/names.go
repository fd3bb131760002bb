package photo

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// A date with the year first, and perhaps a time: IMG_20230105_123456, Screenshot 2023-01-05 at 1.02.03 PM.
	datedName = regexp.MustCompile(`(?i)(?:^|\D)((?:19|20)\d\d)([-_. ]?)(\d\d)([-_. ]?)(\d\d)` +
		`(?:(?:[-_ T]{0,3}| \pL{1,3}(?: \pL{1,3})? )(?:(\d\d)(\d\d)(\d\d)|(\d\d?)[-_.:h ](\d\d)[-_.:m ](\d\d))(?:[-_.]?(\d{3}))?(?:[\s\pZ]?([AP])M)?)?(?:\D|$)`)
	// Milliseconds since 1970, from 2008 to 2033, as chat apps name what they save.
	countedName = regexp.MustCompile(`(?i)^(?:fb_img_|fb_vid_|img_|mmexport|wx_camera_|microMsg\.)?(1[2-9]\d{11})(?:\D|$)`)
	// The identifiers that phones and sites give files hold runs of digits that only look like dates.
	randomName = regexp.MustCompile(`(?i)[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}|[0-9a-f]{24}`)
)

// TakenByName returns the time that a file's name gives, or a zero Moment.
func TakenByName(name string) Moment {
	name = randomName.ReplaceAllLiteralString(path.Base(name), "#")
	if found := countedName.FindStringSubmatch(name); found != nil {
		milliseconds, _ := strconv.ParseInt(found[1], 10, 64) // the pattern allows only digits
		return Moment{Time: time.UnixMilli(milliseconds).UTC(), Source: FromName, Zone: InstantOnly}
	}
	found := datedName.FindStringSubmatch(name)
	if found == nil || found[2] != found[4] {
		return Moment{}
	}
	var parts [6]int
	for i, text := range []string{found[1], found[3], found[5], found[6] + found[9], found[7] + found[10], found[8] + found[11]} {
		parts[i], _ = number(text, len(text))
	}
	switch strings.ToUpper(found[13]) {
	case "A":
		parts[3] %= 12
	case "P":
		parts[3] = parts[3]%12 + 12
	}
	wall, valid := wallTime(parts)
	if valid && found[6]+found[9] != "" {
		moment := Moment{Time: wall.Add(subSeconds(found[12])), Source: FromName}
		if strings.HasPrefix(name, "PXL_") { // Pixel phones alone name in UTC
			moment.Zone = InstantOnly
		}
		return moment
	}
	if wall, valid = wallTime([6]int{parts[0], parts[1], parts[2], 12}); valid {
		return Moment{Time: wall, Source: FromName, DayOnly: true}
	}
	return Moment{}
}
