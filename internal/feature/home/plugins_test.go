package home_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/core/preferences"
	"github.com/alcove-library/alcove/internal/feature/home"
	"github.com/alcove-library/alcove/internal/feature/plugindisplay"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/sdk"
)

func slides(c *apptest.Client) string {
	var told []string
	for _, slide := range apptest.Get[home.Home](c, "home").Hero {
		words := slide.Work.Title
		if slide.NominatedBy != "" {
			words += " from " + slide.NominatedBy
		}
		for _, line := range slide.Lines {
			words += " (" + line.Text + ")"
		}
		told = append(told, words)
	}
	return strings.Join(told, ", ")
}

func TestPluginsNominateSlidesAndNeverReorder(t *testing.T) {
	t.Parallel()
	one, two, three := apptest.NewPuppet("one", sdk.DisplaySlots), apptest.NewPuppet("two", sdk.DisplaySlots), apptest.NewPuppet("three", sdk.DisplaySlots)
	a := apptest.New(t, apptest.WithPlugins(one.Plugin, two.Plugin, three.Plugin))
	a.Write("Books/Plain.epub", apptest.Book(format.Facts{Title: "Plain"}, nil))
	for title := range strings.FieldsSeq("A B C D E F G H") {
		a.Write("Books/"+title+".epub", apptest.Book(format.Facts{Title: title}, cover()))
	}
	a.Scan()
	a.Exec(`UPDATE works SET added_at = printf('20%d-01-01T00:00:00.000Z', unicode(title))`)
	say := func(p *apptest.Puppet, slot sdk.Slot, title, text string, strength int) {
		t.Helper()
		apptest.Must(t, a.HostOf(p).Show(sdk.Contribution{Slot: slot, WorkID: a.Find("book", title).ID.String(), Key: text, Text: text, Strength: strength}))
	}
	a.StartPlugin("one")
	a.StartPlugin("two", plugin.Change{Audience: access.ForAdministrators})
	a.StartPlugin("three")
	member := a.Member("Kit")
	apptest.Equal(t, "by itself", slides(a.Client), "H, G, F, E, D")

	say(one, sdk.HomeHeroCandidate, "Plain", "no cover", 100)
	say(one, sdk.HomeHeroCandidate, "A", "best", 90)
	say(one, sdk.HomeHeroCandidate, "B", "second best", 80)
	say(one, sdk.HomeHero, "G", "a line", 0)
	say(one, sdk.HomeHero, "C", "if shown", 100)
	apptest.Equal(t, "a plugin's strongest that has a cover", slides(a.Client), "H, G (a line), F, E, A from one (best)")

	say(two, sdk.HomeHeroCandidate, "B", "too", 50)
	say(three, sdk.HomeHeroCandidate, "C", "late", 10)
	apptest.Equal(t, "half of the slides at most", slides(a.Client), "H, G (a line), F, A from one (best), B from two (too)")
	apptest.Equal(t, "within the audience", slides(member), "H, G (a line), F, A from one (best), C from three (late) (if shown)")

	say(three, sdk.HomeHeroCandidate, "F", "stays put", 100)
	member.Act(http.MethodPut, "hero-plugins/one", apptest.Body{"enabled": false})
	member.Expect(http.StatusNotFound, http.MethodPut, "/api/v1/hero-plugins/two", apptest.Body{"enabled": false})
	apptest.Equal(t, "with one switched off", slides(member), "H, G, F from three (stays put), E, D")
	apptest.Equal(t, "their switches", apptest.Items[plugindisplay.HeroPlugin](member, "hero-plugins"), []plugindisplay.HeroPlugin{
		{PluginID: "one", PluginName: "one"}, {PluginID: "three", PluginName: "three", HeroSwitch: plugindisplay.HeroSwitch{Enabled: true}},
	})
	apptest.Equal(t, "for someone else", slides(a.Client), "H, G (a line), F from three (stays put), A from one (best), B from two (too)")

	play(a, "book", "D", 10)
	play(a, "book", "E", 10)
	for want, settings := range map[string]preferences.Hero{
		"E, D":                    {Enabled: true, Read: true, SlideCount: 2},
		"E, D, A from one (best)": {Enabled: true, Read: true, SlideCount: 3},
		"":                        {Enabled: true, Watch: true, SlideCount: 5},
	} {
		a.Do(http.MethodPatch, "/api/v1/preferences", apptest.Body{"hero": settings})
		a.ChangePlugin("three", plugin.Change{On: new(false)})
		apptest.Equal(t, "what is started never gives way, and the settings hold", slides(a.Client), want)
	}
	a.Do(http.MethodPatch, "/api/v1/preferences", apptest.Body{"hero": preferences.Hero{Enabled: true, Read: true, SlideCount: 5, ContinuedOnly: true}})
	apptest.Equal(t, "only what is started", slides(a.Client), "E, D")
}
