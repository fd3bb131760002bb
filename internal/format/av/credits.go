package av

import (
	"encoding/xml"
	"iter"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
)

// Bounds that keep the work on a monstrous tag small.
const (
	maxCredits     = 500
	maxListed      = 100
	maxPhraseBytes = 4096
)

type creditList []format.Credit

func (list *creditList) add(role format.Role, name string) {
	credit := format.Credit{Role: role, Name: Line(name)}
	if credit.Name == "" || len(*list) >= maxCredits || slices.Contains(*list, credit) {
		return
	}
	if *list == nil {
		*list = make(creditList, 0, 3)
	}
	*list = append(*list, credit)
}

func (t *Tags) credits() []format.Credit {
	var list creditList
	t.addArtists(&list)
	albumArtist := AlbumArtist
	if !t.has(AlbumArtist) {
		albumArtist = AlbumArtists
	}
	for _, tag := range [...]struct {
		field Field
		role  format.Role
	}{
		{albumArtist, format.AlbumArtist}, {Author, format.Author}, {Narrator, format.Narrator},
		{Composer, format.Composer}, {Director, format.Director}, {Screenwriter, format.Screenwriter},
		{Producer, format.Producer}, {Cast, format.CastMember},
	} {
		t.addNames(&list, tag.field, tag.role)
	}
	if t.has(StoreCredits) {
		addStoreCredits(&list, t.first(StoreCredits))
	}
	return list
}

func (t *Tags) addNames(list *creditList, field Field, role format.Role) {
	for text := range t.all(field) {
		for name := range listed(text) {
			list.add(role, name)
		}
	}
}

// addArtists prefers the list of artists to the phrase, but only while the
// phrase still mentions each: people correct the one and forget the other.
func (t *Tags) addArtists(list *creditList) {
	if t.has(Artists) {
		phrase := strings.ToLower(strings.Join(slices.Collect(t.all(Artist)), "\n"))
		phrase = phrase[:min(len(phrase), maxPhraseBytes)]
		place := func(credit format.Credit) int { return strings.Index(phrase, strings.ToLower(credit.Name)) }
		stale := func(credit format.Credit) bool { return phrase != "" && place(credit) < 0 }
		t.addNames(list, Artists, format.Artist)
		// ID3v2.3 has only the slash to join a list with.
		if len(*list) == 1 && stale((*list)[0]) {
			joined := (*list)[0].Name
			*list = nil
			for name := range listed(strings.ReplaceAll(joined, "/", ";")) {
				list.add(format.Artist, name)
			}
		}
		if (len(*list) > 1 || phrase == "") && !slices.ContainsFunc(*list, stale) {
			slices.SortStableFunc(*list, func(a, b format.Credit) int { return place(a) - place(b) })
			return
		}
		*list = nil
	}
	t.addNames(list, Artist, format.Artist)
}

// listed splits at semicolons and spaced slashes. A bare slash, a comma and an
// ampersand belong to names: AC/DC; Earth, Wind & Fire.
func listed(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := strings.ReplaceAll(text, " / ", ";")
		for range maxListed {
			item, after, more := strings.Cut(rest, ";")
			if !yield(item) || !more {
				return
			}
			rest = after
		}
	}
}

// addStoreCredits reads a property list in which keys such as "cast" hold
// arrays of dictionaries with a "name". A flaw ends it, keeping what came before.
func addStoreCredits(list *creditList, plist string) {
	const maxBytes = 1 << 20
	roles := map[string]format.Role{
		"cast": format.CastMember, "directors": format.Director, "codirectors": format.Director,
		"producers": format.Producer, "screenwriters": format.Screenwriter,
	}
	decoder := xml.NewDecoder(strings.NewReader(plist[:min(len(plist), maxBytes)]))
	decoder.Strict = false
	var role format.Role
	var key, text string
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return
		}
		switch token := token.(type) {
		case xml.StartElement:
			if text = ""; token.Name.Local == "array" {
				role = roles[key]
			}
		case xml.CharData:
			text = string(token)
		case xml.EndElement:
			switch element := token.Name.Local; {
			case element == "key":
				key = text
			case element == "array":
				role = ""
			case element == "string" && key == "name" && role != "":
				list.add(role, text)
			}
		}
	}
}
