package sdk

// SegmentKind is what a part of a video is.
type SegmentKind string

// The kinds of segment.
const (
	Intro   SegmentKind = "intro"
	Recap   SegmentKind = "recap"
	Credits SegmentKind = "credits"
	Advert  SegmentKind = "advert"
)

// Segment is a part of a file that a viewer may want to skip. It lasts a second at least.
type Segment struct {
	Kind SegmentKind `json:"kind"`
	Stretch
	// Confidence is from 0 to 1. From 0.9 the segment is applied; under that it waits for a curator.
	Confidence float64 `json:"confidence"`
}

// VideoFile is a file of a film, an episode or a video.
type VideoFile struct {
	ID     string `json:"id"`
	WorkID string `json:"work_id"`
	// Type is movie, episode or video.
	Type            string  `json:"type"`
	DurationSeconds float64 `json:"duration_seconds"`
	// Order is higher for a later episode of a season.
	Order float64 `json:"order"`
}

// SegmentRequest asks for the segments of one file.
type SegmentRequest struct {
	File VideoFile `json:"file"`
	// Neighbours has a file for each of up to eight other episodes of its season, the nearest first.
	Neighbours []VideoFile `json:"neighbours,omitempty"`
}

// SegmentResult replaces all that the plugin has said of the file, but for what a person has decided.
type SegmentResult struct {
	// Segments holds 100 at most.
	Segments []Segment `json:"segments,omitempty"`
	// WantsMoreEpisodes has the plugin asked again when the season grows. Otherwise it
	// is asked again only when the file, the plugin's version or its settings change.
	WantsMoreEpisodes bool `json:"wants_more_episodes,omitempty"`
}
