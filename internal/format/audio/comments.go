package audio

import (
	"bytes"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

// readComments reads Vorbis comments, the NAME=value tags of FLAC and Ogg.
func readComments(f *av.File, s *av.Source, rest av.Span) {
	const maxNameBytes = 64
	next := func() av.Span {
		fields := s.Head(rest, 4)
		start := rest.Start + 4
		rest.Start = start + int64(fields.LE(4))
		return av.Span{Start: start, End: rest.Start}
	}
	next() // the encoder's name
	fields := s.Head(rest, 4)
	rest = rest.From(4)
	var chapters commentChapters
	for count := fields.LE(4); count > 0; count-- {
		comment := next()
		if comment.End > min(rest.End, s.Size) {
			break
		}
		head := s.Head(comment, maxNameBytes)
		if len(head) == 0 && !s.Has(comment.Start-4, "\x00\x00\x00\x00") {
			break
		}
		name, _, _ := bytes.Cut(head, []byte("="))
		value := comment.From(int64(len(name) + 1))
		switch field := av.FieldNamed(name); {
		case field != av.Ignored:
			f.Tags.AddList(field, s.All(value))
		case bytes.EqualFold(name, []byte("METADATA_BLOCK_PICTURE")):
			offerEncodedPicture(f, s, value)
		case bytes.EqualFold(name, []byte("COVERART")) && value.Len() > 0:
			f.OfferPicture(av.UnlabelledPicture, func() []byte { return decodeBase64(s.All(value)) })
		case len(name) > len("CHAPTER") && bytes.EqualFold(name[:len("CHAPTER")], []byte("CHAPTER")):
			suffix := strings.ToUpper(string(name[len("CHAPTER"):]))
			chapters.add(suffix, av.Text(s.Head(value, 1024)))
		}
	}
	chapters.addTo(f)
	f.Tags.NextBlock()
}

// offerEncodedPicture offers a FLAC picture block in base 64, whose first four bytes are its type.
func offerEncodedPicture(f *av.File, s *av.Source, value av.Span) {
	head := av.Fields(decodeBase64(s.Head(value, 8)))
	if len(head) < 4 {
		return
	}
	f.OfferPicture(av.RankOfPictureType(uint32(head.BE(4))), func() []byte {
		block := s.ViewOf(decodeBase64(s.All(value)))
		_, picture := locateFLACPicture(block, av.Span{End: block.Size})
		return block.All(picture)
	})
}

func decodeBase64(text []byte) []byte {
	decoded, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(text, "=\r\n\x00"))
	if err != nil {
		return nil
	}
	return decoded
}

// commentChapters pairs CHAPTER001=00:01:02.500 with CHAPTER001NAME=Title.
type commentChapters map[int]format.Chapter

func (c *commentChapters) add(suffix, value string) {
	digits, isTitle := strings.CutSuffix(suffix, "NAME")
	number, err := strconv.Atoi(digits)
	if err != nil || number < 0 || number > av.MaxChapters {
		return
	}
	if *c == nil {
		*c = commentChapters{}
	}
	chapter, seen := (*c)[number]
	if !seen {
		chapter.StartSeconds = noTime
	}
	if isTitle {
		chapter.Title = value
	} else {
		chapter.StartSeconds = clockSeconds(value)
	}
	(*c)[number] = chapter
}

func (c commentChapters) addTo(f *av.File) {
	if c == nil {
		return
	}
	for _, number := range slices.Sorted(maps.Keys(c)) {
		f.AddChapter(c[number].Title, c[number].StartSeconds)
	}
}

// noTime is a start that AddChapter refuses.
const noTime = -1

func clockSeconds(clock string) (seconds float64) {
	for part := range strings.SplitSeq(clock, ":") {
		value, err := strconv.ParseFloat(part, 64)
		if err != nil {
			return noTime
		}
		seconds = seconds*60 + value
	}
	return seconds
}
