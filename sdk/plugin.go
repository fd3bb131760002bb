// Package sdk is the contract between Alcove and its plugins, and all that a plugin written in Go needs.
//
// Alcove calls a plugin's hooks, and the plugin calls Alcove through a Host. Both ways a name goes with a JSON
// request, and the answer is {"result": …} or {"error": {"cause": …, "message": …}}. The built-in plugins use the same contract.
//
// Begin with [Plugin], [Serve] and the methods of [Host]. [NewHost], [Answer] and [Invoke] are for Alcove, and for a plugin's own tests.
package sdk

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"
)

// Contract is the version of the contract that this package speaks. Hooks, calls and fields are only ever added to a version.
const Contract = 1

// Plugin is what a plugin does. Every hook is optional. Its tag gives its name in a manifest, and the permissions of which it needs one.
//
// A hook takes a *Host and perhaps a request, and returns perhaps a result and an error.
type Plugin struct {
	// Manifest is read from here for a built-in plugin, and from manifest.json for an installed one.
	Manifest Manifest

	// Health says whether the plugin could do its work now. It returns an error with a Cause if not.
	Health func(*Host) error `hook:"health"`

	// What happens, and when.

	// OnEvent hears one of the manifest's Events. An event that it fails on is not offered again.
	OnEvent func(*Host, Event) error `hook:"on_event" needs:"library-events watch-activity"`
	// RunTask does one of the manifest's Tasks.
	RunTask func(*Host, TaskRequest) (TaskResult, error) `hook:"run_task" needs:"scheduled-work background-work"`
	// CheckConnection tries the credentials that a person has just given, which Host.Connection returns. Wrong ones fail with KeyRejected.
	CheckConnection func(*Host) (Account, error) `hook:"check_connection" needs:"secrets.plugin"`
	// Deliver sends an item that Host.Enqueue queued.
	Deliver func(*Host, Delivery) (DeliveryResult, error) `hook:"deliver" needs:"plugin-outbox"`

	// What is shown, and what is known of a title.

	// RunAction runs one of the manifest's Actions, for the person who chose it. The plugin sees no more than they do.
	RunAction func(*Host, ActionRequest) (ActionResult, error) `hook:"run_action" needs:"media.read"`
	// ProvideLore reads a source that an administrator has named for a Universe.
	ProvideLore func(*Host, LoreRequest) (Lore, error) `hook:"provide_lore" needs:"lore-claims"`

	// What is in a file.

	// DetectSegments finds the parts of one video that can be skipped. It is asked about each file once, in the background.
	DetectSegments func(*Host, SegmentRequest) (SegmentResult, error) `hook:"detect_segments" needs:"media.analyse"`
}

// HealthHook is the name of Plugin.Health.
const HealthHook = "health"

// Hook describes one of the hooks that a Plugin may have.
type Hook struct {
	Name string
	// Needs lists permissions of which the plugin must have one. It is empty if the hook needs none.
	Needs []Permission

	field int
}

// Hooks lists every hook of the contract.
func Hooks() (hooks []Hook) {
	for field := range reflect.TypeFor[Plugin]().Fields() {
		if name := field.Tag.Get("hook"); name != "" {
			hook := Hook{Name: name, field: field.Index[0]}
			for permission := range strings.FieldsSeq(field.Tag.Get("needs")) {
				hook.Needs = append(hook.Needs, Permission(permission))
			}
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

// Describe returns the Manifest, with its Contract and Hooks as the Plugin has them.
func (p Plugin) Describe() Manifest {
	m := p.Manifest
	m.Contract, m.Hooks = Contract, nil
	for _, hook := range Hooks() {
		if !reflect.ValueOf(p).Field(hook.field).IsNil() {
			m.Hooks = append(m.Hooks, hook.Name)
		}
	}
	return m
}

// Dispatch runs a hook by its name, and returns its answer.
func (p Plugin) Dispatch(ctx context.Context, name string, request []byte, call Caller) []byte {
	for _, hook := range Hooks() {
		if run := reflect.ValueOf(p).Field(hook.field); hook.Name == name && !run.IsNil() {
			return Answer(runHook(run, NewHost(ctx, call), request))
		}
	}
	return Answer(nil, Fail(PluginCrashed, "The plugin's manifest lists the hook %s, but its code has none.", name))
}

func runHook(hook reflect.Value, host *Host, request []byte) (result any, err error) {
	arguments := []reflect.Value{reflect.ValueOf(host)}
	if hook.Type().NumIn() > 1 {
		decoded := reflect.New(hook.Type().In(1))
		if err := json.Unmarshal(request, decoded.Interface()); err != nil {
			return nil, err
		}
		arguments = append(arguments, decoded.Elem())
	}
	returned := hook.Call(arguments)
	if len(returned) > 1 {
		result = returned[0].Interface()
	}
	err, _ = returned[len(returned)-1].Interface().(error)
	return result, err
}
