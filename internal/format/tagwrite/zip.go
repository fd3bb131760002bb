package tagwrite

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/source"
)

const (
	zipRecordBytes, zipEndBytes = 46, 22
	// The places of fields in a record of the list, and in the end that follows the list.
	recordOffsetAt, endCountsAt, endListAt = 42, 8, 12

	errOddZip Refusal = "Its ZIP archive is of a kind that Alcove does not rewrite (ZIP64, split, or with data before it)."
)

// zipFile is an archive in which one entry is replaced or added. Every other stays byte for byte, in its place in the order.
type zipFile struct {
	file    *source.File
	entries []zipEntry
	// list is where the records lie. end is what follows them.
	list av.Span
	end  []byte
}

type zipEntry struct {
	name   string
	record []byte
	// stored reaches from its own header to the next entry's.
	stored av.Span
}

func parseZip(file *source.File) (*zipFile, error) {
	tailAt := max(file.Size()-zipEndBytes-math.MaxUint16, 0)
	tail := file.Bytes(tailAt, file.Size())
	at := bytes.LastIndex(tail, []byte("PK\x05\x06"))
	if at < 0 || len(tail)-at < zipEndBytes {
		return nil, errCutShort
	}
	z, end := &zipFile{file: file, end: tail[at:]}, av.Fields(tail[at:])
	disks, count := end.Skip(4).LE(4), end.Skip(2).LE(2)
	length, start := int64(end.LE(4)), int64(end.LE(4))
	if z.list = (av.Span{Start: start, End: start + length}); disks != 0 || z.list.End != tailAt+int64(at) || length > format.MaxDocumentBytes {
		return nil, errOddZip
	}
	for records := av.Fields(file.Bytes(start, length)); len(records) > 0; {
		fields := records
		nameBytes := int(fields.Skip(28).LE(2))
		recordBytes := zipRecordBytes + nameBytes + int(fields.LE(2)+fields.LE(2))
		offset := int64(fields.Skip(8).LE(4))
		if sizes := records; sizes.Skip(20).LE(4) == math.MaxUint32 { // the true size is in ZIP64's extra field
			return nil, errOddZip
		}
		if recordBytes > len(records) || !bytes.HasPrefix(records, []byte("PK\x01\x02")) || offset >= start {
			return nil, errOddZip
		}
		z.entries = append(z.entries, zipEntry{string(fields.Take(nameBytes)), records.Take(recordBytes), av.Span{Start: offset}})
	}
	if uint64(len(z.entries)) != count || count == 0 || count >= math.MaxUint16-1 {
		return nil, errOddZip
	}
	next := start
	for _, i := range slices.Backward(z.asStored()) {
		stored := &z.entries[i].stored
		if stored.End, next = next, stored.Start; stored.Len() == 0 {
			return nil, errOddZip
		}
		if !z.holdsItsData(z.entries[i]) {
			return nil, errCutShort
		}
	}
	return z, nil
}

// holdsItsData reports whether an entry ends before the next begins, so that the two can be parted.
func (z *zipFile) holdsItsData(entry zipEntry) bool {
	const headerBytes = 30
	header, record := av.Fields(z.file.Bytes(entry.stored.Start, headerBytes)), av.Fields(entry.record)
	return string(header.Take(4)) == "PK\x03\x04" &&
		int64(headerBytes+header.Skip(22).LE(2)+header.LE(2)+record.Skip(20).LE(4)) <= entry.stored.Len()
}

// asStored returns the numbers of the entries in the order of their bytes.
func (z *zipFile) asStored() []int {
	order := make([]int, len(z.entries))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(z.entries[a].stored.Start, z.entries[b].stored.Start) })
	return order
}

// only returns the name of the one entry that is wanted, or "".
func (z *zipFile) only(wanted func(name string) bool) (name string, err error) {
	for _, entry := range z.entries {
		if wanted(entry.name) {
			if name != "" {
				return "", Refusal("It holds its description twice, and readers differ in which they take.")
			}
			name = entry.name
		}
	}
	return name, nil
}

// with plans the archive with that content under name.
func (z *zipFile) with(name string, content []byte) (pieces, error) {
	order := z.asStored()
	planned := pieces{}.keep(0, z.entries[order[0]].stored.Start)
	length, records := planned.length(), make([][]byte, len(z.entries))
	put := func(like []byte) []byte {
		stored, record := packEntry(name, content, like, length)
		planned, length = planned.add(stored), length+int64(len(stored))
		return record
	}
	replaced := false
	for _, i := range order {
		entry := z.entries[i]
		if entry.name == name {
			records[i], replaced = put(entry.record), true
			continue
		}
		records[i] = slices.Clone(entry.record)
		binary.LittleEndian.PutUint32(records[i][recordOffsetAt:], uint32(length))
		planned, length = planned.keep(entry.stored.Start, entry.stored.End), length+entry.stored.Len()
	}
	if !replaced {
		records = append(records, put(z.entries[0].record))
	}
	list, end := bytes.Join(records, nil), slices.Clone(z.end)
	if length+int64(len(list)) >= math.MaxUint32 {
		return nil, errOddZip
	}
	binary.LittleEndian.PutUint32(end[endCountsAt:], uint32(len(records)<<16|len(records)))
	binary.LittleEndian.PutUint64(end[endListAt:], uint64(length)<<32|uint64(len(list)))
	return planned.add(list).add(end), nil
}

// packEntry takes its date, and how its name is encoded, from the record like.
func packEntry(name string, content, like []byte, offset int64) (stored, record []byte) {
	const version, utf8Name = 20, 0x08
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.DefaultCompression) // only a wrong level fails, and memory takes any write
	_, _ = packer.Write(content)
	_ = packer.Close()
	shared := append([]byte{version, 0, 0, like[9] & utf8Name, byte(zip.Deflate), 0}, like[12:16]...)
	for _, value := range []uint32{crc32.ChecksumIEEE(content), uint32(packed.Len()), uint32(len(content)), uint32(len(name))} {
		shared = binary.LittleEndian.AppendUint32(shared, value)
	}
	place := binary.LittleEndian.AppendUint32(make([]byte, 10), uint32(offset))
	return slices.Concat([]byte("PK\x03\x04"), shared, []byte(name), packed.Bytes()),
		slices.Concat([]byte("PK\x01\x02"), []byte{version, 0}, shared, place, []byte(name))
}

// inventory lists every entry but one, as archive/zip finds them.
func (z *zipFile) inventory(except string, list *inventory) error {
	reader, err := zip.NewReader(z.file, z.file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	list.bytes([]byte(reader.Comment))
	for i, entry := range reader.File {
		if entry.Name == except {
			continue
		}
		raw, err := entry.OpenRaw()
		if err != nil || i >= len(z.entries) {
			return errCutShort
		}
		list.bytes(z.entries[i].record[:recordOffsetAt])
		list.bytes(z.entries[i].record[zipRecordBytes:])
		list.stream(raw, int64(entry.CompressedSize64))
	}
	return nil
}
