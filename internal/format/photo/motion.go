package photo

import (
	"bytes"
	"slices"

	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
)

// offerMotion takes span for the picture's video, if it is the first that does start as one.
func (r *reader) offerMotion(span av.Span) bool {
	if r.facts.Motion.Length == 0 && span.Start > 0 && span.End <= r.Size && mp4.Matches(r.Head(span, 12)) {
		r.facts.Motion = sectionOf(span)
	}
	return r.facts.Motion.Length > 0
}

func (r *reader) findMotionInHEIF() {
	video := mp4.Find(r.File, av.Span{End: r.Size}, "mpvd")
	// Samsung puts its own directory after the video, within the same box.
	if directory := mp4.Find(r.File, video, "sefd"); directory.Len() > 0 {
		video.End = directory.Start - 8
	}
	_ = r.offerMotion(video) || r.offerMotion(r.samsungMotion()) || r.offerMotion(r.googleMotion())
}

func (r *reader) findMotionInJPEG() {
	const tailBytes = 4096
	tail := r.Bytes(max(r.Size-tailBytes, 0), tailBytes)
	switch {
	case bytes.HasSuffix(tail, []byte("SEFT")):
		_ = r.offerMotion(r.samsungMotion()) || r.offerMotion(r.googleMotion())
	case bytes.HasSuffix(tail, []byte("\xff\xd9")) && r.xmp.videoFromEnd == 0:
	default:
		// Only a file that ends in a video's index is worth reading through.
		indexed := slices.ContainsFunc([]string{"stco", "co64", "udta"}, func(box string) bool { return bytes.Contains(tail, []byte(box)) })
		if !r.offerMotion(r.googleMotion()) && indexed {
			r.offerMotion(r.unannouncedMotion())
		}
	}
}

func (r *reader) googleMotion() av.Span {
	return Section{r.Size - r.xmp.videoFromEnd, r.xmp.videoLength}.span()
}

// samsungMotion reads the directory with which Samsung ends a picture.
func (r *reader) samsungMotion() av.Span {
	const motionData, maxDirectoryBytes = 0x0a30, 4096
	footer := av.Fields(r.Bytes(r.Size-8, 8))
	length := int64(footer.LE(4))
	if string(footer) != "SEFT" || length > maxDirectoryBytes {
		return av.Span{}
	}
	start := r.Size - 8 - length
	directory := av.Fields(r.Bytes(start, length))
	for directory.Skip(12); len(directory) > 0; {
		kind, back, length := directory.Skip(2).LE(2), int64(directory.LE(4)), int64(directory.LE(4))
		if kind == motionData {
			block := Section{start - back, length}.span()
			header := r.Head(block, 8)
			return block.From(8 + int64(header.Skip(4).LE(4)))
		}
	}
	return av.Span{}
}

// unannouncedMotion looks for a video that was simply appended, or whose XMP an editor dropped.
func (r *reader) unannouncedMotion() av.Span {
	const stride, overlap, maxPictureBytes = 256 << 10, 8, 32 << 20
	for offset := int64(0); offset < min(r.Size, maxPictureBytes); offset += stride {
		piece := r.Bytes(offset, stride+overlap)
		for from := 0; ; {
			at := bytes.Index(piece[from:], []byte("ftyp"))
			if at < 0 {
				break
			}
			if at += from; at >= 4 && string(piece[at-4:at-1]) == "\x00\x00\x00" {
				return av.Span{Start: offset + int64(at) - 4, End: r.Size}
			}
			from = at + 1
		}
	}
	return av.Span{}
}
