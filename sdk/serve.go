package sdk

import (
	"context"
	"encoding/json"
)

// Invocation is the input of a WebAssembly plugin's one export, alcove_invoke.
type Invocation struct {
	Hook    string          `json:"hook"`
	Request json.RawMessage `json:"request"`
}

// ListHooks is asked in place of a hook by `alcove plugin check`. Its result is the names of the hooks that the code has.
const ListHooks = "list_hooks"

// served is the one plugin of a WebAssembly module.
var served Plugin

// Serve makes p the plugin that this program is. Call it from an init function, since main is never run.
func Serve(p Plugin) { served = p }

// Invoke answers an encoded Invocation for the plugin that was given to Serve, as its WebAssembly does.
func Invoke(input []byte, call Caller) []byte {
	var invocation Invocation
	if err := json.Unmarshal(input, &invocation); err != nil {
		return Answer(nil, err)
	}
	if invocation.Hook == ListHooks {
		return Answer(served.Describe().Hooks, nil)
	}
	return served.Dispatch(context.Background(), invocation.Hook, invocation.Request, call)
}
