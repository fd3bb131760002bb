package subsonic

import (
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// announce tells the event list if an app has started, paused or stopped since it last did any of those.
func (s *server) announce(r *request, now progress.Playing) error {
	now.Device = r.Player()
	was := s.players.swapAnnounced(r.AppPassword.ID, now)
	if was.Work == now.Work && was.State == now.State {
		return nil
	}
	return r.WriteFleeting(r.ctx, func(tx *db.Tx) error {
		progress.AnnounceStep(tx, r.Profile.ID, was, now)
		return nil
	})
}

// swapAnnounced is for an app that has just reported.
func (p *players) swapAnnounced(app db.ID, now progress.Playing) (was progress.Playing) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	one := p.all[app]
	was, one.announced = one.announced, now
	p.all[app] = one
	return was
}
