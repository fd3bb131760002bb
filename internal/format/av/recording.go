package av

import "time"

// Recording is what a camera notes in a video, as it wrote it.
type Recording struct {
	// Created is the header's time, which is meant to be in UTC.
	Created time.Time
	// Date is a date and time as text, most often with its offset from UTC.
	Date string
	// Offset is the local offset from UTC, where it is stated apart: "+0900".
	Offset string
	// Location is in the form of ISO 6709: "+52.4597+013.3220+051.178/".
	Location    string
	Make, Model string
	// ContentID is shared by the two halves of a Live Photo.
	ContentID string
	// QuarterTurns counts the clockwise turns that set the picture upright.
	QuarterTurns int
}
