package filename

// Siblings is what the files of one folder say together about their numbering:
// whether 101 is the hundred-and-first episode or the first of season 1.
// It is safe for concurrent use.
type Siblings struct {
	numbering map[string]numbering // by the key of the text before the number
}

type numbering int

const (
	unsettled numbering = iota
	absolute            // 99, 100, 101
	packed              // 101, 102, 201, 202
)

// longestSeason is the highest episode that a packed number is believed to hold.
const longestSeason = 40

// NewSiblings reads the names of the video files in one folder, in linear time.
func NewSiblings(fileNames []string) *Siblings {
	numbers := map[string]map[int]bool{}
	for _, fileName := range fileNames {
		_, stem := splitPath(fileName)
		p := new(Name).readLabels(stem)
		if _, ok := p.seasonAndEpisode(); ok {
			continue
		}
		start := p.titleStart()
		if m, ok := p.bareNumber(start, surroundings{showEnd: start}); ok {
			show := key(p.written(start, m.start))
			if numbers[show] == nil {
				numbers[show] = map[int]bool{}
			}
			for _, episode := range m.episodes {
				numbers[show][episode] = true
			}
		}
	}
	siblings := &Siblings{numbering: make(map[string]numbering, len(numbers))}
	for show, set := range numbers {
		siblings.numbering[show] = numberingOf(set)
	}
	return siblings
}

func numberingOf(numbers map[int]bool) numbering {
	result := unsettled
	for number := range numbers {
		switch episode := number % 100; {
		case !numbers[number-1]:
		case episode == 0, number > 100 && episode > longestSeason:
			return absolute
		case number > 100 && episode == 2:
			result = packed
		}
	}
	return result
}

func (s *Siblings) numberingFor(show string) numbering {
	if s == nil {
		return unsettled
	}
	return s.numbering[key(show)]
}
