package identify

import "github.com/alcove-library/alcove/internal/core/access"

// AddRoutes adds the routes for lookups. Any that asks a provider is a POST or a PUT, but for a candidate's picture.
func (i *Identifier) AddRoutes(r *access.Router) {
	admin, op := access.Administrators.Operation, access.Curators.Operation
	access.Route(r, admin("GET /api/v1/lookups", "get-lookups", "Get the settings for lookups, and each provider's"), i.getLookups)
	access.Route(r, admin("PATCH /api/v1/lookups", "change-lookups", "Switch lookups on or off, or change their language"), i.changeLookups)
	access.Route(r, admin("PATCH /api/v1/providers/{provider}", "change-provider", "Change a provider's switch, key, address or place"), i.changeProvider)
	access.Route(r, admin("POST /api/v1/providers/{provider}/test", "test-provider", "Make one request to a provider"), i.testProvider)
	access.Action(r, admin("PUT /api/v1/providers/{provider}/libraries", "limit-provider", "Limit a provider to some libraries"), i.limitProvider)
	access.Route(r, admin("GET /api/v1/providers/{provider}/activity", "list-provider-activity", "List what a provider has done, newest first"), listProviderActivity)
	access.Route(r, admin("GET /api/v1/first-checks", "list-first-checks", "List how the first titles of each folder fared"), listFirstChecks)
	access.Action(r, admin("POST /api/v1/folders/{id}/keep-going", "keep-going", "Go on looking up a folder that its first check paused"), i.keepGoing)

	access.Route(r, op("GET /api/v1/lookups/attention", "get-attention", "Count the titles that wait for a person or a provider"), i.getAttention)
	access.Action(r, op("POST /api/v1/lookups/retry", "retry-lookups", "Look up every unmatched or failed title again"), i.retryAll)
	access.Route(r, op("GET /api/v1/reviews", "list-reviews", "List the titles that need review"), listReviews)
	access.Action(r, op("POST /api/v1/reviews/{id}/resolution", "resolve-review", "Pick one of a review's candidates, or none"), i.resolveReview)
	access.Route(r, op("GET /api/v1/unmatched", "list-unmatched", "List the unmatched titles and files"), listUnmatched)

	access.Route(r, op("GET /api/v1/works/{id}/match", "get-match", "Get where a title stands with the providers"), i.getMatch)
	access.Action(r, op("PUT /api/v1/works/{id}/match", "set-match", "Say which entry of a catalogue a title is"), i.setMatch)
	access.Action(r, op("DELETE /api/v1/works/{id}/match", "keep-as-is", "Keep a title as its files have it, and stop looking it up"), i.keepAsIs)
	access.Route(r, op("POST /api/v1/works/{id}/match-search", "search-matches", "Search the catalogues for a title"), i.searchMatches)
	access.Action(r, op("POST /api/v1/works/{id}/lookup", "look-up-again", "Look a title up again"), i.lookUpAgain)
	access.Route(r, op("POST /api/v1/works/{id}/artwork-search", "find-pictures", "Fetch more pictures of a matched title to choose from"), i.findPictures)
	access.Route(r, op("POST /api/v1/works/{id}/text-tracks", "find-text", "Find lyrics or subtitles").Creating(), i.findText)
	access.Stream(r, op("GET /stream/provider-pictures", "preview-picture", "Get a small copy of a candidate's picture"), "image/jpeg", i.preview)

	access.Route(r, op("POST /api/v1/universes/{id}/comparison", "compare-universe", "Count what has changed at Wikidata"), i.compareUniverse)
	access.Route(r, op("POST /api/v1/universes/{id}/refresh", "refresh-universe", "Fetch again what has changed at Wikidata"), i.refreshUniverse)
}
