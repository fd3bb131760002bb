package app

import "github.com/alcove-library/alcove/internal/feature/organize"

// wireOrganising also has the server finish, as it starts, whatever moves a kill interrupted.
func (a *App) wireOrganising() {
	a.Organiser = organize.New(organize.Config{Store: a.Store, Queue: a.queue, Gate: a.Permits, Filer: a.Filer, Scan: a.Scanner.RequestOne})
	a.Operations[organize.Kind] = a.Organiser.Hooks()
}
