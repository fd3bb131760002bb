package avtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/format"
)

// Disk serves a file that is zeros but for its Parts, and counts the reads.
type Disk struct {
	Size int64
	// Parts maps an offset to the bytes there.
	Parts map[int64][]byte
	// FailAt is the number of the read that returns ErrDisk; 0 means none.
	FailAt int

	Reads, BytesRead int
}

// ErrDisk is the failure of a Disk.
var ErrDisk = errors.New("input/output error")

// DiskOf returns a Disk that holds file.
func DiskOf(file []byte) *Disk {
	return &Disk{Size: int64(len(file)), Parts: map[int64][]byte{0: file}}
}

// ReadAt implements io.ReaderAt.
func (d *Disk) ReadAt(p []byte, offset int64) (int, error) {
	if d.Reads++; d.Reads == d.FailAt {
		return 0, ErrDisk
	}
	n := int(max(min(int64(len(p)), d.Size-offset), 0))
	d.BytesRead += n
	clear(p[:n])
	for start, part := range d.Parts {
		if start < offset+int64(n) && offset < start+int64(len(part)) {
			copy(p[max(start-offset, 0):n], part[max(offset-start, 0):])
		}
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// CheckSound asserts what must hold for any bytes at all: facts fit to store,
// or one of the errors that blame the file.
func (r Reader) CheckSound(t *testing.T, file []byte) {
	t.Helper()
	facts, err := r.Read(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		checkBlamesFile(t, err)
		return
	}
	CheckFacts(t, facts)
	if cover, err := r.Cover(bytes.NewReader(file), int64(len(file))); err != nil {
		checkBlamesFile(t, err)
	} else if len(cover) == 0 || !facts.HasCover {
		t.Fatalf("a cover of %d bytes, and HasCover is %v", len(cover), facts.HasCover)
	}
}

// CheckFacts asserts that facts can be stored and shown.
func CheckFacts(t *testing.T, facts format.Facts) {
	t.Helper()
	if _, err := json.Marshal(facts); err != nil || facts.DurationSeconds < 0 || facts.Width < 0 || len(facts.Streams) == 0 {
		t.Fatalf("unsound facts (%v): %+v", err, facts)
	}
	checkText(t, reflect.ValueOf(facts))
}

func checkBlamesFile(t *testing.T, err error) {
	t.Helper()
	known := []error{format.ErrUnknownFormat, format.ErrDamaged, format.ErrOverLimit, format.ErrProtected, format.ErrNoCover}
	if !slices.ContainsFunc(known, func(kind error) bool { return errors.Is(err, kind) }) {
		t.Fatalf("an error that would be blamed on the disk: %v", err)
	}
}

func checkText(t *testing.T, value reflect.Value) {
	t.Helper()
	switch value.Kind() {
	case reflect.String:
		if text := value.String(); !utf8.ValidString(text) || text != strings.TrimSpace(text) || strings.Contains(text, "\x00") {
			t.Fatalf("unclean text %q", text)
		}
	case reflect.Struct:
		for i := range value.NumField() {
			checkText(t, value.Field(i))
		}
	case reflect.Slice, reflect.Map:
		for _, element := range value.Seq2() {
			checkText(t, element)
		}
	}
}

// CheckMishaps reads a sound file cut short at many lengths, with a huge length
// written over each place in its head, and from a disk that fails at each read in turn.
func (r Reader) CheckMishaps(t *testing.T, file []byte) {
	t.Helper()
	for length := 0; length < len(file); length += 1 + length/40 {
		r.CheckSound(t, file[:length])
		r.CheckSound(t, file[:len(file)-length])
	}
	const places, allowedBytesEach = 600, 1 << 20
	allocated := Allocated(func() {
		for at := range min(places, len(file)-4) {
			changed := slices.Clone(file)
			copy(changed[at:], "\x7f\x7f\x7f\x7f")
			r.CheckSound(t, changed)
		}
	})
	if allocated > places*(allowedBytesEach+8*uint64(len(file))) {
		t.Errorf("false lengths made the reader allocate %d bytes", allocated)
	}
	for failAt := 1; ; failAt++ {
		disk := DiskOf(file)
		disk.FailAt = failAt
		_, err := r.Read(disk, disk.Size)
		if disk.Reads < failAt {
			return
		}
		if err != ErrDisk { //nolint:errorlint // It must come back unwrapped.
			t.Fatalf("read %d failed, and Read returned %v", failAt, err)
		}
	}
}

// Allocated returns the bytes that run allocates.
func Allocated(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Equal reports how got differs from want, if it does.
func Equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		gotJSON, _ := json.Marshal(got)
		wantJSON, _ := json.Marshal(want)
		t.Errorf("%s:\n got %s\nwant %s", what, gotJSON, wantJSON)
	}
}
