package pluginservices_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/sdk"
)

func listener(id string, hear func(*sdk.Host, sdk.Event) error, events []sdk.EventType, permissions ...sdk.Permission) sdk.Plugin {
	return sdk.Plugin{Manifest: sdk.Manifest{ID: id, Permissions: permissions, Events: events}, OnEvent: hear}
}

func TestLibraryEvents(t *testing.T) {
	t.Parallel()
	var heard notes[sdk.Event]
	var trouble func() error
	types := []sdk.EventType{sdk.ItemAdded, sdk.ItemRemoved}
	stuck := make(chan struct{})
	a := apptest.New(t, apptest.WithPlugins(
		listener("quick", func(_ *sdk.Host, e sdk.Event) error {
			if heard.add(e); trouble != nil {
				return trouble()
			}
			return nil
		}, types, sdk.LibraryEvents, sdk.MediaRead),
		listener("a-slow-one", func(h *sdk.Host, _ sdk.Event) error {
			close(stuck)
			<-h.Context().Done()
			return nil
		}, types, sdk.LibraryEvents)))
	add := func(folder string, titles ...string) {
		for _, title := range titles {
			a.Write(filepath.Join(folder, title+".epub"), apptest.Novel("Ines Varga", title))
			a.Scan()
		}
	}
	expect := func(what string, want ...string) {
		t.Helper()
		workOff(t, a)
		var got []string
		for _, e := range heard.take() {
			var id db.ID
			apptest.Must(t, id.UnmarshalText([]byte(e.WorkID)))
			got = append(got, fmt.Sprint(e.Type, " ", e.WorkType, a.Strings(`SELECT title FROM works WHERE id = ?`, id)))
		}
		apptest.Equal(t, what, got, want)
	}

	add("", "Before")
	a.StartPlugin("quick")
	add("", "One", "Two")
	a.Delete("Before.epub")
	a.Scan()
	expect("with no backlog", "library.item_added book[One]", "library.item_added book[Two]", "library.item_removed book[Before]")
	expect("a second time")

	add("", "Unheard")
	switchOff(a, "quick")
	add("", "While off")
	a.StartPlugin("quick")
	expect("after being off")

	trouble = func() error { return errors.New("not today") }
	add("", "Failed on")
	expect("when it fails", "library.item_added book[Failed on]")
	trouble = func() error { panic("broken") }
	add("", "Crashed on", "Kept for it")
	expect("until it crashes", "library.item_added book[Crashed on]")
	trouble = nil
	a.StartPlugin("quick")
	expect("when it is tried again", "library.item_added book[Kept for it]")

	chosen, vault := apptest.RealTempDir(t), apptest.RealTempDir(t)
	library := a.AddLibrary(chosen, "books", "Chosen")
	a.Keyholder().AddToVault(vault, "comics")
	a.ChangePlugin("quick", plugin.Change{UsesVault: new(true)})
	a.Write(filepath.Join(vault, "Secret 001 (2020).cbz"), apptest.Comic(format.Facts{Title: "Secret"}))
	a.Scan()
	apptest.Equal(t, "the Vault has a title", len(a.Strings(`SELECT title FROM works JOIN vault_libraries USING (library_id) WHERE ready_at IS NOT NULL`)) > 0, true)
	expect("of the Vault, though it may work there")
	a.ChangePlugin("quick", plugin.Change{Libraries: &[]db.ID{library}})
	add("", "Elsewhere")
	add(chosen, "Within")
	expect("within its libraries", "library.item_added book[Within]")

	a.StartPlugin("a-slow-one")
	add(chosen, "In a hurry")
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- a.PluginServices.Run(ctx) }()
	<-stuck
	add(chosen, "Still going")
	count := 0
	apptest.Eventually(t, "both were heard beside a plugin that is stuck", func() bool { count += len(heard.take()); return count == 2 })
	stop()
	apptest.Must(t, <-stopped)
	apptest.Equal(t, "events that are still to come to the one that was cut short", a.Strings(`
		SELECT count(*) FROM application_events, plugin_event_cursors
		WHERE plugin_id = 'a-slow-one' AND sequence > last_sequence AND event_type = 'library.item_added'`), []string{"2"})
}

func TestPlayingIsHeardOnlyOfThoseWhoConnect(t *testing.T) {
	t.Parallel()
	var detailed, vague notes[sdk.Event]
	into := func(n *notes[sdk.Event]) func(*sdk.Host, sdk.Event) error {
		return func(_ *sdk.Host, e sdk.Event) error {
			n.add(e)
			return sdk.Fail(sdk.ServiceRefused, "A failure, for its Activity.")
		}
	}
	types := []sdk.EventType{sdk.PlaybackListened}
	a := apptest.New(t, apptest.WithPlugins(
		listener("detailed", into(&detailed), types, sdk.WatchActivity, sdk.PlayDetails), listener("vague", into(&vague), types, sdk.WatchActivity)))
	a.Write("Low Tide/01.mp3", apptest.MP3(apptest.Song("The Herons", "Low Tide", 1, "Shingle")))
	a.Scan()
	other := a.AddLibrary(apptest.RealTempDir(t), "music", "Other")
	a.StartPlugin("detailed")
	a.StartPlugin("vague")
	kit, song := a.Member("Kit"), a.Find("track", "Shingle").ID
	heard := func() int { workOff(t, a); return len(detailed.take()) }

	listenTo(kit, "Shingle")
	apptest.Later()
	apptest.Equal(t, "what Kit is told", connect(kit, "detailed", nil).Disclosure, []string{"It hears what you play, and when."})
	connect(kit, "vague", nil)
	listenTo(a.Client, "Shingle")
	apptest.Equal(t, "from before connecting, and of someone else", heard(), 0)

	sitting := db.NewID()
	play(kit, song, sitting, 4)
	apptest.Equal(t, "short of half", heard(), 0)
	for _, seconds := range []float64{6, 6, 9} {
		play(kit, song, sitting, seconds)
	}
	workOff(t, a)
	events, less := detailed.take(), vague.take()
	if len(events) != 1 || len(less) != 1 {
		t.Fatalf("one sitting was heard as %+v and %+v", events, less)
	}
	e := events[0]
	apptest.Equal(t, "with details", []string{e.ProfileID, e.WorkID, e.Play.Work.Title, e.Play.Parent.Title}, []string{kit.Profile.String(), song.String(), "Shingle", "Low Tide"})
	apptest.Equal(t, "without", less[0], sdk.Event{ID: e.ID, Type: sdk.PlaybackListened, OccurredAt: e.OccurredAt, WorkType: "track", ProfileID: e.ProfileID})
	apptest.Equal(t, "titles in its Activity", a.Strings(`SELECT count(*) || ' ' || count(item_id) FROM plugin_activity WHERE kind = 'failure'`), []string{"2 0"})

	a.ChangePlugin("detailed", plugin.Change{Libraries: &[]db.ID{other}})
	listenTo(kit, "Shingle")
	apptest.Equal(t, "outside its libraries", heard(), 0)

	a.ChangePlugin("detailed", plugin.Change{Libraries: &[]db.ID{}, Audience: access.ForAdministrators})
	listenTo(kit, "Shingle")
	apptest.Equal(t, "outside its audience", heard(), 0)
	apptest.Equal(t, "it is offered to Kit", connectionTo(kit, "detailed").Available, false)
	a.Member("Noor").Refused(http.StatusNotFound, "", http.MethodPut, "plugin-connections/detailed", apptest.Body{})

	a.StartPlugin("detailed")
	listenTo(kit, "Shingle")
	apptest.Equal(t, "back in its audience", heard(), 1)
	listenTo(kit, "Shingle")
	kit.Act(http.MethodDelete, "plugin-connections/detailed", nil)
	apptest.Equal(t, "once disconnected", heard(), 0)

	a.Refused(http.StatusForbidden, "signed in", http.MethodPut, "plugin-connections/detailed", apptest.Body{})
	visitor, child := a.SignIn(a.Profile), a.AddProfile("Wren", nil)
	visitor.Act(http.MethodPut, "session/profile", apptest.Body{"profile_id": child})
	apptest.Equal(t, "a profile with no sign-in", connect(visitor, "detailed", nil).State, "connected")
	a.SignIn(child)
	visitor.Refused(http.StatusForbidden, "another profile", http.MethodPut, "plugin-connections/vague", apptest.Body{})
}
