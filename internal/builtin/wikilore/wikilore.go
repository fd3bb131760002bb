// Package wikilore is the built-in plugin that reads a Universe's lore from a MediaWiki site. It finds the article on
// each title, and takes the characters, places, groups, events and objects that those articles link to.
package wikilore

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format/wikitext"
	"github.com/alcove-library/alcove/sdk"
)

// ID is the plugin's.
const ID = "alcove.wiki-lore"

const (
	// mostLinked bounds a reading at some 40 requests for them.
	mostLinked = 2000
	// wholeArticlesAtOnce keeps an answer within what a plugin may fetch.
	wholeArticlesAtOnce = 5
)

// Plugin returns the plugin.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Manifest: sdk.Manifest{
			ID: ID, Name: "Wiki lore", Version: "1.0.0", Author: "Alcove",
			Description: "Adds characters and places to a Universe from a MediaWiki site, such as a fan wiki. " +
				"Name the wiki on the Universe's page, under More › Lore from elsewhere.",
			Permissions: []sdk.Permission{sdk.MediaRead, sdk.LoreClaims, sdk.NetworkHTTP},
			Lore: &sdk.LoreSources{
				Hint: "Any page of a MediaWiki site, or its api.php.", Sends: "the names of the Universe's titles",
			},
		},
		ProvideLore: provide,
	}
}

func provide(host *sdk.Host, asked sdk.LoreRequest) (lore sdk.Lore, err error) {
	w, about, err := find(host, asked.Address)
	if err != nil {
		return lore, err
	}
	linked, appearances, err := w.linkedFrom(asked.Works)
	if err != nil {
		return lore, err
	}
	pages, err := w.articles(linked, titlesAtOnce, url.Values{
		"prop": {"revisions|categories|info"}, "rvprop": {"content"}, "rvslots": {"main"}, "rvsection": {"0"},
		"clshow": {"!hidden"}, "cllimit": {"max"}, "inprop": {"url"},
	})
	if err != nil {
		return lore, err
	}
	site := about.Query
	lore = sdk.Lore{
		Name: site.General.SiteName, URL: site.General.Base, Licence: site.RightsInfo.Text, LicenceURL: absolute(w.api, site.RightsInfo.URL),
		Entities: entitiesIn(linked, pages, appearances),
	}
	if lore.Licence == "" && lore.LicenceURL != "" {
		lore.Licence = "its own terms"
	}
	return lore, host.Report(sdk.Activity{Kind: sdk.ActivityRun, ItemsChanged: len(lore.Entities), Summary: "Read a wiki."})
}

// find returns the wiki at an address, and what it says of itself. A site may forbid a wrong guess, so a refusal is told only if none is right.
func find(host *sdk.Host, address string) (wiki, reply, error) {
	var refusal error
	for _, api := range apiGuesses(address) {
		w := wiki{host, api}
		about, err := w.query(url.Values{"meta": {"siteinfo"}, "siprop": {"general|rightsinfo"}})
		switch {
		case about.Query.General.SiteName != "", err != nil && sdk.CauseOf(err) != sdk.ServiceRefused:
			return w, about, err
		case !errors.Is(err, errNoAPI):
			refusal = cmp.Or(refusal, err)
		}
	}
	return wiki{}, reply{}, cmp.Or[error](refusal, errNoAPI)
}

// absolute completes an address that a wiki gives without its scheme or its host.
func absolute(base, address string) string {
	from, err := url.Parse(base)
	if err == nil && address != "" {
		if whole, err := from.Parse(address); err == nil {
			return whole.String()
		}
	}
	return ""
}

// namesOf returns what the article on a title may be called, the likeliest first.
func namesOf(w sdk.Work) (names []string) {
	kinds := map[string][]string{
		"movie": {"film", "movie"}, "show": {"TV series"}, "book": {"novel", "book"}, "audiobook": {"novel", "book"}, "comic": {"comic"}, "album": {"album"},
	}
	// Tags and shops put curly apostrophes where wikis have straight ones.
	title := strings.ReplaceAll(w.Title, "’", "'")
	for _, kind := range kinds[w.Type] {
		names = append(names, title+" ("+kind+")")
	}
	return slices.DeleteFunc(append(names, title), func(name string) bool { return !wikitext.IsTitle(name) })
}

// linkedFrom returns the titles that the Works' articles link to, in order, and the Works that link to each.
// It reads the articles' own text, since the links that the wiki counts include every box of navigation.
func (w wiki) linkedFrom(works []sdk.Work) (linked []string, from map[string][]sdk.LoreAppearance, err error) {
	var names []string
	for _, work := range works {
		names = append(names, namesOf(work)...)
	}
	existing, err := w.articles(distinct(names), titlesAtOnce, url.Values{"prop": {"pageprops"}, "ppprop": {"disambiguation"}})
	if err != nil {
		return nil, nil, err
	}
	articleOf := map[string]string{}
	var chosen []string
	for _, work := range works {
		for _, name := range namesOf(work) {
			if p := existing[name]; p != nil && p.PageProps.Disambiguation == nil {
				articleOf[work.ID], chosen = p.Title, append(chosen, p.Title)
				break
			}
		}
	}
	if len(chosen) == 0 {
		return nil, nil, sdk.Fail(sdk.ItemUnsupported, "The wiki has no article named as any of this Universe's titles is.")
	}
	texts, err := w.articles(distinct(chosen), wholeArticlesAtOnce, url.Values{"prop": {"revisions"}, "rvprop": {"content"}, "rvslots": {"main"}})
	from = map[string][]sdk.LoreAppearance{}
	for _, work := range works {
		if p := texts[articleOf[work.ID]]; p != nil {
			for _, title := range distinct(wikitext.Links(p.source())) {
				linked, from[title] = append(linked, title), append(from[title], sdk.LoreAppearance{WorkID: work.ID})
			}
		}
	}
	linked = distinct(linked)
	return linked[:min(len(linked), mostLinked)], from, err
}

// distinct keeps the first of each.
func distinct[T comparable](all []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(all, func(one T) bool {
		repeated := seen[one]
		seen[one] = true
		return repeated
	})
}
