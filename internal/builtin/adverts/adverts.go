// Package adverts is the built-in plugin that finds advert breaks in recordings. Broadcasters put
// a moment of black silence between spots, and sell spots by a few standard lengths.
package adverts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/sdk"
)

// ID is the plugin's.
const ID = "alcove.adverts"

const (
	// shortestProgramme is in seconds. A shorter video has no breaks.
	shortestProgramme = 2 * 60
	// longestJoin keeps out the pauses of a quiet film.
	longestJoin = 4
	// outOfStep is how far sound and picture may be apart, and surroundings how much is looked at on each side of a silence.
	outOfStep, surroundings = 0.2, 1
	// mostLooks bounds the silences whose pictures are looked at.
	mostLooks  = 400
	mostBreaks = 100
)

// Plugin returns the plugin.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Manifest: sdk.Manifest{
			ID: ID, Name: "Advert breaks", Version: "1.0.0", Author: "Alcove", Permissions: []sdk.Permission{sdk.MediaAnalyse},
			Description: "Gives the player a Skip button for the adverts in recorded television, found from black frames and silence. " +
				"It reads every video from end to end, so limit it to the libraries that hold recordings.",
		},
		DetectSegments: detect,
	}
}

func detect(h *sdk.Host, request sdk.SegmentRequest) (result sdk.SegmentResult, err error) {
	chapters, err := h.Chapters(request.File.ID)
	result.Segments = named(chapters)
	if err == nil && len(result.Segments) == 0 && request.File.DurationSeconds >= shortestProgramme {
		var joins []sdk.Stretch
		joins, err = joinsIn(h, request.File)
		result.Segments = breaks(joins)
	}
	if sdk.CauseOf(err) == sdk.ItemUnsupported {
		return sdk.SegmentResult{}, nil
	}
	result.Segments = result.Segments[:min(len(result.Segments), mostBreaks)]
	return result, err
}

// named returns the chapters that a recorder has marked as adverts.
func named(chapters []sdk.Chapter) (found []sdk.Segment) {
	names := []string{"ad break", "advert", "adverts", "advertisement", "advertisements", "commercial", "commercials", "commercial break", "werbung", "publicité"}
	for _, chapter := range chapters {
		name := strings.Trim(strings.ToLower(chapter.Title), " 0123456789-.:#")
		if slices.Contains(names, name) && chapter.Seconds() >= 3 && chapter.Seconds() <= longestBreak {
			found = append(found, sdk.Segment{Kind: sdk.Advert, Stretch: chapter.Stretch, Confidence: 0.97})
		}
	}
	return found
}

// joinsIn returns the moments that are both silent and black. Pictures are dear to decode, so only those at likely silences are.
func joinsIn(h *sdk.Host, file sdk.VideoFile) (joins []sdk.Stretch, err error) {
	silences, err := h.Silences(sdk.SilenceQuery{Excerpt: sdk.Excerpt{FileID: file.ID}, UnderDB: -55, ShortestSeconds: 0.08})
	if err != nil {
		return nil, err
	}
	for _, silence := range likely(silences) {
		around := sdk.Stretch{Start: max(silence.Start-surroundings, 0), End: min(silence.End+surroundings, file.DurationSeconds)}
		black, err := h.BlackFrames(sdk.BlackFrameQuery{Excerpt: sdk.Excerpt{FileID: file.ID, Stretch: around}})
		if err != nil {
			return nil, err
		}
		if join, is := joinAt(silence, around, black); is {
			joins = append(joins, join)
		}
	}
	return joins, nil
}

// joinAt returns the black that goes with a silence. Black on all sides of it is a pause in a night scene, or in the credits.
func joinAt(silence, around sdk.Stretch, black []sdk.Stretch) (join sdk.Stretch, is bool) {
	near := sdk.Stretch{Start: silence.Start - outOfStep, End: silence.End + outOfStep}
	black = slices.DeleteFunc(black, func(b sdk.Stretch) bool { return b.End <= near.Start || b.Start >= near.End })
	if len(black) == 0 || black[0].Seconds() > around.Seconds()-outOfStep {
		return join, false
	}
	return sdk.Stretch{Start: max(black[0].Start, near.Start), End: min(black[len(black)-1].End, near.End)}, true
}

// likely keeps the silences that have another a spot's length away, and of too many the longest.
func likely(silences []sdk.Stretch) (kept []sdk.Stretch) {
	silences = slices.DeleteFunc(silences, func(s sdk.Stretch) bool { return s.Seconds() > longestJoin })
	paired := make([]bool, len(silences))
	for i, one := range silences {
		for j := i + 1; j < len(silences) && silences[j].Start-one.End <= longestSpot+leeway; j++ {
			if isSpot(one, silences[j]) {
				paired[i], paired[j] = true, true
			}
		}
		if paired[i] {
			kept = append(kept, one)
		}
	}
	slices.SortStableFunc(kept, func(a, b sdk.Stretch) int { return cmp.Compare(b.Seconds(), a.Seconds()) })
	kept = kept[:min(len(kept), mostLooks)]
	slices.SortFunc(kept, func(a, b sdk.Stretch) int { return cmp.Compare(a.Start, b.Start) })
	return kept
}
