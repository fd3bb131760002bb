package tagwrite

import (
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/sidecar"
)

const (
	xmlDeclaration = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"
	signature      = "<!-- Written by Alcove. Once you change this file, Alcove leaves it to you. -->\n"
)

// NFO returns a Kodi description of a film or an episode, or one of a song in the same manner.
func NFO(kind sidecar.Kind, values Edit) []byte {
	values = values.Changes(&format.Facts{})
	var written strings.Builder
	put := func(field Field, name, attributes string) {
		for _, value := range values[field] {
			written.WriteString("  " + xmlElement(name, attributes, value) + "\n")
		}
	}
	publisher := "studio"
	put(Title, "title", "")
	if kind == sidecar.Episode {
		put(Series, "showtitle", "")
		put(Season, "season", "")
		put(Position, "episode", "")
	}
	if kind == sidecar.Song {
		put(Field(format.Artist), "artist", "")
		put(Field(format.Composer), "composer", "")
		put(Album, "album", "")
		put(Field(format.AlbumArtist), "albumartist", "")
		put(Disc, "disc", "")
		put(Position, "track", "")
		for _, id := range sidecar.SongIDs() {
			put(Field(id.Type), id.Element, "")
		}
		publisher = "label"
	}
	put(Year, "year", "")
	put(Description, "plot", "")
	put(Genre, "genre", "")
	put(Publisher, publisher, "")
	put(Field(format.Director), "director", "")
	for _, id := range []format.IDType{format.IMDbID, format.TMDBID, format.TVDBID, format.WikidataID} {
		put(Field(id), "uniqueid", ` type="`+strings.TrimSuffix(string(id), "_id")+`"`)
	}
	return []byte(xmlDeclaration + signature + "<" + string(kind) + ">\n" + written.String() + "</" + string(kind) + ">\n")
}

// OPF returns a description of a book, an audiobook or a comic in Calibre's manner.
func OPF(values Edit) []byte {
	empty, _ := parsePackage([]byte(xmlDeclaration+signature+`<package xmlns="`+opfNamespace+`" version="2.0">`+
		"\n"+`<metadata xmlns:dc="`+dublinCore+`" xmlns:opf="`+opfNamespace+`">`+"\n</metadata>\n</package>\n"), "")
	return empty.edited(values.Changes(&format.Facts{}))
}

// ComicInfo returns a ComicInfo.xml to lie beside a comic.
func ComicInfo(values Edit) []byte {
	empty, _ := parseXML([]byte(strings.Replace(emptyComicInfo, "\n", "\n"+signature, 1)))
	return editedComicInfo(empty, values.Changes(&format.Facts{}))
}
