package tagwrite

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/source"
)

// The places of the fields in a page's header, and its flag for a packet that goes on from the page before.
const (
	oggFlagsAt, oggGranuleAt, oggSerialAt, oggSequenceAt, oggChecksumAt, oggCountAt, oggHeaderBytes = 5, 6, 14, 18, 22, 26, 27

	oggContinued, oggFirst = 1, 2
	oggFull                = 255
	oggMaxPageBytes        = oggHeaderBytes + oggFull + oggFull*oggFull
)

// oggFile is one Vorbis or Opus stream: a page that names the codec, pages of further headers, and pages of sound.
type oggFile struct {
	file *source.File
	// opening is the header of the first page, which ends at headers.Start.
	opening []byte
	headers av.Span
	// mark precedes the comments. setup is Vorbis's third packet.
	mark, setup []byte
	comments    comments
	headerPages int
}

func parseOgg(file *source.File, facts *format.Facts) (layout, error) {
	o, wanted := &oggFile{file: file, mark: []byte("OpusTags")}, 2
	if codec := facts.Streams[0].Codec; codec == "vorbis" {
		o.mark, wanted = []byte("\x03vorbis"), 3
	} else if codec != "opus" {
		return nil, Refusal("Of Ogg files, Alcove writes only Vorbis and Opus.")
	}
	var packets [][]byte
	var packet []byte
	_, err := o.eachPage(afterID3(file), func(page []byte, end int64) bool {
		lengths, body := page[oggHeaderBytes:][:page[oggCountAt]], av.Fields(page[oggHeaderBytes+int(page[oggCountAt]):])
		for _, length := range lengths {
			if packet = append(packet, body.Take(int(length))...); length < oggFull {
				packets, packet = append(packets, packet), nil
			}
		}
		if o.headers.End = end; o.opening != nil {
			o.headerPages++
			return len(packets) < wanted && o.headers.Len() <= format.MaxDocumentBytes
		}
		o.opening, o.headers.Start = slices.Clone(page[:oggHeaderBytes]), end
		return len(packets) == 1 && packet == nil
	})
	if err != nil {
		return nil, err
	}
	if len(packets) != wanted || packet != nil || o.headerPages == 0 || !bytes.HasPrefix(packets[1], o.mark) {
		return nil, Refusal("Its headers are not laid out as Ogg requires.")
	}
	if wanted == 3 {
		o.setup = packets[2]
	}
	if o.comments, err = parseComments(packets[1][len(o.mark):]); err != nil {
		return nil, err
	}
	// Every page is checked now, since a new checksum would hide damage for good.
	end, err := o.eachPage(o.headers.End, func([]byte, int64) bool { return true })
	if err == nil && (file.Size()-end > oggMaxPageBytes || bytes.Contains(file.Bytes(end, oggMaxPageBytes), []byte("OggS"))) {
		err = errCutShort
	}
	return o, err
}

// eachPage returns the end of the last page, after which there may be another program's tag.
func (o *oggFile) eachPage(offset int64, visit func(page []byte, end int64) bool) (int64, error) {
	pages := bufio.NewReaderSize(io.NewSectionReader(o.file, offset, o.file.Size()-offset), 2*oggMaxPageBytes)
	for {
		header, _ := pages.Peek(oggHeaderBytes + oggFull)
		if len(header) < oggHeaderBytes || string(header[:4]) != "OggS" {
			return offset, nil
		}
		length := oggHeaderBytes + int(header[oggCountAt])
		for _, segment := range header[oggHeaderBytes:min(length, len(header))] {
			length += int(segment)
		}
		page, _ := pages.Peek(length)
		switch {
		case len(page) < length || binary.LittleEndian.Uint32(page[oggChecksumAt:]) != oggChecksum(page):
			return offset, errCutShort
		case o.opening != nil && (page[oggFlagsAt]&oggFirst != 0 || !bytes.Equal(page[oggSerialAt:oggSequenceAt], o.opening[oggSerialAt:oggSequenceAt])):
			return offset, Refusal("It holds several streams, each with tags of its own.")
		}
		if offset += int64(length); !visit(page, offset) {
			return offset, nil
		}
		_, _ = pages.Discard(length) // it has just been peeked at
	}
}

func sequenceOf(page []byte) uint32 { return binary.LittleEndian.Uint32(page[oggSequenceAt:]) }

func (o *oggFile) retag(edit Edit) (pieces, error) {
	packets := [][]byte{slices.Concat(o.mark, o.comments.edited(edit))}
	if o.setup != nil {
		packets = append(packets, o.setup)
	}
	pages := o.paginate(packets)
	planned := pieces{}.keep(0, o.headers.Start).add(bytes.Join(pages, nil))
	shift := uint32(len(pages) - o.headerPages)
	if shift == 0 {
		return planned.keep(o.headers.End, o.file.Size()), nil
	}
	var scratch []byte
	end, err := o.eachPage(o.headers.End, func(page []byte, end int64) bool {
		scratch = append(scratch[:0], page...)
		seal(scratch, sequenceOf(page)+shift)
		planned = planned.add(slices.Clone(scratch[:oggCountAt])).keep(end-int64(len(page))+oggCountAt, end)
		return true
	})
	return planned.keep(end, o.file.Size()), err
}

// paginate fills as many pages as the headers had, if it can, so that those of the sound keep their numbers.
func (o *oggFile) paginate(packets [][]byte) (pages [][]byte) {
	var lengths av.Fields
	for _, packet := range packets {
		lengths = append(append(lengths, bytes.Repeat([]byte{oggFull}, len(packet)/oggFull)...), byte(len(packet)%oggFull))
	}
	body, continued := av.Fields(bytes.Join(packets, nil)), false
	for left := min(max(o.headerPages, (len(lengths)+oggFull-1)/oggFull), len(lengths)); left > 0; left-- {
		segments := lengths.Take((len(lengths) + left - 1) / left)
		page := slices.Concat(o.opening, segments)
		page[oggFlagsAt], page[oggCountAt] = 0, byte(len(segments))
		if continued {
			page[oggFlagsAt] = oggContinued
		}
		granule := ^uint64(0) // says that no packet ends here
		for _, length := range segments {
			page, continued = append(page, body.Take(int(length))...), length == oggFull
			if !continued {
				granule = 0
			}
		}
		binary.LittleEndian.PutUint64(page[oggGranuleAt:], granule)
		seal(page, sequenceOf(o.opening)+1+uint32(len(pages)))
		pages = append(pages, page)
	}
	return pages
}

func seal(page []byte, sequence uint32) {
	binary.LittleEndian.PutUint32(page[oggSequenceAt:], sequence)
	binary.LittleEndian.PutUint32(page[oggChecksumAt:], oggChecksum(page))
}

func (o *oggFile) inventory(edit Edit, list *inventory) error {
	list.span(0, o.headers.Start)
	o.comments.inventory(edit, list)
	list.bytes(o.setup)
	end, err := o.eachPage(o.headers.End, func(page []byte, _ int64) bool {
		list.bytes(page[:oggSequenceAt])
		list.number(int64(sequenceOf(page) - uint32(o.headerPages)))
		list.bytes(page[oggCountAt:])
		return true
	})
	list.span(end, o.file.Size())
	return err
}

// oggTable is for a CRC-32 that takes each byte's highest bit first, which hash/crc32 does not offer.
var oggTable = func() (table [256]uint32) {
	for i := range table {
		sum := uint32(i) << 24
		for range 8 {
			sum = sum<<1 ^ sum>>31*0x04c11db7
		}
		table[i] = sum
	}
	return table
}()

// oggChecksum counts the page's own checksum as zeros.
func oggChecksum(page []byte) (sum uint32) {
	for _, part := range [][]byte{page[:oggChecksumAt], {0, 0, 0, 0}, page[oggCountAt:]} {
		for _, c := range part {
			sum = sum<<8 ^ oggTable[byte(sum>>24)^c]
		}
	}
	return sum
}
