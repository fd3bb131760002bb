// Package documents is filing and finding a space's documents: the Inbox, their details, the rules that fill those in, and search.
package documents

import (
	"cmp"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Documents has the feature's routes.
type Documents struct {
	Pictures *view.Pictures
	Texts    *view.Texts
}

// AddRoutes adds them.
func (d *Documents) AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Route(r, op("GET /api/v1/view/documents", "list-documents", "List or search documents"), list)
	access.Route(r, op("GET /api/v1/view/document-facets", "count-documents", "Count them by correspondent, type, tag and year"), facets)
	access.Route(r, op("GET /api/v1/view/document-overview", "get-document-overview", "See how many wait in the Inbox, your order and your household's locale"), overview)
	access.Action(r, op("PUT /api/v1/view/document-sort", "set-document-sort", "Say how you like documents ordered"), setSort)
	access.Action(r, access.HouseholdAdministrators.Operation("PUT /api/v1/view/locale", "set-household-locale", "Say how your household writes dates and money"), setLocale)
	access.Route(r, op("GET /api/v1/view/documents/{id}", "get-document", "Get one"), get)
	access.Action(r, op("PATCH /api/v1/view/documents", "change-documents", "Set the details of some, or file them"), change)
	access.Route(r, op("GET /api/v1/view/documents/{id}/suggestions", "suggest-document-details", "See what its details seem to be"), suggest)
	access.Route(r, op("GET /api/v1/view/documents/{id}/matches", "list-document-matches", "List the pages that a search finds"), matchingPages)
	access.Route(r, op("GET /api/v1/view/documents/{id}/pages/{number}", "get-document-page", "Get a page's text, and where a search's words are on it"), d.page)
	access.Stream(r, op("GET /stream/view/documents/{id}/pages/{number}", "stream-document-page", "Get an upright JPEG of a page"), "image/jpeg", d.pagePicture)
	access.Action(r, op("POST /api/v1/view/documents/{id}/readings", "read-document-again", "Have its text read again"), d.readAgain)
	access.Stream(r, op("GET /stream/view/document-export", "export-found-documents", "Get a zip of all that a filter finds, with a CSV of their details"), "application/zip", exportFound)
	access.Stream(r, op("POST /stream/view/document-export", "export-documents", "Get such a zip of some"), "application/zip", exportChosen)

	for _, kind := range []nameKind{tag, correspondent, documentType} {
		kind.addRoutes(r)
	}
	access.Route(r, op("GET /api/v1/view/document-fields", "list-document-fields", "List custom fields"), listFields)
	access.Route(r, op("POST /api/v1/view/document-fields", "create-document-field", "Make a custom field").Creating(), createField)
	access.Action(r, op("PATCH /api/v1/view/document-fields/{id}", "change-document-field", "Rename one, or change its choices"), changeField)
	access.Action(r, op("DELETE /api/v1/view/document-fields/{id}", "delete-document-field", "Delete one, with its values"), deleteField)

	access.Route(r, op("GET /api/v1/view/filing-rules", "list-filing-rules", "List your filing rules, in the order that they run"), listRules)
	access.Route(r, op("POST /api/v1/view/filing-rules", "create-filing-rule", "Make a filing rule").Creating(), createRule)
	access.Action(r, op("PUT /api/v1/view/filing-rules/{id}", "change-filing-rule", "Replace one"), changeRule)
	access.Action(r, op("DELETE /api/v1/view/filing-rules/{id}", "delete-filing-rule", "Delete one, leaving what it has set"), access.DeleteFrom("doc_rules"))
	access.Action(r, op("PUT /api/v1/view/filing-rule-order", "order-filing-rules", "Put yours in order"), orderRules)
	access.Route(r, op("POST /api/v1/view/filing-rule-previews", "preview-filing-rule", "See what a rule would do to the documents that are there"), previewRule)
	access.Route(r, op("POST /api/v1/view/filing-rules/{id}/runs", "run-filing-rule", "Apply one to the documents that are there"), runRule)

	access.Route(r, op("GET /api/v1/view/saved-views", "list-saved-views", "List your saved views of documents"), listViews)
	access.Route(r, op("POST /api/v1/view/saved-views", "create-saved-view", "Save a view").Creating(), createView)
	access.Action(r, op("PUT /api/v1/view/saved-views/{id}", "change-saved-view", "Replace its name and rule"), changeView)
	access.Action(r, op("DELETE /api/v1/view/saved-views/{id}", "delete-saved-view", "Delete one, leaving its documents"), access.DeleteFrom("doc_saved_views"))
	access.Route(r, op("GET /api/v1/view/saved-view-fields", "list-saved-view-fields", "List what its rule can test"), listViewFields)

	administer := access.Administrators.Operation
	access.Route(r, administer("GET /api/v1/text-recognition", "get-text-recognition", "See whether Tesseract is installed, and its languages"), d.recognition)
	access.Action(r, administer("PUT /api/v1/text-recognition", "set-text-recognition", "Choose the languages that scans are read in"), d.setLanguages)
}

// InSpace is the input of a route that is about one of the caller's spaces.
type InSpace struct {
	Space view.SpaceName `query:"space" enum:"mine,shared" default:"mine"`
}

// open returns the space, or problem.ErrNotFound if its documents are not for the Viewer.
func (in InSpace) open(read db.Reader, viewer *access.Viewer) (view.Space, error) {
	space, err := view.SpaceOf(read, viewer, in.Space)
	return space, cmp.Or(err, read.Query(`SELECT id FROM document_spaces WHERE id = ?`, space.ID).Scan(new(db.ID)))
}

// toChange is open for a change to what the space holds.
func (in InSpace) toChange(tx *db.Tx, viewer *access.Viewer) (view.Space, error) {
	space, err := in.open(tx, viewer)
	if err != nil {
		return space, err
	}
	return space, changing(tx, viewer, space)
}

// holding is toChange for the space of a row that the Viewer sees.
func holding(tx *db.Tx, viewer *access.Viewer, table string, id db.ID) (space view.Space, err error) {
	if err := tx.Query(`SELECT space_id FROM `+table+` WHERE id = ?`, id).Scan(&space.ID); err != nil {
		return space, err
	}
	space.Shared = space.ID != viewer.Profile.ID
	return space, changing(tx, viewer, space)
}

func changing(tx *db.Tx, viewer *access.Viewer, space view.Space) error {
	if !space.ChangeableBy(viewer) {
		return viewer.Meets(access.HouseholdAdministrators)
	}
	space.Ensure(tx)
	view.Announce(tx, space.ID)
	return nil
}
