package av

import (
	"slices"
	"strconv"
	"strings"
)

const maxGenres = 50

// genres splits lists and spells out the numbers of ID3: "17", "(17)" and "(17)Rock" are all Rock.
func (t *Tags) genres() []string {
	var genres []string
	add := func(genre string) {
		if genre = Line(genre); isDigits(genre) {
			genre = numberedGenre(genre)
		}
		if genre != "" && len(genres) < maxGenres && !slices.Contains(genres, genre) {
			genres = append(genres, genre)
		}
	}
	for text := range t.all(Genre) {
		for strings.HasPrefix(text, "(") {
			number, rest, closed := strings.Cut(text[1:], ")")
			if !closed || !isDigits(number) {
				break
			}
			add(number)
			text = rest
		}
		// With an ampersand the commas are part of one name: "Folk, World, & Country".
		if !strings.Contains(text, "&") {
			text = strings.ReplaceAll(text, ",", ";")
		}
		for genre := range listed(text) {
			add(genre)
		}
	}
	return genres
}

func numberedGenre(number string) string {
	if index, err := strconv.Atoi(number); err == nil && index < len(id3Genres) {
		return id3Genres[index]
	}
	return ""
}

// GenreNumber returns a genre's place in the list of ID3v1, or -1.
func GenreNumber(genre string) int {
	return slices.IndexFunc(id3Genres, func(listed string) bool { return genre != "" && strings.EqualFold(listed, genre) })
}

// id3Genres is the list of ID3v1, with Winamp's additions. "Other" is left
// blank, as encoders write it when nobody chose.
var id3Genres = strings.Split("Blues|Classic Rock|Country|Dance|Disco|Funk|Grunge|Hip-Hop|Jazz|Metal|New Age|Oldies||"+
	"Pop|R&B|Rap|Reggae|Rock|Techno|Industrial|Alternative|Ska|Death Metal|Pranks|Soundtrack|Euro-Techno|Ambient|"+
	"Trip-Hop|Vocal|Jazz-Funk|Fusion|Trance|Classical|Instrumental|Acid|House|Game|Sound Clip|Gospel|Noise|"+
	"Alternative Rock|Bass|Soul|Punk|Space|Meditative|Instrumental Pop|Instrumental Rock|Ethnic|Gothic|Darkwave|"+
	"Techno-Industrial|Electronic|Pop-Folk|Eurodance|Dream|Southern Rock|Comedy|Cult|Gangsta|Top 40|Christian Rap|"+
	"Pop/Funk|Jungle|Native American|Cabaret|New Wave|Psychedelic|Rave|Showtunes|Trailer|Lo-Fi|Tribal|Acid Punk|"+
	"Acid Jazz|Polka|Retro|Musical|Rock & Roll|Hard Rock|Folk|Folk-Rock|National Folk|Swing|Fast Fusion|Bebop|Latin|"+
	"Revival|Celtic|Bluegrass|Avant-Garde|Gothic Rock|Progressive Rock|Psychedelic Rock|Symphonic Rock|Slow Rock|"+
	"Big Band|Chorus|Easy Listening|Acoustic|Humour|Speech|Chanson|Opera|Chamber Music|Sonata|Symphony|Booty Bass|"+
	"Primus|Porn Groove|Satire|Slow Jam|Club|Tango|Samba|Folklore|Ballad|Power Ballad|Rhythmic Soul|Freestyle|Duet|"+
	"Punk Rock|Drum Solo|A Cappella|Euro-House|Dance Hall|Goa|Drum & Bass|Club-House|Hardcore|Terror|Indie|Britpop|"+
	"Afro-Punk|Polsk Punk|Beat|Christian Gangsta Rap|Heavy Metal|Black Metal|Crossover|Contemporary Christian|"+
	"Christian Rock|Merengue|Salsa|Thrash Metal|Anime|J-Pop|Synthpop|Abstract|Art Rock|Baroque|Bhangra|Big Beat|"+
	"Breakbeat|Chillout|Downtempo|Dub|EBM|Eclectic|Electro|Electroclash|Emo|Experimental|Garage|Global|IDM|Illbient|"+
	"Industro-Goth|Jam Band|Krautrock|Leftfield|Lounge|Math Rock|New Romantic|Nu-Breakz|Post-Punk|Post-Rock|Psytrance|"+
	"Shoegaze|Space Rock|Trop Rock|World Music|Neoclassical|Audiobook|Audio Theatre|Neue Deutsche Welle|Podcast|"+
	"Indie Rock|G-Funk|Dubstep|Garage Rock|Psybient", "|")
