// Package tagwrite makes a copy of a media file with some of its tags changed:
// MP3, FLAC, Ogg Vorbis, Opus, MP4, Matroska, EPUB and CBZ. For other formats
// it writes the text of a sidecar. It never touches the disk itself.
//
// A copy is planned as a list of pieces, each a range of the original or a few
// new bytes. The plan can be read like a file, so it is tried on the scan's
// readers before a byte is written, and memory does not grow with the media.
package tagwrite

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/audio"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
	"github.com/alcove-library/alcove/internal/format/comic"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/source"
	"github.com/alcove-library/alcove/internal/format/video"
)

// Refusal says why a file cannot be retagged safely, in a sentence for its owner.
// It holds until the file changes. Any other error came from the disk.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals that several formats share.
const (
	errCutShort    Refusal = "The file is cut short or damaged."
	errDamagedTags Refusal = "Its list of tags is damaged."
	errTagTooLarge Refusal = "Its tags would be larger than the format allows."
)

// layout is the structure of one file.
type layout interface {
	// retag plans the copy. A field for which the format has no place is passed over.
	retag(Edit) (pieces, error)
	// inventory lists all that the edit must leave as it is, in a form that does not depend on where it lies.
	inventory(Edit, *inventory) error
}

// File is a file whose tags can be written.
type File struct {
	// Facts is what it says now.
	Facts  format.Facts
	source *source.File
	layout layout
}

// Writes reports whether files of a container, as format.Facts names it, can be retagged at all.
func Writes(container string) bool { return parserOf(container) != nil }

func parserOf(container string) func(*source.File, *format.Facts) (layout, error) {
	switch container {
	case "mp3":
		return parseMP3
	case "flac":
		return parseFLAC
	case "ogg", "opus":
		return parseOgg
	case "m4a", "mp4":
		return parseMP4
	case "mkv", "webm":
		return parseMatroska
	case "epub":
		return parseEPUB
	case "cbz":
		return parseCBZ
	}
	return nil
}

// ErrOtherFormat is the Refusal of a format that is not written.
const ErrOtherFormat Refusal = "Alcove does not write tags into files of this format."

// Open reads a file's structure. The format is told by the contents.
func Open(r io.ReaderAt, size int64) (*File, error) {
	f := &File{source: source.New(r, size)}
	var err error
	if f.Facts, err = readFacts(f.source); err != nil {
		return nil, blame(f.source, err)
	}
	parse := parserOf(f.Facts.Container)
	if parse == nil {
		return nil, ErrOtherFormat
	}
	f.layout, err = parse(f.source, &f.Facts)
	if err = blame(f.source, err); err != nil {
		return nil, err
	}
	return f, nil
}

func readFacts(file *source.File) (format.Facts, error) {
	switch head := file.Bytes(0, archive.HeadBytes); {
	case archive.KindOf(head) == archive.Zip:
		if facts, err := ebook.Read(file, file.Size()); !errors.Is(err, format.ErrUnknownFormat) {
			return facts, err
		}
		return comic.Read(file, file.Size())
	case bytes.HasPrefix(head, []byte(ebmlMagic)), mp4.Matches(head):
		return video.Read(file, file.Size())
	}
	return audio.Read(file, file.Size())
}

// blame puts a failure of the disk first, and makes a Refusal of any other error.
func blame(file *source.File, err error) error {
	var refusal Refusal
	switch failure := file.Blame(nil); {
	case failure != nil || err == nil:
		return failure
	case errors.As(err, &refusal):
		return refusal
	case errors.Is(err, format.ErrUnknownFormat):
		return ErrOtherFormat
	case errors.Is(err, format.ErrProtected):
		return Refusal("The file is protected by a password or DRM.")
	case errors.Is(err, format.ErrOverLimit):
		return Refusal(fmt.Sprintf("It cannot be read whole: %v.", err))
	}
	return errCutShort
}

// Copy is a retagged copy that is yet to be written.
type Copy struct {
	// Facts is what it will say.
	Facts format.Facts
	// Changed lists the fields in which it differs. With none, there is nothing to write.
	Changed []Field
	// LeftOut lists the fields that stay as they were, because the format has no
	// place for them, or they would not read back as given.
	LeftOut []Field

	original *File
	edit     Edit
	contents *plan
}

// Retag plans a copy with the edit made.
func (f *File) Retag(edit Edit) (*Copy, error) {
	edit = edit.Changes(&f.Facts)
	unchanged := &Copy{Facts: f.Facts, original: f, contents: newPlan(f.source, pieces{}.keep(0, f.source.Size()))}
	if len(edit) == 0 {
		return unchanged, nil
	}
	if whole, err := f.try(edit); whole != nil || err != nil {
		return whole, err
	}
	best, accepted := unchanged, Edit{}
	var leftOut []Field
	for _, field := range edit.fields() {
		accepted[field] = edit[field]
		switch better, err := f.try(accepted); {
		case err != nil:
			return nil, err
		case better != nil:
			best = better
		default:
			delete(accepted, field)
			leftOut = append(leftOut, field)
		}
	}
	best.LeftOut = leftOut
	return best, nil
}

// try returns nil if the copy would not say exactly what it should.
func (f *File) try(asked Edit) (*Copy, error) {
	edit := f.complete(asked)
	planned, err := f.layout.retag(edit)
	if err = blame(f.source, err); err != nil {
		return nil, err
	}
	c := &Copy{Changed: asked.fields(), original: f, edit: edit, contents: newPlan(f.source, planned)}
	c.Facts, err = readFacts(source.New(c.contents, c.Size()))
	if err != nil || !edit.explains(f.Facts, c.Facts) {
		return nil, f.source.Blame(nil)
	}
	return c, nil
}

// complete adds the fields that must be written along with those of the edit, at the values that they have.
func (f *File) complete(asked Edit) Edit {
	edit := maps.Clone(asked)
	repeat := func(fields ...Field) {
		for _, field := range fields {
			if values := field.Of(&f.Facts); !edit.has(field) && len(values) > 0 {
				edit[field] = values
			}
		}
	}
	// A series and the place in it are read from one tag, or one pair of them.
	if f.Facts.Container == "epub" && (edit.has(Series) || edit.has(Position)) {
		repeat(Series, Position)
	} else if edit.has(Series) || edit.has(SeriesPosition) {
		repeat(Series, SeriesPosition)
	}
	// Players that find an ID3v2 tag no longer look at those at the end.
	if file, isMP3 := f.layout.(*mp3File); isMP3 && file.sound.Start == 0 {
		repeat(Title, Album, Year, Genre, Position, Disc, Field(format.Artist), Field(format.AlbumArtist), Field(format.Composer))
	}
	return edit
}

// Size is the length of the copy.
func (c *Copy) Size() int64 { return c.contents.size }

// WriteTo writes the copy. The original must still be open.
func (c *Copy) WriteTo(w io.Writer) (int64, error) {
	return io.CopyBuffer(struct{ io.Writer }{w}, io.NewSectionReader(c.contents, 0, c.Size()), make([]byte, min(copyBytes, c.Size()+1)))
}

// ErrUnfaithful is the Refusal of a copy that failed its check.
const ErrUnfaithful Refusal = "A retagged copy did not pass its check against the original, so the original was kept."

// Verify reads what was written, owing nothing to the plan. The scan's readers
// must find the new values and every other fact as it was; and the media, and
// each tag that was not edited, known to Alcove or not, must be the same bytes.
// That second part finds them with the parser that the writer uses.
func (c *Copy) Verify(r io.ReaderAt, size int64) error {
	written, err := Open(r, size)
	if refusal := Refusal(""); errors.As(err, &refusal) || err == nil && !c.edit.explains(c.original.Facts, written.Facts) {
		return ErrUnfaithful
	} else if err != nil {
		return err
	}
	if film, is := written.layout.(*matroskaFile); is && !film.seeksHold() {
		return ErrUnfaithful
	}
	before, err := c.original.digest(c.edit)
	if err != nil {
		return err
	}
	after, err := written.digest(c.edit)
	if refusal := Refusal(""); errors.As(err, &refusal) || err == nil && !slices.Equal(before, after) {
		return ErrUnfaithful
	}
	return err
}

func (f *File) digest(edit Edit) ([]byte, error) {
	list := newInventory(f.source)
	err := f.layout.inventory(edit, list)
	if err == nil {
		err = list.err
	}
	return list.hash.Sum(nil), blame(f.source, err)
}
