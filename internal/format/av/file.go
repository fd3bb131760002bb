// Package av holds what the audio and video readers share: cheap, bounded
// access to a file's bytes, and one vocabulary for the tags of every container.
// Its sub-packages read the structures that both kinds of file use.
package av

import (
	"cmp"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/charset"
)

// Bounds on the lists that a file can make a reader keep. Entries past them are ignored.
const (
	MaxChapters = 10_000
	MaxStreams  = 1_000
)

// File is one reading of one file. A parser takes bytes from its Source, and
// records what it finds in Tags, in Facts, or through the methods.
type File struct {
	Source
	Tags  Tags
	Facts format.Facts
	// Recording is not part of Facts: a parser's caller takes it before the parser returns.
	Recording Recording

	wantCover bool
	cover     []byte
	coverRank PictureRank
	budget    budget
	buffer    [windowBytes]byte
}

// Parser reads one family of containers.
type Parser func(*File) error

// files spares a scan one window and one tag list for every track.
var files = sync.Pool{New: func() any { return new(File) }}

// Read runs parse over a file and returns its facts. No picture is loaded.
func Read(r io.ReaderAt, size int64, parse Parser) (format.Facts, error) {
	f := open(r, size)
	defer f.release()
	if err := f.run(parse); err != nil {
		return format.Facts{}, err
	}
	f.Tags.fill(&f.Facts)
	f.tidyTimes()
	return f.Facts, nil
}

// Parse runs a parser that keeps its findings itself.
func Parse(r io.ReaderAt, size int64, parse Parser) error {
	f := open(r, size)
	defer f.release()
	return f.run(parse)
}

// Cover runs parse over a file and returns the best picture that it offered.
func Cover(r io.ReaderAt, size int64, parse Parser) ([]byte, error) {
	f := open(r, size)
	defer f.release()
	f.wantCover = true
	if err := f.run(parse); err != nil {
		return nil, err
	}
	if len(f.cover) == 0 {
		return nil, format.ErrNoCover
	}
	return f.cover, nil
}

func open(r io.ReaderAt, size int64) *File {
	f := files.Get().(*File)
	f.Source = Source{Size: size, r: r, buffer: f.buffer[:], budget: &f.budget}
	return f
}

func (f *File) release() {
	f.Tags.reset()
	f.Source, f.Facts, f.Recording, f.budget = Source{}, format.Facts{}, Recording{}, budget{}
	f.wantCover, f.cover, f.coverRank = false, nil, 0
	files.Put(f)
}

// run puts a failure of the disk ahead of what the parser made of the missing bytes.
func (f *File) run(parse Parser) error {
	err := parse(f)
	if f.budget.err != nil {
		return f.budget.err
	}
	return err
}

// PictureRank orders the pictures of one file; the first of the highest rank is its cover.
type PictureRank int

// The ranks, lowest first.
const (
	OtherPicture PictureRank = iota + 1
	UnlabelledPicture
	FrontCover
)

// RankOfPictureType ranks a picture type of ID3, which FLAC and ASF borrow.
func RankOfPictureType(pictureType uint32) PictureRank {
	switch pictureType {
	case 3:
		return FrontCover
	case 0:
		return UnlabelledPicture
	}
	return OtherPicture
}

// WantsCover reports whether pictures are to be loaded, or only noted.
func (f *File) WantsCover() bool { return f.wantCover }

// OfferPicture notes an embedded picture. It calls load only when a cover was
// asked for and this is the best so far.
func (f *File) OfferPicture(rank PictureRank, load func() []byte) {
	f.Facts.HasCover = true
	if f.wantCover && rank > f.coverRank {
		if picture := load(); len(picture) > 0 {
			f.cover, f.coverRank = slices.Clone(picture), rank
		}
	}
}

// OfferPictureAt is OfferPicture for a picture stored plainly in s. One that is
// empty or cut short is passed over.
func (f *File) OfferPictureAt(rank PictureRank, s *Source, picture Span) {
	if picture.Len() > 0 && picture.End <= s.Size {
		f.OfferPicture(rank, func() []byte { return s.All(picture) })
	}
}

// AddStream records a track.
func (f *File) AddStream(stream format.Stream) {
	stream.Commentary = stream.Commentary || (stream.Title != "" && stream.Kind != format.VideoStream && namesCommentary(stream.Title))
	if len(f.Facts.Streams) < MaxStreams {
		f.Facts.Streams = append(f.Facts.Streams, stream)
	}
}

// AddChapter records a chapter mark. Marks may come in any order.
func (f *File) AddChapter(title string, startSeconds float64) {
	if len(f.Facts.Chapters) < MaxChapters && isTime(startSeconds) {
		f.Facts.Chapters = append(f.Facts.Chapters, format.Chapter{Title: Line(title), StartSeconds: startSeconds})
	}
}

// SetDisplaySize records the size of the first video stream, from its stored
// size and the shape of its pixels (width over height; 0 if unknown).
func (f *File) SetDisplaySize(width, height int, pixelAspect float64, quarterTurned bool) {
	const maxSide, maxStretch = 1 << 16, 10
	if f.Facts.Width != 0 || width <= 0 || height <= 0 || width > maxSide || height > maxSide {
		return
	}
	if pixelAspect > 1.0/maxStretch && pixelAspect < maxStretch {
		width = max(int(math.Round(float64(width)*pixelAspect)), 1)
	}
	if quarterTurned {
		width, height = height, width
	}
	f.Facts.Width, f.Facts.Height = width, height
}

func (f *File) tidyTimes() {
	if !isTime(f.Facts.DurationSeconds) {
		f.Facts.DurationSeconds = 0
	}
	for i, chapter := range f.Facts.Chapters {
		f.Facts.Chapters[i].StartSeconds = math.Round(chapter.StartSeconds*1000) / 1000
	}
	slices.SortStableFunc(f.Facts.Chapters, func(a, b format.Chapter) int {
		return cmp.Compare(a.StartSeconds, b.StartSeconds)
	})
}

// isTime refuses NaN, and the huge values that stand for "unknown" in headers.
func isTime(seconds float64) bool {
	const year = 365 * 24 * 60 * 60
	return seconds >= 0 && seconds < year
}

// Seconds divides a count by its rate, which a damaged header may give as zero.
func Seconds[Count, Rate int | int64 | uint32 | uint64](count Count, perSecond Rate) float64 {
	if perSecond <= 0 {
		return 0
	}
	return float64(count) / float64(perSecond)
}

// Text decodes a name of undeclared encoding, up to its first NUL.
func Text(b []byte) string {
	return Line(charset.Decode(BeforeNUL(b)))
}
