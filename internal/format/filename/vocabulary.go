package filename

import (
	"slices"
	"strings"
)

// The words below are all in lower case. Those of releases are in release.go.

func isSeasonWord(word string) bool {
	switch word {
	case "season", "seasons", "series", "saison", "staffel", "stagione", "temporada", "temp", "tem", "seizoen",
		"säsong", "sasong", "sæson", "sesong", "seson", "kausi", "sezon", "sezona", "sezóna", "sezonul", "série",
		"évad", "evad", "hooaeg", "sezonas", "musim", "сезон", "σεζόν", "κύκλος", "עונה", "الموسم", "シーズン", "시즌":
		return true
	}
	return false
}

func isEpisodeWord(word string) bool {
	switch word {
	case "e", "ep", "eps", "episode", "episodes", "épisode", "episodio", "episódio", "episodul", "epizod", "epizoda",
		"folge", "aflevering", "afl", "avsnitt", "afsnit", "jakso", "odcinek", "odc", "bölüm", "bolum", "rész",
		"cap", "capitulo", "capítulo", "puntata", "серия", "серія", "эпизод", "פרק", "الحلقة":
		return true
	}
	return false
}

func isSpecialsFolder(name string) bool {
	switch strings.ToLower(name) {
	case "specials", "special", "spéciaux", "especiales", "especiais", "speciali", "спецвыпуски", "ova", "ovas", "sp":
		return true
	}
	return false
}

func isVolumeWord(word string) bool {
	switch word {
	case "v", "vol", "vols", "volume", "volumes", "volumen", "t", "tome", "tomo", "tom", "band", "bd", "deel",
		"том", "тома", "เล่ม", "เล่มที่", "tập", "卷", "册":
		return true
	}
	return false
}

func isChapterWord(word string) bool {
	switch word {
	case "c", "ch", "chp", "chap", "chapter", "chapters", "chapitre", "cap", "capitulo", "capítulo", "capitolo",
		"kapitel", "hoofdstuk", "rozdział", "chương", "issue", "ep", "episode", "prog", "nr", "nº",
		"глава", "главы", "выпуск", "ตอนที่", "บทที่":
		return true
	}
	return false
}

// The counters that follow a number in Chinese, Japanese and Korean.
const (
	seasonCounters  = "季期기"
	episodeCounters = "話话集화회"
	volumeCounters  = "巻卷册冊권"
	chapterCounters = "話话章回화회장"
)

// isCounter looks at the first character only, as these scripts use no spaces.
func isCounter(word, counters string) bool {
	return strings.IndexAny(word, counters) == 0
}

// isBookNumberWord is a word before a book's place in its series.
func isBookNumberWord(word string) bool {
	switch word {
	case "book", "bk", "buch", "livre", "libro", "livro", "boek", "книга":
		return true
	}
	return isVolumeWord(word)
}

func isDiscWord(word string) bool {
	switch word {
	case "cd", "disc", "disk", "dvd", "disque", "диск":
		return true
	}
	return false
}

func isPartWord(word string) bool {
	switch word {
	case "part", "pt", "teil", "partie", "parte", "часть":
		return true
	}
	return false
}

func isOfWord(word string) bool {
	switch word {
	case "of", "von", "sur", "de", "di", "van", "из":
		return true
	}
	return false
}

func isArticle(word string) bool {
	switch word {
	case "the", "a", "an", "le", "la", "les", "el", "los", "las", "il", "der", "die", "das", "het":
		return true
	}
	return false
}

// isShelf recognises a folder that sorts a collection and names nothing in it.
func isShelf(name string) bool {
	switch key(name) {
	case "movies", "movie", "films", "film", "filme", "peliculas", "videos", "video", "media", "library",
		"tv", "tvshows", "tvseries", "shows", "series", "serien", "anime", "cartoons", "documentaries",
		"music", "albums", "audiobooks", "horbucher", "books", "ebooks", "calibre", "calibrelibrary",
		"fiction", "nonfiction", "sciencefiction", "scifi", "comics", "manga", "graphicnovels",
		"downloads", "download", "torrents", "completed", "incoming", "unsorted", "misc", "newfolder", "tmp":
		return true
	}
	return false
}

// isCollectionWord marks a folder of several films.
func isCollectionWord(word string) bool {
	switch word {
	case "collection", "trilogy", "trilogie", "duology", "quadrilogy", "anthology", "boxset", "pack", "movies", "films":
		return true
	}
	return false
}

// spelledNumber returns 0 for any other word.
func spelledNumber(word string) int {
	return 1 + slices.Index([]string{
		"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
		"thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
	}, word)
}

// romanNumber returns 0 for any other word.
func romanNumber(word string) int {
	return 1 + slices.Index([]string{
		"i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x",
		"xi", "xii", "xiii", "xiv", "xv", "xvi", "xvii", "xviii", "xix", "xx",
	}, word)
}

// monthNumber reads an English month, in full or cut short, and returns 0 for any other word.
func monthNumber(word string) int {
	return 1 + slices.IndexFunc([]string{
		"january", "february", "march", "april", "may", "june",
		"july", "august", "september", "october", "november", "december",
	}, func(month string) bool { return len(word) >= 3 && strings.HasPrefix(month, word) })
}
