package filename

import (
	"strings"
)

// isSureReleaseWord is a word that describes a copy and is never part of a title.
func isSureReleaseWord(word string) bool {
	switch word {
	case "4k", "8k", "uhd", "fhd", "ultrahd", "fullhd", "hdr", "hdr10", "sdr", "hfr", "ntsc", "secam",
		"bluray", "bdremux", "remux", "bdmv", "bd25", "bd50", "hddvd", "dvd", "dvd5", "dvd9", "dvdr", "dvdivx",
		"dvdscr", "bdscr", "screener", "hdcam", "hdts", "hdtc", "telesync", "telecine", "workprint", "r5", "vhs",
		"hdtv", "ahdtv", "uhdtv", "pdtv", "sdtv", "dsr", "dvb", "webdl", "webhd", "webcap", "hdlight", "mhd",
		"amzn", "dsnp", "hmax", "atvp", "netflixhd", "netflixuhd", "amazonhd", "ituneshd",
		"xvid", "divx", "x264", "x265", "x266", "h262", "h263", "h264", "h265", "h266", "hevc", "hevc10", "avc",
		"avchd", "av1", "vc1", "vp8", "vp9", "mpeg2", "mpg2", "mpeg4", "hi10", "hi10p", "8bit", "10bit", "12bit",
		"aac", "aac2", "aac5", "ac3", "ac3d", "eac3", "dd2", "dd5", "dd7", "ddp", "ddp2", "ddp5", "ddp7",
		"dts", "dtshd", "truehd", "flac", "lpcm", "mp3", "hsbs", "htab", "fsbs", "ftab",
		"mvc", "svcd", "vcd", "laserdisc", "mpeg", "wmv", "rv10", "rv40", "dxva", "3dbd",
		"vostfr", "vost", "truefrench", "subfrench", "swissgerman", "multisub", "multisubs", "nlsubs", "dualaudio",
		"repack", "rerip", "readnfo", "nfofix", "dirfix", "prooffix", "samplefix", "syncfix", "yify":
		return true
	}
	source, ok := strings.CutSuffix(word, "rip")
	if !ok {
		source, ok = strings.CutSuffix(word, "mux")
	}
	return ok && isSource(source) || isResolution(word)
}

// isSource is what a copy was ripped from.
func isSource(word string) bool {
	switch word {
	case "bd", "br", "bluray", "dvd", "hddvd", "hd", "uhd", "web", "webdl", "dl", "tv", "hdtv", "pdtv",
		"sat", "ds", "dth", "dvb", "vhs", "cam", "ld", "vod", "ppv":
		return true
	}
	return false
}

// isResolution recognises 720p, 1080i, 1080p24 and 1920x1080.
func isResolution(word string) bool {
	number := leadingDigits(word)
	if len(number) < 3 || len(number) > 4 || number == word || number[0] == '0' {
		return false
	}
	letter, rest := word[len(number)], word[len(number)+1:]
	return letter == 'p' || letter == 'i' && rest == "" || letter == 'x' && len(leadingDigits(rest)) >= 3
}

// isSureReleasePair is a release word that is written in two pieces.
func isSureReleasePair(first, second string) bool {
	switch first {
	case "blu":
		return second == "ray"
	case "web":
		return second == "dl" || second == "rip"
	case "h", "x":
		return second == "264" || second == "265"
	case "dual", "multi":
		return second == "audio" || second == "subs"
	case "ultra", "full":
		return second == "hd"
	case "dolby":
		return second == "digital" || second == "vision" || second == "atmos"
	case "read":
		return second == "nfo"
	}
	return second == "rip" && isSource(first)
}

// isReleaseShorthand describes a copy when it stands beside a sure release word.
func isReleaseShorthand(word string) bool {
	switch word {
	case "hd", "hq", "sd", "bd", "dl", "ld", "md", "ws", "3d", "sbs", "stv", "nf", "hulu", "dv", "dovi", "hr", "ppv",
		"mkv", "mp4", "avi", "multi", "dubbed", "subbed", "sub", "subs", "docu", "doku", "preair", "upscale",
		"vf", "vff", "vfq", "vo", "vose", "ita", "eng", "fre", "fra", "ger", "spa", "esp", "rus", "jpn", "nl", "fr":
		return true
	}
	return isLanguage(word)
}

// isLanguage is one that releases name in any case, and that seldom ends a title.
func isLanguage(word string) bool {
	switch word {
	case "french", "german", "spanish", "italian", "flemish", "castellano", "latino", "hindi", "tamil", "telugu":
		return true
	}
	return false
}

// isReleaseOrTitleWord describes a copy only in capitals or brackets: compare
// "Film.LiMiTED.DVDRip" with "The.Darjeeling.Limited.DVDRip".
func isReleaseOrTitleWord(word string) bool {
	switch word {
	case "proper", "real", "limited", "internal", "complete", "final", "festival", "retail", "convert", "custom",
		"fix", "proof", "hybrid", "web", "cam", "ts", "tc", "pal", "dual", "dub", "full", "dc", "se", "atmos", "raw",
		"end", "extras", "hc", "oar", "om", "scr", "dolby", "untouched",
		"english", "dutch", "danish", "swedish", "norwegian", "finnish", "nordic", "polish", "russian", "czech",
		"portuguese", "hungarian", "turkish", "greek", "japanese", "korean", "chinese", "catalan":
		return true
	}
	return false
}

func (p phrase) sureRelease(i int) bool {
	if !p.startsWord(i) {
		return false
	}
	return isSureReleaseWord(p.wholeWord(i)) || p.near(i+1) && isSureReleasePair(p.word(i), p.word(i+1))
}

func (p phrase) likelyRelease(i int) bool {
	word := p.wholeWord(i)
	return isReleaseShorthand(word) || isReleaseOrTitleWord(word) && (p.shouted(i) || p.inBracket(i))
}

func (p phrase) hasRelease() bool { return p.find(0, p.len(), p.sureRelease) < p.len() }

// releaseStart returns where the description of the copy begins, at or after
// from, or else the phrase's length.
func (p phrase) releaseStart(from int) int {
	start := p.find(from, p.len(), func(i int) bool {
		return p.sureRelease(i) || p.opensBracket(i) && p.likelyRelease(i) || i > from && p.is(i, "www")
	})
	switch {
	case p.inBracket(start):
		for start > from && !p.opensBracket(start) {
			start--
		}
		return start
	case start == p.len():
		return p.beforeShouting(from, start)
	}
	for start > from {
		previous := p.wordStart(start - 1)
		// "The.Good.German.720p" ends in a noun.
		endsTitle := isArticle(p.word(previous-1)) || previous == 2 && p.is(0, "the") && isLanguage(p.word(2)) && !p.shouted(2)
		if previous < from || !p.likelyRelease(previous) || endsTitle {
			break
		}
		start = previous
	}
	return start
}

// beforeShouting returns where a title ends without the release words that close
// it. With no sure word beside them, only capitals amid small letters are a sign.
func (p phrase) beforeShouting(from, to int) int {
	for to > max(from, 1) && !p.shouted(0) && p.startsWord(to-1) && p.shouted(to-1) && p.likelyRelease(to-1) {
		if p.gap(to-1) == " " && len(p.word(to-1)) <= 2 { // "Washington DC"
			break
		}
		to--
	}
	return to
}

// LooksLikeRelease reports that text, typically a title tag, is really a
// release name, an encoder's note or a web address.
func LooksLikeRelease(text string) bool {
	p := tokenise(readable(text))
	dotted := !strings.Contains(p.text, " ") && strings.Count(p.text, ".") >= 2
	for i := range p.tokens {
		switch {
		case p.sureRelease(i), p.siteEnd(i) > i, p.isDomainEnding(i) && !p.glued(i+1),
			p.is(i, "http", "https") && p.gap(i+1) == "://",
			p.is(i, "encoded", "ripped", "uploaded", "muxed", "downloaded") && p.is(i+1, "by", "with", "from"),
			p.is(i, "rarbg", "yts", "ettv", "eztv", "handbrake", "makemkv", "mkvmerge", "lavf"),
			p.is(i, "mkv", "mp", "avi") && p.gap(i) == "." && p.wordEnd(i) == p.len(),
			dotted && i > 0 && p.isYear(i):
			return true
		}
	}
	_, numbered := p.seasonAndEpisode()
	return dotted && numbered
}
