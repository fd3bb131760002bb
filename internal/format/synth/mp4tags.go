package synth

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

// The types of value that an iTunes item can hold.
const (
	itemBinary  = 0
	itemText    = 1
	itemJPEG    = 13
	itemPNG     = 14
	itemInteger = 21
)

func mp4UserData(facts format.Facts, cover []byte, isVideo bool) []byte {
	var items [][]byte
	if isVideo {
		items = videoItems(facts)
		facts.Series, facts.Position = "", nil
	}
	for _, tag := range audioTags(facts) {
		if tag.mp4 != "" {
			items = append(items, textItem(tag.mp4, tag.values...))
		}
	}
	if facts.Position != nil {
		items = append(items, item("trkn", itemBinary, be32(int(*facts.Position), 0)))
	}
	if facts.Disc > 0 {
		items = append(items, item("disk", itemBinary, append(be32(facts.Disc), 0, 0)))
	}
	if facts.Compilation {
		items = append(items, item("cpil", itemInteger, []byte{1}))
	}
	if rating := facts.ContentRating; rating != "" {
		system := "mpaa"
		if strings.HasPrefix(rating, "TV-") {
			system = "us-tv"
		}
		items = append(items, textItem("iTunEXTC", system+"|"+rating+"||"))
	}
	if len(cover) > 0 {
		valueType := itemJPEG
		if _, extension := pictureType(cover); extension == "png" {
			valueType = itemPNG
		}
		items = append(items, item("covr", valueType, cover))
	}
	return box("udta", box("meta", be32(0), handlerBox("mdir"), box("ilst", items...)), neroChapters(facts.Chapters))
}

func videoItems(facts format.Facts) [][]byte {
	const film, episode = 9, 10
	items := [][]byte{item("stik", itemInteger, []byte{film})}
	if facts.Series != "" {
		items = [][]byte{item("stik", itemInteger, []byte{episode}), textItem("tvsh", facts.Series)}
	}
	if facts.Season != nil {
		items = append(items, item("tvsn", itemInteger, be32(*facts.Season)))
	}
	if facts.Position != nil {
		items = append(items, item("tves", itemInteger, be32(int(*facts.Position))))
	}
	if people := castAndCrew(facts); people != "" {
		items = append(items, textItem("iTunMOVI", xmlHeader+`<plist version="1.0"><dict>`+people+"</dict></plist>"))
	}
	return items
}

// castAndCrew returns the entries of the property list in which iTunes keeps a film's people.
func castAndCrew(facts format.Facts) string {
	var list strings.Builder
	for _, group := range []namedRole{
		{"directors", format.Director}, {"screenwriters", format.Screenwriter},
		{"producers", format.Producer}, {"cast", format.CastMember},
	} {
		names := facts.Names(group.role)
		if len(names) == 0 {
			continue
		}
		list.WriteString(element("key", group.name) + "<array>")
		for _, name := range names {
			list.WriteString("<dict>" + element("key", "name") + element("string", name) + "</dict>")
		}
		list.WriteString("</array>")
	}
	return list.String()
}

// textItem writes a user-defined item unless name is one of the format's own,
// which have four characters and are never all capitals.
func textItem(name string, values ...string) []byte {
	var data []byte
	for _, value := range values {
		data = append(data, box("data", be32(itemText, 0), []byte(value))...)
	}
	if len(name) == 4 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return box(name, data)
	}
	return box("----", box("mean", be32(0), []byte("com.apple.iTunes")), box("name", be32(0), []byte(name)), data)
}

func item(name string, valueType int, value []byte) []byte {
	return box(name, box("data", be32(valueType, 0), value))
}

// neroChapters counts chapters, and the bytes of each title, in a single byte.
func neroChapters(chapters []format.Chapter) []byte {
	if len(chapters) == 0 {
		return nil
	}
	chapters = chapters[:min(len(chapters), math.MaxUint8)]
	const version1, ticksPerMillisecond = 1 << 24, 10_000
	body := append(be32(version1, 0), byte(len(chapters)))
	for _, chapter := range chapters {
		title := strings.ToValidUTF8(chapter.Title[:min(len(chapter.Title), math.MaxUint8)], "")
		body = binary.BigEndian.AppendUint64(body, uint64(milliseconds(chapter.StartSeconds))*ticksPerMillisecond)
		body = slices.Concat(body, []byte{byte(len(title))}, []byte(title))
	}
	return box("chpl", body)
}
