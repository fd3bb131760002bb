package warp

import "slices"

const (
	// astrayLevel puts the score of a frame that is not in the text between a wrong text's and the right one's.
	astrayLevel = 0.45
	// strayCost is paid for each leaving of the text, so that a few odd words do not cause one.
	strayCost = 16 * sigma
	// reach is the most of the recording that one band takes, and the most of the text from either end of a gap.
	reach = 3000
	// The last frames of a band are only a look ahead, and are done again by the next.
	lookAhead = probeFrames / 2
)

// heard is the frames that went to a sentence, and their summed score.
type heard struct{ from, to, score int }

// follower goes through the recording once.
type follower struct {
	text        Text
	recording   Recording
	astrayScore int32
	heard       []heard
	// The frames before frame are settled. The last of them that was in the text was at place.
	frame, place int
	// astray is true if the very last was not in the text; place is then the start of the next sentence.
	astray bool
	moves  []byte
}

// advance follows the recording up to an anchor.
func (f *follower) advance(next anchor) error {
	for f.place < len(f.text.Codes) {
		end := min(f.frame+reach, next.frame)
		settled := end - lookAhead
		if end == f.recording.Len() {
			settled = end
		}
		if settled <= f.frame {
			break
		}
		frames, err := f.recording.Frames(f.frame, end)
		if err != nil {
			return err
		}
		f.follow(f.text.Book.compare(frames), f.bandTo(next, end), settled-f.frame)
	}
	return nil
}

// A band is some sentences of the text, joined.
type band struct {
	codes     []byte
	sentences []int
	// starts has the first column of each, and then the width.
	starts []int
}

// bandTo takes the sentences that follow the settled place and, if it is near in the recording, those that lead up to the anchor.
func (f *follower) bandTo(next anchor, end int) (b band) {
	const slack = 150
	span := min((end-f.frame)*3/2, reach*3/2)
	ahead, leadIn := min(f.place+span, max(next.place, f.place)+slack), next.place-span
	if next.frame-end > reach {
		leadIn = len(f.text.Codes)
	}
	for s := f.text.sentenceAt(f.place); s < len(f.heard) && f.text.Starts[s] < max(ahead, next.place+slack); s++ {
		if from, to := f.text.Starts[s], f.text.Starts[s+1]; from < ahead || to > leadIn {
			b.sentences, b.starts = append(b.sentences, s), append(b.starts, len(b.codes))
			b.codes = append(b.codes, f.text.Codes[from:to]...)
		}
	}
	b.starts = append(b.starts, len(b.codes))
	return b
}

// The ways into a cell. The first three are also how many columns they move by.
const (
	stayed = iota
	stepped
	leapt
	// crossed is from being astray to the start of a sentence, or from the end of one to being astray.
	crossed
	// passed leaves a sentence unread.
	passed
)

// follow finds the best way through a band, and settles its first frames. Beside the columns
// there is a state before each sentence, and after the last, for being astray there.
func (f *follower) follow(frames []likeness, b band, settle int) {
	width := len(b.codes)
	stride := width + len(b.starts)
	f.moves = slices.Grow(f.moves[:0], len(frames)*stride)[:len(frames)*stride]
	before, now := slices.Repeat([]int32{never}, stride), make([]int32, stride)
	if f.astray {
		clear(before[width:])
	} else {
		before[f.place-f.text.Starts[b.sentences[0]]] = 0
	}
	for i := range frames {
		moves := f.moves[i*stride:][:stride]
		stepColumns(now[:width], before[:width], moves[:width], b.codes, &frames[i])
		for s, column := range b.starts {
			score, move := before[width+s], byte(stayed)
			if column < width {
				if back := score + int32(frames[i][b.codes[column]]); back > now[column] {
					now[column], moves[column] = back, crossed
				}
			}
			if s > 0 && before[column-1]-strayCost > score {
				score, move = before[column-1]-strayCost, crossed
			}
			if score += f.astrayScore; s > 0 && now[width+s-1] > score {
				score, move = now[width+s-1], passed
			}
			now[width+s], moves[width+s] = score, move
		}
		before, now = now, before
	}
	f.settle(frames, b, f.trace(b, len(frames), slices.Index(before, slices.Max(before)))[:settle])
}

func stepColumns(now, before []int32, moves, codes []byte, fits *likeness) {
	now, before, moves = now[:len(codes)], before[:len(codes)], moves[:len(codes)]
	oneBack, twoBack := int32(never), int32(never)
	for j, code := range codes {
		// The move rides in the low bits, so that choosing it takes no branch.
		here := before[j]
		best := max(int64(here-stayCost)<<2+stayed, int64(oneBack)<<2+stepped, int64(twoBack-leapCost)<<2+leapt)
		now[j], moves[j] = int32(best>>2)+int32(fits[code]), byte(best&3)
		oneBack, twoBack = here, oneBack
	}
}

// trace returns the state of each frame on the way to the given one.
func (f *follower) trace(b band, frames, state int) []int {
	width := len(b.codes)
	path := make([]int, frames)
	for i := frames - 1; i >= 0; i-- {
		moves := f.moves[i*(width+len(b.starts)):]
		for moves[state] == passed {
			state--
		}
		switch path[i] = state; {
		case moves[state] != crossed:
			state -= int(moves[state])
		case state < width:
			state = width + slices.Index(b.starts, state)
		default:
			state = b.starts[state-width] - 1
		}
	}
	return path
}

func (f *follower) settle(frames []likeness, b band, path []int) {
	s := 0
	for i, column := range path {
		if column >= len(b.codes) {
			if !f.astray {
				f.astray, f.place = true, f.text.Starts[f.text.sentenceAt(f.place)+1]
			}
			continue
		}
		for column >= b.starts[s+1] {
			s++
		}
		f.astray, f.place = false, f.text.Starts[b.sentences[s]]+column-b.starts[s]
		h := &f.heard[b.sentences[s]]
		if h.to == 0 {
			h.from = f.frame + i
		}
		h.to = f.frame + i + 1
		h.score += int(frames[i][b.codes[column]])
		if i > 0 && column == path[i-1] {
			h.score -= stayCost
		} else if i > 0 && column == path[i-1]+2 {
			h.score -= leapCost
		}
	}
	f.frame += len(path)
}
