package filename

import (
	"cmp"
	"strconv"
	"strings"
)

// Track reads the path of a piece of music: "Artist/Album (Year)/CD1/01 - Title".
// It runs for every track of a scan, so it cuts strings instead of tokenising.
func Track(path string) Name {
	folders, stem := splitPath(path)
	var name Name
	artist := name.readAlbumFolders(withoutShelves(folders))
	if !strings.Contains(stem, " ") {
		stem = strings.ReplaceAll(stem, "_", " ")
	}

	title := name.takeTrackNumber(stem)
	if name.Position == nil {
		artist, title = name.takeLeadingFields(stem, artist)
	}
	// In an artist's album, a dash is the title's own unless the artist's name comes before it.
	first, rest, dashed := strings.Cut(title, " - ")
	if dashed && (artist == "" || isVariousArtists(artist) || strings.EqualFold(first, artist)) {
		artist, title = first, rest
	}
	name.Title = trim(title)
	if artist = trim(artist); artist != "" {
		name.Creators = []string{artist}
	}
	return name
}

// takeLeadingFields reads "Artist - 01 - Title" and "Artist - Album - 01 - Title".
func (n *Name) takeLeadingFields(stem, folderArtist string) (artist, title string) {
	artist, title, _ = strings.Cut(stem, " - ")
	if !opensWithTrackField(title) {
		album, rest, _ := strings.Cut(title, " - ")
		if !opensWithTrackField(rest) {
			return folderArtist, stem
		}
		n.Album, title = cmp.Or(n.Album, trim(album)), rest
	}
	if folderArtist != "" && strings.EqualFold(artist, n.Album) {
		artist = folderArtist
	}
	return artist, n.takeTrackNumber(title)
}

// opensWithTrackField tells "03 Title" and "12 - Title" from "2 Versions".
func opensWithTrackField(text string) bool {
	number := leadingDigits(text)
	return len(number) == 2 && (number[0] == '0' || strings.HasPrefix(text[2:], " - "))
}

// readAlbumFolders fills in album, year and disc, and returns the artist.
func (n *Name) readAlbumFolders(folders []string) (artist string) {
	last := len(folders) - 1
	if last < 0 {
		return ""
	}
	album, disc, isDisc := DiscFolder(folders[last])
	n.Part = disc
	if isDisc && last > 0 && (album == "" || last > 1 && contains(folders[last-1], album)) {
		last--
		album = folders[last]
	}
	if last > 0 {
		artist = folders[last-1]
	}
	album = n.takeAlbumYear(album)
	if first, rest, ok := strings.Cut(album, " - "); ok && (artist == "" || strings.EqualFold(first, artist) && rest != "") {
		artist, album = first, n.takeAlbumYear(rest)
	}
	n.Album = trim(album)
	return artist
}

// takeAlbumYear reads "Album (1999)", "Album [1999] [FLAC]", "1999 - Album" and "(1999) Album".
func (n *Name) takeAlbumYear(album string) string {
	for i := 0; i+6 <= len(album) && len(album) > 6; i++ {
		if opens := album[i] == '(' || album[i] == '['; !opens || album[i+5] != ')' && album[i+5] != ']' {
			continue
		}
		if year, ok := parseYear(album[i+1 : i+5]); ok {
			n.Year, album = year, strings.TrimSpace(album[:i]+strings.TrimLeft(album[i+6:], " -"))
			break
		}
	}
	if first, rest, ok := strings.Cut(album, " - "); ok && n.Year == 0 {
		if year, ok := parseYear(first); ok {
			n.Year, album = year, rest
		}
	}
	if bracket := strings.LastIndexAny(album, "(["); bracket > 0 && LooksLikeRelease(album[bracket:]) {
		return album[:bracket]
	}
	return album
}

func parseYear(text string) (int, bool) {
	if len(text) != 4 || !allDigits(text) {
		return 0, false
	}
	year, _ := strconv.Atoi(text)
	return year, year >= firstYear && year <= lastYear
}

// takeTrackNumber reads the "01 - ", "01. ", "(01) " or "1-01 " that opens text, and
// returns the rest. "99 Luftballons" keeps its number unless it lies in an album.
func (n *Name) takeTrackNumber(text string) string {
	if number, ok := strings.CutPrefix(text, "Track "); ok && allDigits(number) && len(number) <= 3 {
		text = number
	}
	rest := strings.TrimLeft(text, "([")
	number := leadingDigits(rest)
	if number == "" || len(number) > 3 {
		return text
	}
	rest = rest[len(number):]
	disc := ""
	if len(number) <= 2 && len(rest) >= 3 && (rest[0] == '-' || rest[0] == '.') && len(leadingDigits(rest[1:])) == 2 {
		disc, number, rest = number, rest[1:3], rest[3:]
	}
	if len(number) == 3 && n.Album != "" && number[0] != '0' && number[1] <= '2' && number[1:] != "00" && strings.HasPrefix(rest, "-") {
		disc, number = number[:1], number[1:] // as scene releases write it: "101-artist-title"
	}
	title := strings.TrimLeft(rest, " _-.)]")
	gap := rest[:len(rest)-len(title)]
	if strings.HasSuffix(gap, " ...") {
		title = "..." + title
	}
	sure := disc != "" || number[0] == '0' || len(number) <= 2 && n.Album != ""
	if gap == "" && title != "" || !sure && (gap == " " || title == "") {
		return text
	}
	track, _ := strconv.Atoi(number)
	if disc != "" {
		n.Part, _ = strconv.Atoi(disc)
	}
	n.Position = new(float64(track))
	return title
}

func isVariousArtists(artist string) bool {
	switch strings.ToLower(artist) {
	case "various artists", "various", "va", "compilations", "soundtracks":
		return true
	}
	return false
}
