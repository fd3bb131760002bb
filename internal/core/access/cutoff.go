package access

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/alcove-library/alcove/internal/platform/db"
)

const recheckEvery = 3 * time.Second

// cutOffIfNarrowed breaks a long reply, such as a film, once its caller sees less
// than when they asked. A player then asks again, and gets what they may still have.
// The function that it returns must be called before the handler ends.
func (v *Viewer) cutOffIfNarrowed(ctx context.Context, w http.ResponseWriter) (stop func()) {
	var mutex sync.Mutex
	var timer *time.Timer
	stopped := false
	mutex.Lock()
	defer mutex.Unlock()
	timer = time.AfterFunc(recheckEvery, func() {
		now, err := v.Refreshed(ctx)
		mutex.Lock()
		defer mutex.Unlock()
		switch {
		case stopped:
		case err == nil && !now.sight.covers(v.sight):
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now()) // a reply that is not on a socket has none
		default:
			timer.Reset(recheckEvery)
		}
	})
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		stopped = true
		timer.Stop()
	}
}

func (s sight) covers(other sight) bool {
	return holdsAll([]db.ID{{}, s.ownSpace, s.sharedSpace}, []db.ID{other.ownSpace, other.sharedSpace}) &&
		holdsAll(s.libraries, other.libraries) && holdsAll(s.vault, other.vault) && holdsAll(s.ages(), other.ages())
}
