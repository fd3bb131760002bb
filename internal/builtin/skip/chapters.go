package skip

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/alcove-library/alcove/sdk"
)

const byName = 0.97

// numbering matches what stands before and after a chapter's name, as in "02 - Opening 1 (TV size)".
var numbering = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(chapter\s*)?\d+\s*[-–.:)]?\s*|\s*\d*\s*([(:"“].*|\s[-–]\s.*)?$`)
})

func among(name, names string) bool { return slices.Contains(strings.Split(names, "|"), name) }

// named returns the chapters whose names say what they are, where their place and length bear that out.
func named(chapters []sdk.Chapter, file sdk.VideoFile) (found []sdk.Segment) {
	const (
		openings = "opening|op|opening credits|opening titles|opening theme|opening song|title sequence|main title|main titles|theme song|" +
			"générique|générique de début|vorspann|sigla|abertura|オープニング"
		endings = "ending|ed|outro|ending theme|ending song|エンディング"
		credits = "credits|end credits|ending credits|closing credits|end titles|générique|générique de fin|abspann|créditos|titoli di coda"
	)
	names := make([]string, len(chapters))
	for i, chapter := range chapters {
		names[i] = numbering().ReplaceAllString(strings.ToLower(strings.TrimSpace(chapter.Title)), "")
	}
	// Where there is an "Opening" too, "Intro" is the scene before it.
	hasOpening := slices.ContainsFunc(names, func(name string) bool { return among(name, openings) })
	// A film's titles often run over its first scene, and its "Ending" is its last.
	isEpisode := file.Type == "episode"
	for i, chapter := range chapters {
		name, early, seconds := names[i], chapter.Start < file.DurationSeconds/2, chapter.Seconds()
		var kind sdk.SegmentKind
		switch {
		case seconds < 3:
		case !early && among(name, credits) && seconds <= 20*60:
			kind = sdk.Credits
		case !isEpisode || seconds > longest:
		case !early && among(name, endings):
			kind = sdk.Credits
		case early && (among(name, openings) || (name == "intro" && !hasOpening)):
			kind = sdk.Intro
		case early && (among(name, "recap|previously") || strings.HasPrefix(name, "previously on")):
			kind = sdk.Recap
		}
		if kind != "" && len(found) < 20 {
			found = append(found, sdk.Segment{Kind: kind, Stretch: chapter.Stretch, Confidence: byName})
		}
	}
	return found
}
