package access

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Permission is a part of the API that an application may be given. To a device it is an OAuth scope.
type Permission string

// The permissions.
const (
	Browse         Permission = "browse"
	Play           Permission = "play"
	Personal       Permission = "personal"
	Offline        Permission = "offline"
	SwitchProfiles Permission = "profiles"
	View           Permission = "view"
	Backup         Permission = "backup"
	// Curate, Administer and Monitor are for an application's keys, and never for its devices.
	Curate     Permission = "curate"
	Administer Permission = "administer"
	Monitor    Permission = "monitor"

	// NoPermission is what a route needs that tells an app only of itself.
	NoPermission Permission = "none"
	// NeverForApps is what a route needs that no application can be given.
	NeverForApps Permission = "never"
)

// Scopes lists what a device may be given.
func Scopes() []Permission {
	return []Permission{Browse, Play, Personal, Offline, SwitchProfiles, View, Backup}
}

// AllPermissions lists what an application may be given.
func AllPermissions() []Permission { return append(Scopes(), Curate, Administer, Monitor) }

// Shared returns the permissions that are in every list, once each and in the usual order.
func Shared(lists ...[]Permission) []Permission {
	return slices.DeleteFunc(AllPermissions(), func(p Permission) bool {
		return slices.ContainsFunc(lists, func(list []Permission) bool { return !slices.Contains(list, p) })
	})
}

// subjects sorts the routes that an app may reach by the last fixed word of their path.
func subjects() map[Permission][]string {
	return map[Permission][]string{
		Browse: {
			"home", "search", "works", "filters", "genres", "libraries", "folders", "series", "people", "characters",
			"collections", "universes", "graph", "family", "path", "artwork", "events",
			"alignments", "intent", "plugin-display", "similar",
		},
		Play: {"files", "playback", "hls", "sound", "subtitles", "preview", "pages", "text-tracks", "download", "sentences", "lines", "segments"},
		Personal: {
			"progress", "history", "marks", "activity", "summary", "preferences", "spoiler-boundary", "queue", "playlists", "playlist-imports",
			"bookmarks", "bookmark-pack", "bookmark-packs", "reader-bookmarks", "highlights", "reading-statistics", "handover",
			"players", "commands", "companions", "hero-plugins", "plugin-actions", "recommendations", "taste",
		},
		Offline:        {"copies", "downloads"},
		SwitchProfiles: {"profile", "profiles"},
		NoPermission:   {"current"},
	}
}

// PermissionFor returns what an application needs to call a route. A route that
// its policy does not settle must have a known subject, or start-up fails.
func PermissionFor(pattern string, policy Policy) (Permission, error) {
	method, path, _ := strings.Cut(pattern, " ")
	switch {
	case policy == Anyone, policy == OtherApps, strings.HasSuffix(pattern, "/"): // the second says only that there is no such route
		return NoPermission, nil
	case policy == Monitors:
		return Monitor, nil
	case policy == Curators:
		return Curate, nil
	case policy == HouseholdAdministrators, policy == Administrators:
		return Administer, nil
	case strings.HasPrefix(path, "/stream/avatars/"):
		return SwitchProfiles, nil
	case policy != SignedIn && policy != Devices:
		return NeverForApps, nil
	case strings.HasPrefix(path+"/", "/api/v1/view/"), strings.HasPrefix(path, "/stream/view/"):
		return View, nil
	case strings.HasPrefix(path, "/api/v1/backup/"):
		return Backup, nil
	case strings.HasPrefix(path, "/stream/activity/"):
		return Personal, nil
	}
	words := slices.DeleteFunc(strings.Split(path, "/"), func(word string) bool {
		return word == "items" || strings.ContainsAny(word, "{.")
	})
	for permission, known := range subjects() {
		onlyReads := permission == Browse || permission == Play
		if slices.Contains(known, words[len(words)-1]) && (method == http.MethodGet || !onlyReads) {
			return permission, nil
		}
	}
	return "", fmt.Errorf("the route %s falls under no permission: add its subject to core/access/permissions.go", pattern)
}

// Permits reports whether the Viewer's application, if it has one, allows something.
func (v *Viewer) Permits(p Permission) bool {
	return v.App.ID.IsZero() || p == NoPermission || slices.Contains(v.App.Permissions, p)
}

// holdTo refuses a Viewer who lacks a permission. One who loses it during a long reply sees nothing more.
func (v *Viewer) holdTo(p Permission) error {
	switch {
	case v.App.ID.IsZero():
		return nil
	case p == NeverForApps:
		return ErrNotInPerson
	case !v.Permits(p):
		return problem.Forbidden("This app has not been given the %q permission.", p)
	}
	again := v.again
	v.again = func(ctx context.Context) (*Viewer, error) {
		now, err := again(ctx)
		if err == nil && now.holdTo(p) != nil {
			return viewerFor(ctx, v.store, grant{})
		}
		return now, err
	}
	return nil
}
