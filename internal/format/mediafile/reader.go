package mediafile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/audio"
	"github.com/alcove-library/alcove/internal/format/comic"
	"github.com/alcove-library/alcove/internal/format/ebook"
	"github.com/alcove-library/alcove/internal/format/pdf"
	"github.com/alcove-library/alcove/internal/format/video"
	"github.com/alcove-library/alcove/internal/platform/ffmpeg"
)

// Reader reads every format that Alcove knows. It is safe for concurrent use.
type Reader struct{ pdf *pdf.Reader }

// NewReader returns a Reader that may keep compiled code in cacheDir.
func NewReader(cacheDir string) *Reader { return &Reader{pdf.NewReader(cacheDir)} }

// PDF is its reader of PDFs, which is worth sharing.
func (r *Reader) PDF() *pdf.Reader { return r.pdf }

// Close frees what reading PDFs has taken.
func (r *Reader) Close() { r.pdf.Close() }

// Read returns a file's facts. For a rare format that only ffprobe reads, the
// error wraps tools.ErrMissing while ffprobe is not installed.
func (r *Reader) Read(ctx context.Context, file *os.File, size int64) (facts format.Facts, err error) {
	defer SurvivePanic(&err)
	if size == 0 {
		return facts, format.Damaged("it is empty")
	}
	named := FamilyByName(file.Name())
	if named == Video && needsProbe(file) {
		return probe(ctx, file)
	}
	for _, family := range likeliestFirst(named) {
		facts, err = r.readAs(ctx, family, file, size)
		if errors.Is(err, format.ErrUnknownFormat) {
			continue
		}
		// MP4 and ASF hold either sound or pictures, and each reader knows its own tags best.
		if found := FamilyOf(&facts); err == nil && found != family && (found == Audio || found == Video) {
			if better, err := r.readAs(ctx, found, file, size); err == nil {
				return better, nil
			}
		}
		return facts, err
	}
	if needsProbe(file) {
		return probe(ctx, file)
	}
	return facts, err
}

func likeliestFirst(named Family) []Family {
	// Audio goes last: MP3 has no signature, and is the likeliest to be seen in noise.
	families := []Family{Book, Comic, PDF, Video, Audio}
	if i := slices.Index(families, named); i > 0 {
		families = slices.Insert(slices.Delete(families, i, i+1), 0, named)
	}
	return families
}

func (r *Reader) readAs(ctx context.Context, family Family, file io.ReaderAt, size int64) (format.Facts, error) {
	switch family {
	case Audio:
		return audio.Read(file, size)
	case Video:
		return video.Read(file, size)
	case Book:
		return ebook.Read(file, size)
	case Comic:
		return comic.Read(file, size)
	default:
		return r.pdf.Read(ctx, file, size)
	}
}

// needsProbe knows the formats that we leave to ffprobe by their first bytes, so
// that no process is started for a file that is merely broken.
func needsProbe(file io.ReaderAt) bool {
	head := make([]byte, 64)
	n, _ := file.ReadAt(head, 0) // too short to tell is a no
	head = head[:n]
	if bytes.HasPrefix(head, []byte("OggS")) {
		return !bytes.Contains(head, []byte("\x01vorbis")) && !bytes.Contains(head, []byte("OpusHead"))
	}
	return slices.ContainsFunc([]string{"FLV\x01", ".RMF", "DSD ", "FRM8", "MPCK", "MP+", "TTA1", "tBaK", "caff"},
		func(signature string) bool { return bytes.HasPrefix(head, []byte(signature)) })
}

func probe(ctx context.Context, file *os.File) (format.Facts, error) {
	description, err := ffmpeg.Probe(ctx, file)
	if errors.Is(err, ffmpeg.ErrRefused) {
		return format.Facts{}, format.Damaged("%v", err)
	}
	if err != nil {
		return format.Facts{}, err
	}
	return video.FromProbe(description)
}

// SurvivePanic is deferred, so that a file that breaks a reader costs that file alone.
func SurvivePanic(err *error) {
	if cause := recover(); cause != nil {
		*err = format.Damaged("it could not be read (%v)", cause)
	}
}

// FileAtFault reports whether err is the file's doing and so will recur until
// the file changes, as opposed to the disk's.
func FileAtFault(err error) bool {
	return errors.Is(err, format.ErrDamaged) || errors.Is(err, format.ErrUnknownFormat) ||
		errors.Is(err, format.ErrProtected) || errors.Is(err, format.ErrOverLimit)
}
