// Pick of the day is an example of a plugin for Alcove. Once a day it picks a title that it has not picked lately,
// puts a badge on its cover and gives it a slide on Home. Anyone in its audience can choose the pick by hand.
//
// manifest.json says when Alcove runs it, and what it may do. docs/writing-plugins.md says how to build it.
package main

import (
	"math/rand/v2"
	"slices"

	"github.com/alcove-library/alcove/sdk"
)

func init() {
	sdk.Serve(sdk.Plugin{RunTask: pickAtRandom, RunAction: pickByHand})
}

// Alcove calls the hooks, and never main.
func main() {}

const picksRemembered = 60

// pickAtRandom is the manifest's one task, so it need not ask which is meant.
func pickAtRandom(host *sdk.Host, _ sdk.TaskRequest) (result sdk.TaskResult, err error) {
	candidates, err := listCandidates(host)
	if err != nil {
		return result, err
	}
	if len(candidates) == 0 {
		// A plugin has no log of its own. What it reports, administrators read under its Activity.
		return result, host.Report(sdk.Activity{Kind: sdk.ActivityNote, Summary: "There is no title with a cover to pick."})
	}
	earlier, err := earlierPicks(host)
	if err != nil {
		return result, err
	}
	// Those never picked come first, in any order, and then those picked longest ago.
	rand.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	pick := slices.MinFunc(candidates, func(a, b sdk.Work) int { return slices.Index(earlier, a.ID) - slices.Index(earlier, b.ID) })
	return sdk.TaskResult{ItemsChanged: 1}, feature(host, pick, earlier)
}

// pickByHand runs for the person who chose the action in a title's menu, and they are shown its result.
func pickByHand(host *sdk.Host, chosen sdk.ActionRequest) (result sdk.ActionResult, err error) {
	earlier, err := earlierPicks(host)
	if err != nil {
		return result, err
	}
	return sdk.ActionResult{Text: chosen.Work.Title + " is today's pick."}, feature(host, chosen.Work, earlier)
}

// listCandidates reads one page, since a library may hold a million titles and a run has only seconds.
func listCandidates(host *sdk.Host) ([]sdk.Work, error) {
	var settings struct {
		Type string `json:"type"`
	}
	if err := host.Settings(&settings); err != nil {
		return nil, err
	}
	query := sdk.WorkQuery{Sort: "added", WithArtwork: true, Limit: sdk.MaxWorksInPage}
	if settings.Type != "any" {
		query.Types = []string{settings.Type}
	}
	page, err := host.ListWorks(query)
	return page.Items, err
}

// earlierPicks returns ids, oldest first. They are kept in a record because each run starts with empty memory.
func earlierPicks(host *sdk.Host) (ids []string, err error) {
	_, err = host.GetRecord("picks", "earlier", &ids)
	return ids, err
}

// feature hands Alcove plain text. Alcove draws it from then on, and only for people who may see the title.
func feature(host *sdk.Host, pick sdk.Work, earlier []string) error {
	if err := host.Withdraw(sdk.Withdrawal{Key: "pick"}); err != nil {
		return err
	}
	err := host.Show(
		sdk.Contribution{Slot: sdk.TileBadge, WorkID: pick.ID, Key: "pick", Text: "Today's pick", Icon: "star"},
		sdk.Contribution{Slot: sdk.HomeHeroCandidate, WorkID: pick.ID, Key: "pick", Text: "Picked from your shelves for today."},
	)
	if err != nil {
		return err
	}
	picks := append(slices.DeleteFunc(earlier, func(id string) bool { return id == pick.ID }), pick.ID)
	return host.PutRecord("picks", "earlier", picks[max(len(picks)-picksRemembered, 0):])
}
