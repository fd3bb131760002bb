package document

import (
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/raster"
	"github.com/alcove-library/alcove/internal/platform/fold"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/tesseract"
)

// BoxScale is a page's width, and its height too, in the units of a box.
const BoxScale = 10_000

const (
	dpi = 300
	// pictureLongEdge is a little more than A4 has at that resolution.
	pictureLongEdge = 4200
	// What is read in a picture among a page's own text is kept only with this confidence and this many words: it may be a photo.
	photoConfidence, photoWords = 55, 3
	// doubtful is the confidence below which a page may be lying the wrong way.
	doubtful = 65
)

// Recognition is what was read in a page's pixels.
type Recognition struct {
	Text  string
	Words []Word
	// Confidence is from 0 to 100.
	Confidence float64
	// Rotation is how many degrees clockwise the page was turned to be read. The words' boxes are on the turned page.
	Rotation int
	// Waited and Took are the times before and with Tesseract, even if it failed. Both are zero for a page that it was not given.
	Waited, Took time.Duration
}

// Word is the bytes of a Recognition's text from Start to End, and where they lie.
type Word struct {
	Start, End int
	Box        image.Rectangle
}

// ChooseLanguages returns those of wanted that are among the available ones; else English, or failing that the first.
func ChooseLanguages(wanted, available []string) []string {
	for _, choice := range [][]string{wanted, {"eng"}} {
		if usable := slices.DeleteFunc(slices.Clone(choice), func(name string) bool { return !slices.Contains(available, name) }); len(usable) > 0 {
			return usable
		}
	}
	return available[:min(1, len(available))]
}

// RecognisedAtOnce is how many pages Tesseract is given together. Past two, it leaves half of the cores to those who are watching or listening.
func RecognisedAtOnce() int {
	cores := runtime.GOMAXPROCS(0)
	return min(cores, max(cores/2, 2), 4)
}

// PagesAtOnce is how many keep this machine and the workers busy. One more is drawn meanwhile, and each is held in memory.
func (r *Reader) PagesAtOnce() int {
	const mostOnWorkers = 16
	return RecognisedAtOnce() + 1 + min(r.Workers.Slots(RecognitionWork().Terms), mostOnWorkers)
}

// Recognise reads the words in a page's pixels, apart from ownText, which Read gave for it.
// An error that wraps tools.ErrMissing names the program that it waits for.
func (r *Reader) Recognise(ctx context.Context, f File, page int, ownText string, languages []string) (found Recognition, err error) {
	defer mediafile.SurvivePanic(&err)
	picture, resolution, err := r.unread(ctx, f, page)
	if err != nil || isBlank(picture) {
		return Recognition{}, err
	}
	came := time.Now()
	work, inputs := RecognitionWork(), []offload.Input{{Bytes: picture.Pix}}
	pixels := Pixels{picture.Rect.Size(), picture.Stride, resolution, inked(ownText) >= ownCharacters, languages}
	order := offload.Order[Pixels, Recognition]{Request: pixels, Inputs: inputs, Needs: languages, Check: Recognition.check}
	if given, done := work.Offer(ctx, r.Workers, order); done {
		given.Waited, given.Took = 0, time.Since(came)
		return given, nil
	}
	if err := r.recognising.Acquire(ctx, 1); err != nil {
		return Recognition{}, err
	}
	defer r.recognising.Release(1)
	defer func(began time.Time) { found.Waited, found.Took = began.Sub(came), time.Since(began) }(time.Now())
	return work.Run(ctx, pixels, offload.Job{Inputs: inputs})
}

func readPixels(ctx context.Context, picture *image.Gray, page Pixels) (Recognition, error) {
	read := func(degrees int) (attempt, error) {
		turned := raster.TurnGrey(picture, degrees)
		words, err := tesseract.Recognise(ctx, turned, page.Resolution, page.Languages)
		if errors.Is(err, tesseract.ErrTooSlow) {
			err = fmt.Errorf("%w: %w", format.ErrOverLimit, err)
		}
		return attempt{words, turned.Rect.Size(), degrees}, err
	}
	best, err := read(0)
	if err == nil && !page.AmongText && !best.convinces() {
		best, err = upright(ctx, picture, best, read)
	}
	if err != nil || (page.AmongText && (best.confidence() < photoConfidence || len(best.words) < photoWords)) {
		return Recognition{}, err
	}
	return best.recognition(), nil
}

func (r *Reader) unread(ctx context.Context, f File, page int) (picture *image.Gray, resolution int, err error) {
	if kind, _ := f.kind(); kind == PDF { // Draw reports a failure
		const leastAccepted = 70
		picture, resolution, err = r.pdf.RenderUnread(ctx, f, f.Size, page, dpi)
		return picture, max(resolution, leastAccepted), err
	}
	drawn, err := r.Draw(ctx, f, page, pictureLongEdge)
	if err != nil {
		return nil, 0, err
	}
	return raster.Grey(drawn), 0, nil
}

func isBlank(picture *image.Gray) bool {
	for y := range picture.Rect.Dy() {
		if slices.ContainsFunc(picture.Pix[y*picture.Stride:][:picture.Rect.Dx()], func(level uint8) bool { return level != picture.Pix[0] }) {
			return false
		}
	}
	return true
}

// upright tries a doubtful page other ways up. Most pages stand the right way, so none pays for this before it has been tried as it is.
func upright(ctx context.Context, picture *image.Gray, best attempt, read func(degrees int) (attempt, error)) (attempt, error) {
	if len(best.words) == 0 {
		return best, nil
	}
	degrees, sure, err := tesseract.Rotation(ctx, picture)
	turns := []int{90, 180, 270}
	if sure {
		turns = []int{degrees}
	}
	for _, turn := range turns {
		if err != nil || turn == 0 || best.convinces() {
			break
		}
		var turned attempt
		if turned, err = read(turn); turned.merit() > best.merit() {
			best = turned
		}
	}
	return best, err
}

// attempt is one reading of a page.
type attempt struct {
	words    []tesseract.Word
	size     image.Point
	rotation int
}

// confidence is the mean over its characters.
func (a attempt) confidence() float64 {
	var sum, count float64
	for _, word := range a.words {
		length := float64(utf8.RuneCountInString(word.Text))
		sum, count = sum+word.Confidence*length, count+length
	}
	return sum / max(count, 1)
}

// sideways is true if its long words stand on end, which Tesseract reads without saying so.
func (a attempt) sideways() bool {
	standing := 0
	for _, word := range a.words {
		if first, _ := utf8.DecodeRuneInString(word.Text); len(word.Text) < 4 || fold.Unspaced(first) {
			continue
		} else if word.Box.Dy() > word.Box.Dx() {
			standing++
		} else {
			standing--
		}
	}
	return standing > 0
}

func (a attempt) convinces() bool { return a.confidence() >= doubtful && !a.sideways() }

// merit counts the characters that it is sure of.
func (a attempt) merit() (merit float64) {
	for _, word := range a.words {
		if word.Confidence >= doubtful && len(word.Text) > 2 {
			merit += float64(len(word.Text))
		}
	}
	if a.sideways() {
		return merit / 2
	}
	return merit
}

func (a attempt) recognition() Recognition {
	found := Recognition{Confidence: a.confidence(), Rotation: a.rotation}
	scaled := func(at image.Point) image.Point { return image.Pt(at.X*BoxScale/a.size.X, at.Y*BoxScale/a.size.Y) }
	var text []byte
	for i, word := range a.words {
		first, _ := utf8.DecodeRuneInString(word.Text)
		last, _ := utf8.DecodeLastRune(text)
		beforeHyphen, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(a.words[max(i-1, 0)].Text, "-"))
		switch {
		case i == 0:
		case word.StartsLine && last == '-' && unicode.IsLetter(beforeHyphen) && unicode.IsLower(first):
			text = text[:len(text)-1]
			found.Words[i-1].End--
		case word.StartsLine:
			text = append(text, '\n')
		case !fold.Unspaced(first) || !fold.Unspaced(last) || unicode.Is(unicode.Hangul, first):
			text = append(text, ' ')
		}
		found.Words = append(found.Words, Word{len(text), len(text) + len(word.Text), image.Rectangle{scaled(word.Box.Min), scaled(word.Box.Max)}})
		text = append(text, word.Text...)
	}
	found.Text = string(text)
	return found
}

// Source says where a document's text came from.
type Source string

// The sources.
const (
	Embedded   Source = "embedded"
	Recognised Source = "ocr"
	Mixed      Source = "mixed"
	NoSource   Source = "none"
)

// SourceOf names the source of a document that has text of its own, recognised text, both or neither.
func SourceOf(own, recognised bool) Source {
	switch {
	case own && recognised:
		return Mixed
	case own:
		return Embedded
	case recognised:
		return Recognised
	}
	return NoSource
}

// JoinText is all of a page's text.
func JoinText(own, recognised string) string {
	if own == "" || recognised == "" {
		return own + recognised
	}
	return own + "\n" + recognised
}
