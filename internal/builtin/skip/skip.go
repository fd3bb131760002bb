// Package skip is the built-in plugin that finds intros, recaps and credits: by the names
// of chapters, and otherwise by the sound that an episode shares with its neighbours.
package skip

import (
	"slices"

	"github.com/alcove-library/alcove/sdk"
)

// ID is the plugin's.
const ID = "alcove.intros"

// Plugin returns the plugin.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Manifest: sdk.Manifest{
			ID: ID, Name: "Intros and credits", Version: "1.0.0", Author: "Alcove", Permissions: []sdk.Permission{sdk.MediaAnalyse},
			Description: "Gives the player Skip buttons for intros, recaps and credits. It finds them from chapters, or from the sound that a season's episodes share.",
		},
		DetectSegments: detect,
	}
}

func detect(h *sdk.Host, request sdk.SegmentRequest) (result sdk.SegmentResult, err error) {
	chapters, err := h.Chapters(request.File.ID)
	if err != nil {
		return result, err
	}
	if result.Segments = named(chapters, request.File); request.File.Type != "episode" {
		return result, nil
	}
	for _, kind := range []sdk.SegmentKind{sdk.Intro, sdk.Credits} {
		if slices.ContainsFunc(result.Segments, func(s sdk.Segment) bool { return s.Kind == kind }) {
			continue
		}
		found, err := heard(h, request, kind)
		switch cause := sdk.CauseOf(err); {
		case cause == sdk.ItemUnsupported, cause == sdk.ToolMissing && len(result.Segments) > 0:
			return result, nil // the chapters stand
		case err != nil:
			return result, err
		case found.Confidence > 0:
			result.Segments = append(result.Segments, found)
		}
		result.WantsMoreEpisodes = result.WantsMoreEpisodes || (found.Confidence < sure && !surrounded(request))
	}
	return result, nil
}

// surrounded reports whether more episodes would add nothing. The first with a new theme has only later ones to share it with.
func surrounded(request sdk.SegmentRequest) bool {
	later := 0
	for _, neighbour := range request.Neighbours {
		if neighbour.Order > request.File.Order {
			later++
		}
	}
	return len(request.Neighbours) >= mostCompared && later >= 2
}
