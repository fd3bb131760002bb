package webdav

import (
	"time"

	"github.com/google/uuid"
	dav "golang.org/x/net/webdav"
)

// freeLocks grants every lock on a request's path, and keeps none. Some apps will not write without one, but there is
// nothing for it to guard: each app has a tree of its own, and no write replaces a photo.
type freeLocks struct{ path string }

func (freeLocks) Confirm(time.Time, string, string, ...dav.Condition) (release func(), err error) {
	return func() {}, nil
}

func (l freeLocks) Create(time.Time, dav.LockDetails) (token string, err error) {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(l.path)).URN(), nil
}

func (l freeLocks) Refresh(_ time.Time, _ string, lasting time.Duration) (dav.LockDetails, error) {
	return dav.LockDetails{Root: l.path, Duration: lasting}, nil
}

func (freeLocks) Unlock(time.Time, string) error { return nil }
