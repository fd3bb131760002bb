package mp4

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
)

// maxHeaderBox bounds the boxes that CutFragments holds in memory.
const maxHeaderBox = 16 << 20

var errFragments = format.Damaged("it is not fragmented MP4 of the expected layout")

// Stretch is a part of a film, in seconds.
type Stretch struct{ From, To float64 }

// CutFragments copies fragmented MP4, as ffmpeg writes it, keeping one stretch of
// its picture and one of its sound. Each track runs from its first sync sample that
// is shown at or after From up to its first at or after To. So stretches that meet
// lose and repeat nothing, even where frames that follow a key frame are shown before it.
//
// It returns when the first and last pictures that it kept are shown, or nil if there are none.
func CutFragments(out io.Writer, in io.Reader, picture, sound Stretch) (*Stretch, error) {
	c := cutter{out: out, in: in, picture: picture, sound: sound, tracks: map[uint64]*cutTrack{}}
	err := c.copyBoxes()
	return c.shown, err
}

func (c *cutter) copyBoxes() error {
	for {
		name, size, err := c.nextBox()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || size > maxHeaderBox {
			return cmp.Or(err, errFragments)
		}
		body := make([]byte, size)
		if _, err := io.ReadFull(c.in, body); err != nil {
			return err
		}
		switch name {
		case "moof":
			err = c.cutFragment(body)
		case "moov":
			c.readTracks(body)
			fallthrough
		default:
			_, err = c.out.Write(wrap(name, body))
		}
		if err != nil {
			return err
		}
	}
}

type cutter struct {
	out            io.Writer
	in             io.Reader
	picture, sound Stretch
	shown          *Stretch
	tracks         map[uint64]*cutTrack
	fragments      uint64
}

type cutTrack struct {
	timescale          uint64
	isPicture, keeping bool
}

// keptRun is the samples that are kept of one run, which lie together in the fragment's data.
type keptRun struct {
	header            []byte
	version           byte
	decodeTime, count uint64
	table             []byte
	offset, size      int64
}

func (c *cutter) nextBox() (name string, bodySize int64, err error) {
	var header [8]byte
	if _, err := io.ReadFull(c.in, header[:]); err != nil {
		return "", 0, err
	}
	if bodySize = int64(binary.BigEndian.Uint32(header[:])) - 8; bodySize < 0 {
		return "", 0, errFragments
	}
	return string(header[4:]), bodySize, nil
}

// within yields the contents of each box of that name.
func within(boxes av.Fields, name string) iter.Seq[av.Fields] {
	return func(yield func(av.Fields) bool) {
		for len(boxes) >= 8 {
			size, found := int(boxes.BE(4)), string(boxes.Take(4))
			if body := boxes.Take(size - 8); found == name && !yield(body) {
				return
			}
		}
	}
}

func first(boxes av.Fields, name string) av.Fields {
	for body := range within(boxes, name) {
		return body
	}
	return nil
}

func wrap(name string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(bigEndian(4, uint64(len(body)+8)), []byte(name), body)
}

func bigEndian(width int, values ...uint64) (b []byte) {
	for _, value := range values {
		b = append(b, binary.BigEndian.AppendUint64(nil, value)[8-width:]...)
	}
	return b
}

func (c *cutter) readTracks(movie av.Fields) {
	for trak := range within(movie, "trak") {
		header := first(trak, "tkhd")
		timeBytes, _ := versioned(&header)
		timescale, _, _ := timeHeader(first(first(trak, "mdia"), "mdhd"))
		handler := first(first(trak, "mdia"), "hdlr")
		c.tracks[header.Skip(2*timeBytes).BE(4)] = &cutTrack{timescale: timescale, isPicture: string(handler.Skip(8).Take(4)) == "vide"}
	}
}

// consider decides whether a track keeps its next sample.
func (c *cutter) consider(track *cutTrack, shown float64, isSync bool) {
	wanted := c.sound
	if track.isPicture {
		wanted = c.picture
	}
	if isSync {
		track.keeping = shown >= wanted.From && shown < wanted.To
	}
	if track.keeping && track.isPicture {
		if c.shown == nil {
			c.shown = &Stretch{shown, shown}
		}
		c.shown.To = max(c.shown.To, shown)
	}
}

func (c *cutter) cutFragment(fragment av.Fields) error {
	var kept []keptRun
	for traf := range within(fragment, "traf") {
		runs, err := c.keptOf(traf)
		if err != nil {
			return err
		}
		kept = append(kept, runs...)
	}
	name, dataSize, err := c.nextBox()
	if err != nil || name != "mdat" {
		return errFragments
	}
	if len(kept) > 0 {
		c.fragments++
		if _, err := c.out.Write(c.describe(kept)); err != nil {
			return err
		}
	}
	// Offsets count from the start of the fragment, which is two box headers longer than its contents.
	at := int64(len(fragment)) + 16
	end := at + dataSize
	for _, run := range kept {
		if run.offset < at || run.offset+run.size > end {
			return errFragments
		}
		if _, err := io.CopyN(io.Discard, c.in, run.offset-at); err != nil {
			return err
		}
		if _, err := io.CopyN(c.out, c.in, run.size); err != nil {
			return err
		}
		at = run.offset + run.size
	}
	_, err = io.CopyN(io.Discard, c.in, end-at)
	return err
}

// optional consumes a field that is there only if its flag is set.
func optional(fields *av.Fields, flags, flag, otherwise uint64) uint64 {
	if flags&flag == 0 {
		return otherwise
	}
	return fields.BE(4)
}

func (c *cutter) keptOf(traf av.Fields) (kept []keptRun, err error) {
	const notSync, maxSamples = 0x10000, 1 << 18
	header, decoding := first(traf, "tfhd"), first(traf, "tfdt")
	defaults := header
	_, has := versioned(&defaults)
	track := c.tracks[defaults.BE(4)]
	if track == nil || has&0x1 != 0 || len(header) > 32 {
		return nil, errFragments
	}
	optional(&defaults, has, 0x2, 0)
	duration, size, flags := optional(&defaults, has, 0x8, 0), optional(&defaults, has, 0x10, 0), optional(&defaults, has, 0x20, 0)
	timeBytes, _ := versioned(&decoding)
	ticks, samples := decoding.BE(timeBytes), uint64(0)

	for run := range within(traf, "trun") {
		k := keptRun{header: header, version: run.Byte()}
		has, count := run.BE(3), run.BE(4)
		if samples += count; samples > maxSamples {
			return nil, errFragments
		}
		offset, nextFlags := int64(optional(&run, has, 0x1, 0)), optional(&run, has, 0x4, flags)
		for range count {
			duration, size := optional(&run, has, 0x100, duration), optional(&run, has, 0x200, size)
			own, delay := optional(&run, has, 0x400, nextFlags), optional(&run, has, 0x800, 0)
			c.consider(track, av.Seconds(int64(ticks)+int64(int32(delay)), track.timescale), own&notSync == 0)
			if track.keeping && (k.count == 0 || k.offset+k.size == offset) {
				if k.count == 0 {
					k.decodeTime, k.offset = ticks, offset
				}
				k.count, k.size, k.table = k.count+1, k.size+int64(size), append(k.table, bigEndian(4, duration, size, own, delay)...)
			}
			ticks, offset, nextFlags = ticks+duration, offset+int64(size), flags
		}
		if k.count > 0 {
			kept = append(kept, k)
		}
	}
	return kept, nil
}

// describe returns a fragment for the kept runs, and the header of their data.
func (c *cutter) describe(kept []keptRun) []byte {
	const everyField, wideTime = 0xf01, 1 << 24
	build := func(offset uint64) (fragment []byte, end uint64) {
		parts := [][]byte{wrap("mfhd", bigEndian(4, 0, c.fragments))}
		for _, k := range kept {
			parts = append(parts, wrap("traf", wrap("tfhd", k.header), wrap("tfdt", bigEndian(4, wideTime), bigEndian(8, k.decodeTime)),
				wrap("trun", bigEndian(4, uint64(k.version)<<24|everyField, k.count, offset), k.table)))
			offset += uint64(k.size)
		}
		return wrap("moof", parts...), offset
	}
	measured, dataSize := build(0)
	fragment, _ := build(uint64(len(measured)) + 8)
	return slices.Concat(fragment, bigEndian(4, dataSize+8), []byte("mdat"))
}
