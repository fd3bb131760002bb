package wikilore

import (
	"encoding/json"
	"maps"
	"net/url"
	"strings"

	"github.com/alcove-library/alcove/sdk"
)

const (
	// titlesAtOnce is the most that MediaWiki takes from an anonymous client.
	titlesAtOnce = 50
	// titlesInAddress keeps an address well within what web servers take.
	titlesInAddress = 4000
	// mostContinuations stops a wiki that never says that it has finished.
	mostContinuations = 20
)

// wiki asks one site's Action API.
type wiki struct {
	host *sdk.Host
	api  string
}

type renaming struct{ From, To string }

type page struct {
	Title            string
	Namespace        int `json:"ns"`
	Missing, Invalid bool
	FullURL          string
	Categories       []struct{ Title string }
	PageProps        struct{ Disambiguation *string }
	Revisions        []struct {
		Slots struct{ Main struct{ Content string } }
	}
}

func (p *page) source() string {
	if len(p.Revisions) == 0 {
		return ""
	}
	return p.Revisions[0].Slots.Main.Content
}

type reply struct {
	Error    *struct{ Code string }
	Continue map[string]json.RawMessage
	Query    struct {
		General               struct{ SiteName, Base string }
		RightsInfo            struct{ URL, Text string }
		Normalized, Redirects []renaming
		Pages                 []page
	}
}

// errNoAPI is what another guess at the API's address may mend.
var errNoAPI = sdk.Fail(sdk.ServiceRefused, "No MediaWiki API answers there. Give the address of the wiki's api.php, which its page Special:Version shows.")

var errPrivate = sdk.Fail(sdk.ServiceRefused, "The wiki can be read only after signing in.")

func (w wiki) query(parameters url.Values) (r reply, err error) {
	// With maxlag, a wiki that is overloaded turns away work that nobody is waiting for.
	all := url.Values{"action": {"query"}, "format": {"json"}, "formatversion": {"2"}, "maxlag": {"5"}}
	maps.Copy(all, parameters)
	response, err := w.host.Fetch(sdk.HTTPRequest{URL: w.api + "?" + all.Encode()})
	switch {
	case err != nil:
		return r, err
	case response.Status == 404:
		return r, errNoAPI
	case response.Status == 401:
		return r, errPrivate
	case response.Err() != nil:
		return r, response.Err()
	case json.Unmarshal(response.Body, &r) != nil:
		return r, errNoAPI
	case r.Error == nil:
		return r, nil
	case r.Error.Code == "maxlag" || r.Error.Code == "ratelimited":
		return r, sdk.Fail(sdk.ServiceRateLimited, "The wiki is busy, and asked to be left until later.")
	case r.Error.Code == "readapidenied":
		return r, errPrivate
	}
	return r, sdk.Fail(sdk.ServiceRefused, "The wiki refused the request (%.60s).", r.Error.Code)
}

// apiGuesses returns where the API usually is, given the address of any page.
func apiGuesses(address string) []string {
	u, err := url.Parse(address)
	if err != nil {
		return nil
	}
	site, path := u.Scheme+"://"+u.Host, u.EscapedPath()
	if strings.HasSuffix(path, "/api.php") {
		return []string{site + path}
	}
	if script, _, found := strings.Cut(path, "/index.php"); found {
		return []string{site + script + "/api.php"}
	}
	// Articles may also be under /w/ or /title/, or at the root itself, so that is tried last.
	above, _, _ := strings.Cut(path+"/", "/wiki/")
	var guesses []string
	for _, base := range distinct([]string{site + strings.TrimRight(above, "/"), site}) {
		guesses = append(guesses, base+"/api.php", base+"/w/api.php", base+"/wiki/api.php")
	}
	return distinct(guesses)
}

// articles returns, by the title that it was asked for by, each article that exists. Redirects are followed.
func (w wiki) articles(titles []string, atOnce int, parameters url.Values) (map[string]*page, error) {
	found := map[string]*page{}
	for len(titles) > 0 {
		count := 1
		for count < min(len(titles), atOnce) && len(url.QueryEscape(strings.Join(titles[:count+1], "|"))) <= titlesInAddress {
			count++
		}
		if err := w.addArticles(found, titles[:count], parameters); err != nil {
			return nil, err
		}
		titles = titles[count:]
	}
	return found, nil
}

func (w wiki) addArticles(found map[string]*page, titles []string, parameters url.Values) error {
	pages, renamed := map[string]*page{}, map[string]string{}
	var carryOn map[string]json.RawMessage
	for range mostContinuations {
		// Only the last reply's continuation is sent, with the first request's own parameters.
		asked := url.Values{"titles": {strings.Join(titles, "|")}, "redirects": {"1"}}
		maps.Copy(asked, parameters)
		for name, raw := range carryOn {
			value := string(raw)
			_ = json.Unmarshal(raw, &value) // a number stays as it was written
			asked.Set(name, value)
		}
		r, err := w.query(asked)
		if err != nil {
			return err
		}
		for _, one := range append(r.Query.Normalized, r.Query.Redirects...) {
			renamed[one.From] = one.To
		}
		for _, p := range r.Query.Pages {
			if begun := pages[p.Title]; begun != nil {
				begun.Categories, begun.Revisions = append(begun.Categories, p.Categories...), append(begun.Revisions, p.Revisions...)
			} else if !p.Missing && !p.Invalid && p.Namespace == 0 {
				pages[p.Title] = &p
			}
		}
		if carryOn = r.Continue; len(carryOn) == 0 {
			break
		}
	}
	for _, title := range titles {
		name := title
		for range 3 { // tidied, redirected and perhaps redirected again; never round a loop
			if to, is := renamed[name]; is {
				name = to
			}
		}
		if p := pages[name]; p != nil {
			found[title] = p
		}
	}
	return nil
}
