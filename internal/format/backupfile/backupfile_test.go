package backupfile_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

var everyValue = []any{
	nil, int64(math.MinInt64), int64(math.MaxInt64), 2.0, 0.1, 1e300, math.Inf(-1), "", "a \"b\"\n\\ é\x00", "caf\xe9", []byte{}, []byte{0, 255},
}

// firstVersion is written out by hand. Every later reader must go on reading it.
const firstVersion = `{"format":"alcove-backup","version":1,"kind":"server","created_at":"2026-01-02T03:04:05Z","alcove_version":"v1.0.0","steps":["ab"]}
{"table":"t","columns":["a","b","c","d","e","f","g","h","i","j","k","l"]}
[null,-9223372036854775808,9223372036854775807,2.0,0.1,1e+300,-9e999,"","a \"b\"\n\\ é\u0000",{"text":"636166e9"},{"blob":""},{"blob":"00ff"}]
{"sealed":"c2VhbGVk"}
`

func pack(lines string) []byte {
	var file bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed)
	fmt.Fprintf(packer, "%s{\"sha256\":\"%x\"}\n", lines, sha256.Sum256([]byte(lines)))
	packer.Close()
	return file.Bytes()
}

func read(from io.Reader, limit int64) (header backupfile.Header, records []backupfile.Record, err error) {
	r, err := backupfile.NewReader(from, "")
	if err != nil {
		return header, nil, err
	}
	for r.Limit = limit; ; {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			return r.Header, records, nil
		} else if err != nil {
			return header, nil, err
		}
		records = append(records, record)
	}
}

func write(t *testing.T, header backupfile.Header, records []backupfile.Record) []byte {
	var file bytes.Buffer
	w, err := backupfile.NewWriter(&file, header, "")
	testenv.Must(t, err)
	for _, record := range records {
		switch {
		case record.Row != nil:
			testenv.Must(t, w.Row(record.Row))
		case record.Sealed != "":
			testenv.Must(t, w.Sealed(record.Sealed))
		default:
			testenv.Must(t, w.Table(*record.Table))
		}
	}
	testenv.Must(t, w.Close())
	return file.Bytes()
}

func TestFirstVersionIsReadAndWrittenWithoutLoss(t *testing.T) {
	header, records, err := read(bytes.NewReader(pack(firstVersion)), 0)
	testenv.Must(t, err)
	if header.Program != "v1.0.0" || len(records) != 3 || !reflect.DeepEqual(records[1].Row, everyValue) || records[2].Sealed != "c2VhbGVk" {
		t.Fatalf("read %+v and %#v", header, records)
	}
	header.MachineKey = []byte("a key")
	again, same, err := read(bytes.NewReader(write(t, header, records)), 0)
	testenv.Must(t, err)
	if !reflect.DeepEqual(same, records) || again.MachineKey != nil {
		t.Errorf("written and read again: %+v and %#v", again, same)
	}
}

func TestNoCutOrChangedByteGoesUnnoticed(t *testing.T) {
	file := pack(firstVersion)
	_, whole, _ := read(bytes.NewReader(file), 0)
	for i := range file {
		if _, _, err := read(bytes.NewReader(file[:i]), 0); !errors.Is(err, backupfile.ErrDamaged) {
			t.Fatalf("cut to %d bytes: %v", i, err)
		}
		changed := slices.Clone(file)
		changed[i] ^= 1
		// Deflate has bits that say nothing.
		if _, records, err := read(bytes.NewReader(changed), 0); err == nil && !reflect.DeepEqual(records, whole) {
			t.Fatalf("byte %d was changed, and it read as %v", i, records)
		}
	}
}

func TestRefusals(t *testing.T) {
	var edited bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&edited, gzip.BestSpeed)
	fmt.Fprintf(packer, "%s{\"sha256\":\"%x\"}\n", firstVersion, sha256.Sum256(nil))
	packer.Close()
	errDisk := errors.New("the disk failed")
	for name, c := range map[string]struct {
		from  io.Reader
		limit int64
		want  error
	}{
		"edited and packed again": {&edited, 0, backupfile.ErrDamaged},
		"more after its end":      {bytes.NewReader(append(pack(firstVersion), 0)), 0, backupfile.ErrDamaged},
		"a row of another width":  {bytes.NewReader(pack(firstVersion + "[1]\n")), 0, backupfile.ErrDamaged},
		"a later container":       {bytes.NewReader(pack(`{"format":"alcove-backup","version":2,"steps":7}` + "\n")), 0, backupfile.ErrNewer},
		"other lines":             {bytes.NewReader(pack("Dear Ada,\n")), 0, backupfile.ErrForeign},
		"over the limit":          {bytes.NewReader(pack(firstVersion)), 200, backupfile.ErrTooLarge},
		"a failing disk":          {io.MultiReader(bytes.NewReader(pack(firstVersion)[:50]), iotest.ErrReader(errDisk)), 0, errDisk},
	} {
		if _, _, err := read(c.from, c.limit); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// FuzzReader takes its input as a file, and as the lines of one, since chance never gets past a checksum.
func FuzzReader(f *testing.F) {
	f.Add([]byte(firstVersion))
	f.Add(pack(firstVersion))
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, file := range [][]byte{input, pack(string(input))} {
			header, records, err := read(bytes.NewReader(file), 1<<20)
			if err != nil {
				continue
			}
			header.CreatedAt = header.CreatedAt.UTC().AddDate(2000-header.CreatedAt.Year(), 0, 0) // one that JSON can write
			if _, again, err := read(bytes.NewReader(write(t, header, records)), 0); err != nil || !reflect.DeepEqual(again, records) {
				t.Fatalf("%#v was written, and read as %#v: %v", records, again, err)
			}
		}
	})
}
