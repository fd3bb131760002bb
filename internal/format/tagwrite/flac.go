package tagwrite

import (
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/source"
)

const (
	flacPadding, flacComments, flacLast = 1, 4, 0x80
	flacHeaderBytes, flacMaxBlockBytes  = 4, 1<<24 - 1
	flacMaxBlocks                       = 10_000
)

// flacFile is blocks and then sound. A seek table counts from the first frame, so it holds wherever that moves.
type flacFile struct {
	start int64
	// blocks leaves out the padding. The comments are among them, with no body if the file has none.
	blocks   []flacBlock
	comments comments
	sound    av.Span
}

type flacBlock struct {
	kind byte
	body av.Span
}

func parseFLAC(file *source.File, _ *format.Facts) (layout, error) {
	f := &flacFile{start: afterID3(file) + int64(len("fLaC"))}
	offset, commented := f.start, false
	for count, last := 0, false; !last; count++ {
		header := av.Fields(file.Bytes(offset, flacHeaderBytes))
		if len(header) < flacHeaderBytes || count > flacMaxBlocks {
			return nil, errCutShort
		}
		kind, start := header.Byte(), offset+flacHeaderBytes
		block := flacBlock{kind &^ flacLast, av.Span{Start: start, End: start + int64(header.BE(3))}}
		offset, last = block.body.End, kind&flacLast != 0
		if block.kind == flacComments {
			if commented {
				return nil, Refusal("It has two lists of tags, and players differ in which they read.")
			}
			var err error
			if f.comments, err = parseComments(file.Bytes(start, block.body.Len())); err != nil {
				return nil, err
			}
			commented = true
		}
		if block.kind != flacPadding {
			f.blocks = append(f.blocks, block)
		}
	}
	if sync := file.Bytes(offset, 2); len(sync) < 2 || sync[0] != 0xff || sync[1]&0xfe != 0xf8 {
		return nil, Refusal("Its sound does not begin where its header says.")
	}
	if !commented {
		f.blocks = append(f.blocks, flacBlock{kind: flacComments})
	}
	f.sound = av.Span{Start: offset, End: file.Size()}
	return f, nil
}

func (f *flacFile) retag(edit Edit) (pieces, error) {
	header := func(kind byte, length int64) []byte { return append([]byte{kind}, bigEndian(3, length)...) }
	planned := pieces{}.keep(0, f.start)
	for _, block := range f.blocks {
		if block.kind != flacComments {
			planned = planned.add(header(block.kind, block.body.Len())).keep(block.body.Start, block.body.End)
			continue
		}
		written := f.comments.edited(edit)
		if len(written) > flacMaxBlockBytes {
			return nil, errTagTooLarge
		}
		planned = planned.add(header(flacComments, int64(len(written)))).add(written)
	}
	room := f.sound.Start - planned.length() - flacHeaderBytes
	if room < 0 || room > flacMaxBlockBytes {
		room = padding
	}
	return planned.add(header(flacPadding|flacLast, room)).add(make([]byte, room)).keep(f.sound.Start, f.sound.End), nil
}

func (f *flacFile) inventory(edit Edit, list *inventory) error {
	list.span(0, f.start)
	for _, block := range f.blocks {
		if list.number(int64(block.kind)); block.kind == flacComments {
			f.comments.inventory(edit, list)
		} else {
			list.span(block.body.Start, block.body.End)
		}
	}
	list.span(f.sound.Start, f.sound.End)
	return nil
}
