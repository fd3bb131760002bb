// Package provider is the one way out to the catalogues on the internet. Each
// sub-package is the client of one service, and makes every request through a
// Line, which paces, backs off, caches, caps and keeps a record of health.
//
// Nothing leaves the machine unless an administrator has switched lookups on.
package provider

import (
	"errors"
	"fmt"
	"time"
)

// Service describes an outside service, and how it asks to be treated.
type Service struct {
	// ID names it for ever: in settings, and as the source of claims.
	ID   string
	Name string
	Home string
	// Gives, Sends and Credit are sentences for an administrator: what it is
	// used for, what it is told, and the attribution that it asks for.
	Gives, Sends, Credit string
	// BaseURL has no closing slash. "{language}" in it stands for the lookup language.
	BaseURL string
	// FileHosts may be asked for pictures and downloads, and redirected to. A
	// leading dot takes in every host below that name.
	FileHosts []string
	// KeyURL is where a key is got, for a service that needs one.
	KeyURL string
	// Gap is the least time between two requests.
	Gap time.Duration
	// KeepFor is how long an answer is used again.
	KeepFor time.Duration
	// Throttled lists the statuses, besides 429, by which it says "too many".
	Throttled []int
}

// NeedsKey reports whether the service answers only to a key.
func (s Service) NeedsKey() bool { return s.KeyURL != "" }

// The errors that are not a Failure.
var (
	// ErrAbsent is a service's definite answer that it has no such thing.
	ErrAbsent = errors.New("the provider has no such entry")
	// ErrOff means that no request was made, as lookups or that provider are off.
	ErrOff = errors.New("lookups are off")
	// ErrUntrusted refuses an address that a reply gave, and that leads somewhere unexpected.
	ErrUntrusted = errors.New("the address is not one of the provider's own")
)

// Failure is any answer that says nothing of what was asked: the service is down,
// slow, throttling, refusing its key or talking nonsense. Ask again later.
type Failure struct {
	// Service is its name. Cause completes a sentence that begins with it.
	Service, Cause string
	// RetryAt is the earliest time at which the service will be asked again.
	RetryAt time.Time
	// Resting means that no request was made, since an earlier one failed.
	Resting bool
	// Unreachable means that no answer came, and KeyRejected that the answer refused the key.
	Unreachable, KeyRejected bool

	// answered means that the service is well, and only this request was declined.
	throttled, answered bool
	wait                time.Duration
}

func (f *Failure) Error() string { return f.Service + " " + f.Cause }

// Throttled reports whether the service is well, and has only asked for fewer requests.
func (f *Failure) Throttled() bool { return f.throttled }

// Nonsense is for a client to return when a reply is not of the shape that it should be.
func Nonsense(what string, args ...any) error {
	return &Failure{Cause: "sent a reply that makes no sense (" + fmt.Sprintf(what, args...) + ")"}
}

// Throttled is for a client to return when a reply's body says "too many requests".
func Throttled() error { return &Failure{Cause: "is asking for fewer requests", throttled: true} }

// BadKey is for a client to return when a reply's body refuses the key.
func BadKey() error { return &Failure{Cause: "does not accept the key", KeyRejected: true} }

// Refused is for a client to return when the service declines for a reason of its
// own. The cause completes a sentence that begins with the service's name.
func Refused(cause string) error { return &Failure{Cause: cause} }
