package sdk

import (
	"context"
	"encoding/json"
	"errors"
)

// Caller carries one call to Alcove, and returns its answer.
type Caller func(name string, request []byte) (answer []byte)

// Host is Alcove, as one run of a hook sees it. It is of no use once the hook has returned.
type Host struct {
	ctx  context.Context
	call Caller
}

// NewHost returns a Host whose calls go to call. A plugin's own tests can stand in for Alcove with it.
func NewHost(ctx context.Context, call Caller) *Host { return &Host{ctx, call} }

// Context ends when a built-in plugin should give up. WebAssembly is stopped from outside, so there it never does.
func (h *Host) Context() context.Context { return h.ctx }

// Call makes a call by its name, and decodes its result unless result is nil. Every other method goes through it.
func (h *Host) Call(name string, request, result any) error {
	encoded, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return ReadAnswer(h.call(name, encoded), result)
}

// ask is Call for a call that has a result.
func ask[Result any](h *Host, name string, request any) (result Result, err error) {
	err = h.Call(name, request, &result)
	return result, err
}

// Answer encodes the outcome of a hook or a call.
func Answer(result any, err error) []byte {
	var answer struct {
		Result any    `json:"result,omitempty"`
		Error  *Error `json:"error,omitempty"`
	}
	if err == nil {
		answer.Result = result
	} else {
		answer.Error = &Error{Cause: CauseOf(err), Message: err.Error()}
	}
	encoded, err := json.Marshal(answer)
	if err != nil {
		return Answer(nil, err)
	}
	return encoded
}

// ErrMalformed is wrapped by the error for an answer that does not keep to the contract.
var ErrMalformed = errors.New("the answer is not what the contract describes")

// ReadAnswer reverses Answer. A failure that the answer tells of is an *Error.
func ReadAnswer(encoded []byte, result any) error {
	var answer struct {
		Result json.RawMessage `json:"result"`
		Error  *Error          `json:"error"`
	}
	err := json.Unmarshal(encoded, &answer)
	if err == nil && answer.Error != nil {
		return answer.Error
	}
	if err == nil && result != nil && answer.Result != nil {
		err = json.Unmarshal(answer.Result, result)
	}
	if err != nil {
		return errors.Join(ErrMalformed, err)
	}
	return nil
}
