package sdk

import "encoding/json"

// The bounds of a Question, and a plugin's allowance in any hour.
const (
	MaxQuestionBytes   = 16 << 10
	MaxAnswerTokens    = 1024
	QuestionsPerHour   = 120
	BusySecondsPerHour = 600
)

// Question is something to ask the household's language model.
type Question struct {
	// Instructions say what to do with Text.
	Instructions string `json:"instructions"`
	Text         string `json:"text"`
	// Schema is the JSON Schema of the answer. Each part has a type, and may have description, enum, minLength, maxLength,
	// minimum and maximum (of an integer), items, minItems, maxItems, properties and required.
	Schema json.RawMessage `json:"schema"`
	// MaxTokens bounds the answer. It is 256, when zero.
	MaxTokens int `json:"max_tokens,omitempty"`
}

// Infer asks the model, and decodes an answer that fits the schema. It needs AIInfer.
//
// It fails with LocalAIOff, LocalAIBusy or LocalAIOverAllowance; with ServiceUnreachable if the model's server is
// away or too slow; and with ServiceRefused if that would not take the question, or its answer did not fit.
func (h *Host) Infer(q Question, answer any) error { return h.Call("ai.infer", q, answer) }
