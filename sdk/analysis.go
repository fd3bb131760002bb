package sdk

// Stretch is a part of a file, in seconds from the file's start.
type Stretch struct {
	Start float64 `json:"start_seconds"`
	End   float64 `json:"end_seconds"`
}

// Seconds is how long the stretch lasts.
func (s Stretch) Seconds() float64 { return s.End - s.Start }

// Chapter is a named part of a file. It ends where the next starts.
type Chapter struct {
	Title string `json:"title"`
	Stretch
}

// Excerpt names what is to be analysed. An End of zero is the end of the file.
type Excerpt struct {
	FileID string `json:"file_id"`
	Stretch
}

// Chapters returns a file's own chapters. Like all analysis it needs MediaAnalyse, but unlike the rest no ffmpeg.
func (h *Host) Chapters(fileID string) ([]Chapter, error) {
	return ask[[]Chapter](h, "media.chapters", Excerpt{FileID: fileID})
}

// Fingerprint describes sound. The words of the same sound differ in under 12 of their
// 32 bits on average, whatever its loudness or codec, and those of other sounds in 16.
type Fingerprint struct {
	// StepSeconds is the time from one word to the next.
	StepSeconds float64 `json:"step_seconds"`
	// Words has a zero for silence, or for sound that does not change.
	Words []uint32 `json:"words"`
}

// Fingerprint describes up to half an hour of a file's main sound.
func (h *Host) Fingerprint(of Excerpt) (Fingerprint, error) {
	return ask[Fingerprint](h, "media.fingerprint", of)
}

// SilenceQuery asks where a file's main sound is silent.
type SilenceQuery struct {
	Excerpt
	// UnderDB is the level, from -90 to -10 decibels of full scale, under which it is. Zero is -50.
	UnderDB float64 `json:"under_db,omitempty"`
	// ShortestSeconds leaves out shorter ones.
	ShortestSeconds float64 `json:"shortest_seconds,omitempty"`
}

// Silences returns the first 10,000, to a fiftieth of a second.
func (h *Host) Silences(q SilenceQuery) ([]Stretch, error) {
	return ask[[]Stretch](h, "media.silences", q)
}

// BlackFrameQuery asks where a file's picture is black, but for a channel's logo.
type BlackFrameQuery struct {
	Excerpt
	// ShortestSeconds leaves out shorter stretches.
	ShortestSeconds float64 `json:"shortest_seconds,omitempty"`
}

// BlackFrames returns the first 10,000 stretches, to a thirtieth of a second. It decodes every frame, so ask for no more than is needed.
func (h *Host) BlackFrames(q BlackFrameQuery) ([]Stretch, error) {
	return ask[[]Stretch](h, "media.black_frames", q)
}
