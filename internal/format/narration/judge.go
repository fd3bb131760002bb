package narration

// Mismatch is why a book and an audiobook are not mapped.
type Mismatch string

// The mismatches.
const (
	// Different is another book, another translation or another language.
	Different Mismatch = "different"
	// Abridged leaves out much, or often, between its beginning and its end.
	Abridged Mismatch = "abridged"
	// TooShort cannot hold the text at any pace, and so was not listened to.
	TooShort Mismatch = "too_short"
	// AudioMissing starts late or stops early, or has a part that does.
	AudioMissing Mismatch = "audio_missing"
	// TextMissing reads much that the book does not have.
	TextMissing Mismatch = "text_missing"
)

// slight is so few seconds that their being left out, or added, says nothing even of a short book.
const slight = 60

// bodySeconds is how long the text should take, without the matter that is seldom read.
func (t Task) bodySeconds() (seconds float64) {
	for _, sentence := range t.Sentences {
		if !sentence.Extra {
			seconds += secondsToSay(sentence.Text)
		}
	}
	return seconds
}

func (t Task) farTooShort() bool { return lengthOf(t.Parts) < t.bodySeconds()/5 }

// judge decides whether timings may be used. heard is the share of the recording that was found in the text.
func (t Task) judge(timings []Timing, heard float64) Result {
	var read, before, between, gap float64
	cuts := 0
	for i, sentence := range t.Sentences {
		seconds := secondsToSay(sentence.Text)
		switch {
		case sentence.Extra:
		case !timings[i].Read():
			gap += seconds
		case timings[i].Confidence < Sure:
		case read == 0:
			read, before, gap = seconds, gap, 0
		default:
			if gap > 0 {
				cuts++
			}
			read, between, gap = read+seconds, between+gap, 0
		}
	}
	body := t.bodySeconds()
	switch {
	case heard < 0.25 && read <= 0.25*body:
		return Result{Mismatch: Different}
	case between > slight && (between > 0.3*body || between > 0.1*body && cuts >= 5):
		return Result{Mismatch: Abridged}
	case max(before, gap) > max(0.12*body, slight):
		return Result{Mismatch: AudioMissing}
	case heard < 0.7 && (1-heard)*lengthOf(t.Parts) > 2*slight:
		return Result{Mismatch: TextMissing}
	}
	return Result{Timings: timings}
}
