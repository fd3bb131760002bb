package apptest

import (
	"encoding/base64"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// App is someone else's app, with an app password. Its Client sends that by Basic sign-in.
type App struct {
	*Client
	access.IssuedAppPassword
}

// ConnectApp makes an app password for a profile, as the console does.
func (a *Alcove) ConnectApp(profile db.ID) *App {
	a.t.Helper()
	made, err := a.CreateAppPassword(a.t.Context(), profile.String(), access.NewAppPassword{Label: "Test app"})
	Must(a.t, err)
	app := a.AppWith(made)
	app.Profile = profile
	return app
}

// AppWith returns an App that has been given that user name and password.
func (a *Alcove) AppWith(signIn access.IssuedAppPassword) *App {
	c := a.Stranger()
	c.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(signIn.User+":"+signIn.Password)))
	return &App{c, signIn}
}
