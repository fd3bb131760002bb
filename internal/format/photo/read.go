package photo

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/photo/heif"
	"github.com/alcove-library/alcove/internal/format/raster"
)

// Read returns what a photo or a home video says about itself. An error is one
// of package format's verdicts, or else the disk's own. Damage to metadata costs
// only that metadata, and damage to pixels shows only when they are drawn.
func Read(file io.ReaderAt, size int64) (facts Facts, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			facts, err = Facts{}, format.Damaged("it could not be read (%v)", cause)
		}
	}()
	if size == 0 {
		return Facts{}, format.Damaged("it is empty")
	}
	var r reader
	if err = av.Parse(file, size, r.parse); errors.Is(err, format.ErrUnknownFormat) {
		return readVideo(file, size)
	}
	if err != nil {
		return Facts{}, err
	}
	return r.facts, nil
}

// reader is one reading of one picture. Until it ends, facts has the stored size.
type reader struct {
	*av.File
	facts Facts
	exif  exif
	xmp   xmp
	iptc  Facts
	// profile is gathered only for ColourProfile.
	wantProfile bool
	profile     []byte
}

// ColourProfile returns the ICC profile that a picture embeds, or nil.
func ColourProfile(file io.ReaderAt, size int64) []byte {
	r := reader{wantProfile: true}
	_ = av.Parse(file, size, r.parse) // Read tells what is wrong with a file
	return r.profile
}

// addToProfile calls part only if the profile is wanted.
func (r *reader) addToProfile(part func() []byte) {
	if r.wantProfile {
		r.profile = append(r.profile, part()...)
	}
}

func (r *reader) parse(file *av.File) error {
	r.File = file
	head := r.Bytes(0, 64)
	starts := func(offset int, mark string) bool {
		return bytes.HasPrefix(head[min(offset, len(head)):], []byte(mark))
	}
	var err error
	switch {
	case starts(0, jpegMagic):
		err = r.readJPEG()
	case starts(0, pngMagic):
		r.readPNG()
	case starts(0, "RIFF") && starts(8, "WEBP"):
		r.readWebP()
	case starts(0, "GIF87a"), starts(0, "GIF89a"):
		r.readGIF()
	case heif.Brand(head) != "":
		err = r.readHEIF(heif.Brand(head))
	case starts(4, "ftypcrx "):
		r.readCR3()
	case starts(0, "FUJIFILMCCD-RAW"):
		r.readRAF()
	case slices.ContainsFunc(tiffMagics, func(mark string) bool { return starts(0, mark) }):
		r.readTIFF()
	default:
		return format.ErrUnknownFormat
	}
	if err != nil {
		return err
	}
	return r.finish()
}

func (r *reader) finish() error {
	f := &r.facts
	if f.Width <= 0 || f.Height <= 0 {
		return format.Damaged("its header is cut short or gives the picture no size")
	}
	if err := raster.CheckSize(f.Width, f.Height); err != nil {
		return err
	}
	f.MIMEType = cmp.Or(mimeTypes[f.Container], "application/octet-stream")
	f.Orientation = cmp.Or(f.Orientation, r.exif.orientation, raster.Upright)
	f.Width, f.Height = f.Orientation.Size(f.Width, f.Height)

	// The camera knows best how a picture was made, and the last program to edit it what it shows.
	described := &r.xmp.Facts
	described.fillFrom(&r.iptc)
	f.Title, f.Description, f.Rating, f.Keywords = described.Title, described.Description, described.Rating, described.Keywords
	r.exif.Taken = r.exif.original.or(described.Taken).or(r.exif.digitized).or(r.xmp.created).or(r.exif.edited()).against(r.exif.gpsTime)
	f.fillFrom(&r.exif.Facts)
	described.Taken = Moment{}
	f.fillFrom(described)
	return nil
}

var mimeTypes = map[string]string{
	"jpg": "image/jpeg", "png": "image/png", "webp": "image/webp", "gif": "image/gif", "tiff": "image/tiff",
	"heic": "image/heic", "avif": "image/avif",
	"dng": "image/x-adobe-dng", "cr2": "image/x-canon-cr2", "cr3": "image/x-canon-cr3", "nef": "image/x-nikon-nef",
	"arw": "image/x-sony-arw", "raf": "image/x-fuji-raf", "rw2": "image/x-panasonic-rw2", "pef": "image/x-pentax-pef",
}

func (r *reader) readHEIF(brand string) error {
	contents, err := heif.Parse(r.File)
	if err != nil {
		return err
	}
	f := &r.facts
	f.Container = brand
	_, _, f.Width, f.Height = contents.Crop(contents.Primary)
	orientation, stated := contents.Orientation(contents.Primary)
	r.addToProfile(func() []byte { return contents.ColourProfile(contents.Primary) })
	block, packet := contents.Metadata("Exif"), contents.Metadata("application/rdf+xml")
	if lead := r.Head(block, 4); len(lead) == 4 {
		r.readEXIF(block.From(4 + int64(lead.BE(4))))
	}
	r.xmp.read(r.All(packet))

	// EXIF repeats the file's own turns, so it counts only where the file lists none,
	// and not even then if a converter has turned the pixels and left EXIF as it was.
	turnedSince := f.Width != f.Height && r.exif.Width == f.Height && r.exif.Height == f.Width
	if stated || turnedSince {
		f.Orientation = orientation
	}
	if r.xmp.motion || r.exif.bySamsung() {
		r.findMotionInHEIF()
	}
	return nil
}
