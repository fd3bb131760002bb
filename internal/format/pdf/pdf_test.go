package pdf

import (
	"bytes"
	"compress/zlib"
	"context"
	"fmt"
	"image"
	"image/color"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/format"
	rt "github.com/alcove-library/alcove/internal/format/readertest"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// newReader shares one compile cache among tests and runs, as compiling takes seconds.
func newReader(t testing.TB) *Reader {
	reader := NewReader(testenv.PDFCache(t))
	t.Cleanup(reader.Close)
	return reader
}

func readWith(t testing.TB, reader *Reader) rt.Read {
	return func(r io.ReaderAt, size int64) (format.Facts, error) { return reader.Read(t.Context(), r, size) }
}

func render(ctx context.Context, reader *Reader, file []byte, number, longEdge int) (image.Image, error) {
	return reader.RenderPage(ctx, bytes.NewReader(file), int64(len(file)), number, longEdge)
}

func stream(dictionary, content string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", dictionary, len(content), content)
}

// build returns a PDF of two pages, 100 by 200 points, of which the second is
// blank and turned. The first has the given content, and can draw object 7 as /X.
func build(properties, content string, more ...string) []byte {
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R/Lang(ja-JP)/ViewerPreferences<</Direction/R2L>>>>",
		"<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2/MediaBox[0 0 100 200]>>",
		"<</Type/Page/Parent 2 0 R/Contents 5 0 R/Resources<</XObject<</X 7 0 R>>/ExtGState<</Half<</ca 0.5/BM/Multiply>>>>>>>>",
		"<</Type/Page/Parent 2 0 R/Rotate 90>>",
		content,
		"<<" + properties + ">>",
	}, more...)
	file := []byte("%PDF-1.7\n")
	table := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "%strailer\n<</Size %d/Root 1 0 R/Info 6 0 R>>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, len(file))
}

// invented is a book whose first page is red above, and half-transparent blue at the lower left.
func invented() []byte {
	return build(`/Title<FEFF5869306E9053>/Author(Ren\351e Vasseur; Ines Marlow)/Subject(A journey.)/CreationDate(D:20200101)`,
		stream("", "1 0 0 rg 0 100 100 100 re f /Half gs 0 0 1 rg 0 0 50 100 re f"))
}

// endless draws a form that draws another fifty times, and so on, ten deep.
func endless() []byte {
	var forms []string
	for number := 7; number < 17; number++ {
		forms = append(forms, stream(fmt.Sprintf("/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>", number+1), strings.Repeat("/X Do ", 50)))
	}
	return build("", stream("", "/X Do"), forms...)
}

func TestSamples(t *testing.T) {
	reader := newReader(t)
	rt.CheckSamples(t, readWith(t, reader), func(t *testing.T, file []byte, _ format.Facts) {
		picture, err := render(t.Context(), reader, file, 1, 200)
		rt.Must(t, err)
		rt.Equal(t, "long edge", max(picture.Bounds().Dx(), picture.Bounds().Dy()), 200)
		if pixels := picture.(*image.RGBA).Pix; bytes.Count(pixels, []byte{0xff}) == len(pixels) {
			t.Error("the page is blank")
		}
	}, ".pdf")
}

func TestReadFromManyGoroutines(t *testing.T) {
	read := readWith(t, newReader(t))
	var group sync.WaitGroup
	for range 3 * maxSandboxes {
		group.Go(func() {
			facts, err := rt.From(read, invented())
			rt.Is(t, "reading", err, nil)
			rt.Equal(t, "facts", facts, format.Facts{
				Container: "pdf", Title: "塩の道", Description: "A journey.", Language: "ja", Pages: 2, RightToLeft: true, HasCover: true,
				Credits: []format.Credit{{Role: format.Author, Name: "Renée Vasseur"}, {Role: format.Author, Name: "Ines Marlow"}},
			})
		})
	}
	group.Wait()
}

func TestTitlesThatProgramsFillInAreDropped(t *testing.T) {
	for _, title := range []string{"Microsoft Word - draft", "cover_v2.indd", "Untitled-1", "Document1"} {
		rt.Equal(t, title, realTitle(title), "")
	}
	for _, title := range []string{"1984", "Learning Node.js", "Untitled Letters"} {
		rt.Equal(t, title, realTitle(title), title)
	}
}

func TestRenderPage(t *testing.T) {
	reader := newReader(t)
	first, err := render(t.Context(), reader, invented(), 1, 400)
	rt.Must(t, err)
	rt.Equal(t, "size", first.Bounds().Size(), image.Pt(200, 400))
	rt.Equal[color.Color](t, "top", first.At(100, 100), color.RGBA{255, 0, 0, 255})
	rt.Equal[color.Color](t, "paper", first.At(150, 300), color.RGBA{255, 255, 255, 255})
	if c := first.At(50, 300).(color.RGBA); c.R < 125 || c.R > 130 || c.B != 255 || c.A != 255 {
		t.Errorf("half-transparent blue on white is %v", c)
	}
	turned, err := render(t.Context(), reader, invented(), 2, 400)
	rt.Must(t, err)
	rt.Equal(t, "turned size", turned.Bounds().Size(), image.Pt(400, 200))
	for _, number := range []int{0, 3} {
		_, err = render(t.Context(), reader, invented(), number, 400)
		rt.Is(t, "page out of range", err, ErrNoSuchPage)
	}
	_, err = render(t.Context(), reader, invented(), 1, MaxLongEdge+1)
	rt.Is(t, "too large", err, format.ErrOverLimit)
}

func TestOtherFormatsDoNotStartTheEngine(t *testing.T) {
	reader := newReader(t)
	for _, file := range [][]byte{nil, []byte("plain text"), rt.Zip(t, "a.pdf", string(invented()))} {
		_, err := rt.From(readWith(t, reader), file)
		rt.Is(t, "reading", err, format.ErrUnknownFormat)
	}
	if running(reader) {
		t.Error("the engine was started")
	}
}

func TestDamageAndDiskErrors(t *testing.T) {
	read := readWith(t, newReader(t))
	_, err := rt.From(read, invented()[:100])
	rt.Is(t, "cut short", err, format.ErrDamaged)
	rt.CheckDiskErrors(t, read, invented())
}

func TestEndlessPageCostsThatFileAlone(t *testing.T) {
	reader := newReader(t)
	_, err := rt.From(readWith(t, reader), invented())
	rt.Must(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = render(ctx, reader, endless(), 1, 100)
	rt.Is(t, "given up by the caller", err, context.DeadlineExceeded)

	reader.timeLimit = 50 * time.Millisecond
	for range maxSandboxes + 1 {
		_, err = render(t.Context(), reader, endless(), 1, 100)
		rt.Is(t, "out of time", err, format.ErrOverLimit)
	}
	reader.timeLimit = time.Minute
	_, err = render(t.Context(), reader, invented(), 1, 100)
	rt.Must(t, err)

	time.AfterFunc(50*time.Millisecond, reader.Close)
	_, err = render(t.Context(), reader, endless(), 1, 100)
	rt.Is(t, "closed meanwhile", err, ErrClosed)
	_, err = render(t.Context(), reader, invented(), 1, 100)
	rt.Is(t, "closed before", err, ErrClosed)
}

func TestPageThatExhaustsMemoryCostsThatFileAlone(t *testing.T) {
	// Each pair of bytes is a run of 128 spaces.
	var packed strings.Builder
	writer := zlib.NewWriter(&packed)
	_, err := writer.Write(bytes.Repeat([]byte("\x81 "), 15<<20/128))
	rt.Must(t, err)
	rt.Must(t, writer.Close())
	content := "[" + strings.Repeat("7 0 R ", 8) + "]"
	reader := newReader(t)
	reader.memoryLimit = 64 << 20
	_, err = render(t.Context(), reader, build("", content, stream("/Filter[/FlateDecode/RunLengthDecode]", packed.String())), 1, 100)
	rt.Is(t, "out of memory", err, format.ErrDamaged)
	_, err = render(t.Context(), reader, invented(), 1, 100)
	rt.Must(t, err)
}

func running(reader *Reader) bool {
	reader.mutex.Lock()
	defer reader.mutex.Unlock()
	return reader.engine != nil
}

func TestIdleEngineStopsAndStartsAgain(t *testing.T) {
	reader := newReader(t)
	reader.idleLimit = time.Millisecond
	for range 2 {
		_, err := rt.From(readWith(t, reader), invented())
		rt.Must(t, err)
		for deadline := time.Now().Add(time.Minute); running(reader); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the engine is still running")
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	reader := newReader(f)
	reader.timeLimit = 5 * time.Second
	f.Add(invented())
	f.Fuzz(func(t *testing.T, file []byte) {
		facts, err := rt.From(readWith(t, reader), file)
		rt.CheckOutcome(t, facts, err)
		if err == nil {
			_, err = render(t.Context(), reader, file, 1, 32)
			rt.CheckOutcome(t, nil, err)
		}
	})
}
