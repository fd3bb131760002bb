package audio

import (
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/codec"
)

// The kinds of FLAC metadata block that are read.
const (
	flacStreamInfo = 0
	flacComments   = 4
	flacPicture    = 6
)

const flacBlockHeaderBytes, flacStreamInfoBytes = 4, 34

func parseFLAC(f *av.File, start int64) error {
	f.Facts.Container = "flac"
	offset := start + int64(len("fLaC"))
	info := f.Bytes(offset, flacBlockHeaderBytes+flacStreamInfoBytes)
	if len(info) < flacBlockHeaderBytes+flacStreamInfoBytes || info[0]&0x7f != flacStreamInfo {
		return format.Damaged("its FLAC header is missing or cut short")
	}
	stream, samples := codec.FLACInfo(info[flacBlockHeaderBytes:])
	f.AddStream(stream)
	f.Facts.DurationSeconds = av.Seconds(samples, stream.SampleRate)
	for last := false; !last; {
		offset, last = readFLACBlock(f, &f.Source, offset)
	}
	return nil
}

// readFLACBlock reads the metadata block at offset and returns its end.
func readFLACBlock(f *av.File, s *av.Source, offset int64) (end int64, last bool) {
	header := av.Fields(s.Bytes(offset, flacBlockHeaderBytes))
	if len(header) < flacBlockHeaderBytes {
		return offset, true
	}
	kind, start := header.Byte(), offset+flacBlockHeaderBytes
	body := av.Span{Start: start, End: start + int64(header.BE(3))}
	switch kind & 0x7f {
	case flacComments:
		readComments(f, s, body)
	case flacPicture:
		rank, picture := locateFLACPicture(s, body)
		f.OfferPictureAt(rank, s, picture)
	}
	return body.End, kind&0x80 != 0 || (kind == flacStreamInfo && body.Len() == 0)
}

func locateFLACPicture(s *av.Source, block av.Span) (av.PictureRank, av.Span) {
	number := func() int64 {
		fields := s.Head(block, 4)
		block = block.From(4)
		return int64(fields.BE(4))
	}
	rank := av.RankOfPictureType(uint32(number()))
	// The media type and description come first, then four figures about the picture.
	for range 2 {
		length := number()
		block = block.From(length)
	}
	block = block.From(16)
	length := number()
	return rank, av.Span{Start: block.Start, End: min(block.Start+length, block.End)}
}
