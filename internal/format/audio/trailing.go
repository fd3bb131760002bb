package audio

import (
	"bytes"
	"strconv"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/id3"
)

const apeFooterBytes = 32

// readTrailingTags reads the APE, Lyrics3 and ID3v1 tags that may end a file,
// believing them in that order, and returns where the sound ends.
func readTrailingTags(f *av.File) int64 {
	// Starting early brings every footer in with one read.
	f.Bytes(max(f.Size-id3.V1Length-apeFooterBytes, 0), id3.V1Length+apeFooterBytes)
	end, hasV1 := f.Size, id3.HasV1(f)
	if hasV1 {
		end -= id3.V1Length
	}
	// Lyrics3 is found on either side of an APE tag.
	lyrics := findLyrics3(f, end)
	end = readAPE(f, lyrics.Start)
	if lyrics.Len() == 0 {
		lyrics = findLyrics3(f, end)
		end = lyrics.Start
	}
	readLyrics3(f, f.All(lyrics))
	if hasV1 {
		id3.ReadV1(f)
	}
	return end
}

// readAPE reads the APE tag that ends at end, if there is one, and returns its start.
func readAPE(f *av.File, end int64) int64 {
	const hasHeader = 1 << 31
	footer := av.Fields(f.Bytes(end-apeFooterBytes, apeFooterBytes))
	if string(footer.Take(8)) != "APETAGEX" {
		return end
	}
	length, count, flags := int64(footer.Skip(4).LE(4)), footer.LE(4), footer.LE(4)
	if length > format.MaxDocumentBytes {
		f.Fail(av.ErrTagTooLarge())
	}
	if length > end {
		return end
	}
	for items := (av.Span{Start: end - length, End: end - apeFooterBytes}); count > 0 && items.Len() > 0; count-- {
		items.Start = readAPEItem(f, items)
	}
	f.Tags.NextBlock()
	if flags&hasHeader != 0 {
		length += apeFooterBytes
	}
	return end - length
}

// readAPEItem reads the first of items and returns its end.
func readAPEItem(f *av.File, items av.Span) int64 {
	const maxKeyBytes, typeBits, textType = 256, 6, 0
	head := f.Head(items, 8+maxKeyBytes)
	length, flags := int64(head.LE(4)), head.LE(4)
	key := av.BeforeNUL(head)
	value := items.From(int64(8 + len(key) + 1))
	if len(key) == 0 || length > value.Len() {
		return items.End
	}
	value.End = value.Start + length
	if flags&typeBits == textType {
		if field := av.FieldNamed(key); f.Tags.Wants(field) {
			f.Tags.AddList(field, f.All(value))
		}
	} else if side, isPicture := bytes.CutPrefix(bytes.ToLower(key), []byte("cover art")); isPicture {
		rank := av.OtherPicture
		if string(side) == " (front)" {
			rank = av.FrontCover
		}
		picture := value
		// A file name comes first, unless the tagger forgot it.
		if head := f.Head(value, 1024); !bytes.HasPrefix(head, []byte("\xff\xd8\xff")) && !bytes.HasPrefix(head, []byte("\x89PNG")) {
			picture = value.From(int64(len(av.BeforeNUL(head)) + 1))
		}
		f.OfferPictureAt(rank, &f.Source, picture)
	}
	return value.End
}

const lyrics3Start = "LYRICSBEGIN"

// findLyrics3 returns the Lyrics3 tag that ends at end, or an empty span there.
func findLyrics3(f *av.File, end int64) av.Span {
	const markBytes, lengthBytes, longestVersion1 = 9, 6, 5120
	switch string(f.Bytes(end-markBytes, markBytes)) {
	case "LYRICS200":
		length, err := strconv.ParseUint(string(f.Bytes(end-markBytes-lengthBytes, lengthBytes)), 10, 32)
		if start := end - markBytes - lengthBytes - int64(length); err == nil && f.Has(start, lyrics3Start) {
			return av.Span{Start: start, End: end}
		}
	case "LYRICSEND":
		search := av.Span{Start: max(end-longestVersion1, 0), End: end}
		if at := bytes.LastIndex(f.All(search), []byte(lyrics3Start)); at >= 0 {
			return search.From(int64(at))
		}
	}
	return av.Span{Start: end, End: end}
}

func readLyrics3(f *av.File, tag av.Fields) {
	defer f.Tags.NextBlock()
	if lyrics, isVersion1 := bytes.CutSuffix(*tag.Skip(len(lyrics3Start)), []byte("LYRICSEND")); isVersion1 {
		f.Tags.AddList(av.Lyrics, lyrics)
		return
	}
	for len(tag) > 0 {
		id := tag.Take(3)
		length, err := strconv.Atoi(string(tag.Take(5)))
		if err != nil {
			return
		}
		switch value := tag.Take(length); string(id) {
		case "LYR":
			f.Tags.AddList(av.Lyrics, value)
		case "ETT":
			f.Tags.AddList(av.Title, value)
		case "EAR":
			f.Tags.AddList(av.Artist, value)
		case "EAL":
			f.Tags.AddList(av.Album, value)
		}
	}
}
