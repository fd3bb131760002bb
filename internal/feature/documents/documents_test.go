package documents_test

import (
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/feature/documents"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

type body = apptest.Body

// desk is one person with a linked folder of invented documents.
type desk struct {
	*apptest.Client
	t      *testing.T
	a      *apptest.Alcove
	folder string
	source db.ID
}

func newDesk(t *testing.T, a *apptest.Alcove, c *apptest.Client) desk {
	folder := apptest.RealTempDir(t)
	return desk{c, t, a, folder, a.LinkDocuments(c, folder)}
}

func ownDesk(t *testing.T) desk {
	a := apptest.New(t)
	return newDesk(t, a, a.Client)
}

// add writes a text file, and has it read.
func (d desk) add(name, text string) documents.Document {
	d.t.Helper()
	apptest.Later()
	d.a.Write(filepath.Join(d.folder, filepath.FromSlash(name)+".txt"), []byte(text))
	d.a.ReadDocuments(d.source)
	all := d.FindDocuments("")
	at := slices.IndexFunc(all, func(doc documents.Document) bool { return doc.FileName == filepath.Base(name)+".txt" })
	if at < 0 {
		d.t.Fatalf("%s did not arrive", name)
	}
	return all[at]
}

func (d desk) now(doc documents.Document) documents.Document {
	return apptest.Get[documents.Document](d.Client, "view/documents/"+doc.ID.String())
}

func (d desk) titles(query string) string {
	var titles []string
	for _, doc := range d.FindDocuments(query) {
		titles = append(titles, doc.Title)
	}
	return strings.Join(titles, " ")
}

func (d desk) make(path string, what body) db.ID {
	d.t.Helper()
	return apptest.Ask[struct{ ID db.ID }](d.Client, http.StatusCreated, http.MethodPost, "view/"+path, what).ID
}

func (d desk) names(path string) string {
	var names []string
	for _, n := range apptest.Items[documents.DocumentName](d.Client, "view/"+path) {
		names = append(names, n.Name+n.Color)
	}
	return strings.Join(names, ", ")
}

func (d desk) suggestions(doc documents.Document) documents.DocumentSuggestions {
	return apptest.Get[documents.DocumentSuggestions](d.Client, "view/documents/"+doc.ID.String()+"/suggestions")
}

// details is those that are set, in one line.
func details(doc documents.Document) string {
	parts := []string{doc.FilingState, doc.Date, doc.Correspondent, doc.Type, doc.ArchiveNumber, doc.Notes}
	for _, label := range doc.Tags {
		parts = append(parts, "#"+label.Name+label.Color)
	}
	for _, value := range doc.Fields {
		parts = append(parts, value.Name+"="+value.Value+value.Currency)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " | ")
}

func TestDocumentsAreFoundSortedAndCounted(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	water, gas, lease := d.add("water", "The meter was read.\nQuarterly charge"), d.add("gas", "Quarterly boiler charge"), d.add("lease", "The tenant agrees")
	d.ChangeDocuments(body{"correspondent": "Zander", "document_date": "2023-05-01", "add_tags": []string{"Home, sweet", "Tax"}, "filing_state": "filed"}, water)
	d.ChangeDocuments(body{"correspondent": "Ärzte", "document_date": "2022-01-31", "add_tags": []string{"tax"}, "notes": "heron", "archive_number": "A77"}, gas)
	d.ChangeDocuments(body{"document_type": "Bill"}, water, gas)
	d.Act(http.MethodPatch, "view/items", apptest.ForDocuments(body{"title": "Zoo"}, lease))

	for query, want := range map[string]string{
		"": "Zoo gas water", "sort=title": "gas water Zoo", "sort=document_date": "water gas Zoo", "sort=correspondent": "gas water Zoo",
		"state=inbox": "Zoo gas", "state=filed": "water", "year=2022": "gas", "document_type=BILL": "gas water", "correspondent=%C3%A4rzte": "gas",
		"tag=TAX": "gas water", "tag=tax&tag=Home,+sweet": "water", "tag=none": "", "q=quarter&sort=document_date": "water gas", "q=quarterly&state=filed": "water",
		"q=heron": "gas", "q=a77": "gas", "q=zander": "water", "q=bill+sweet": "water", "q=zoo": "Zoo", "q=%22(*": "",
	} {
		apptest.Equal(t, query, d.titles(query), want)
		var paged []string
		for cursor := new(""); cursor != nil; {
			page := apptest.Get[httpx.Page[documents.Document]](d.Client, "view/documents?limit=1&cursor="+*cursor+"&"+query)
			if cursor = page.NextCursor; len(page.Items) > 0 {
				paged = append(paged, page.Items[0].Title)
			}
		}
		apptest.Equal(t, query+", one at a time", strings.Join(paged, " "), want)
	}
	snippet := d.FindDocuments("q=boiler")[0].Snippet
	apptest.Equal(t, "the hit is marked", slices.Contains(snippet.Spans, view.Span{Text: "boiler", Match: true}), true)

	facet := func(name string, count int) documents.DocumentFacet {
		return documents.DocumentFacet{DocumentLabel: documents.DocumentLabel{Name: name}, Count: count}
	}
	apptest.Equal(t, "facets", apptest.Get[documents.DocumentFacets](d.Client, "view/document-facets?q=charge"), documents.DocumentFacets{
		Count: 2, Correspondents: []documents.DocumentFacet{facet("Zander", 1), facet("Ärzte", 1)}, Types: []documents.DocumentFacet{facet("Bill", 2)},
		Tags: []documents.DocumentFacet{facet("Tax", 2), facet("Home, sweet", 1)}, Years: []documents.DocumentFacet{facet("2023", 1), facet("2022", 1)},
	})

	d.Act(http.MethodPut, "view/document-sort", body{"sort": "title"})
	d.Act(http.MethodPatch, "view/items", apptest.ForDocuments(body{"trashed": true}, gas))
	apptest.Equal(t, "in the remembered order, and the Trash", []string{d.titles(""), d.titles("state=trashed"), d.titles("q=boiler")}, []string{"water Zoo", "gas", ""})
	apptest.Equal(t, "waiting", apptest.Get[documents.DocumentOverview](d.Client, "view/document-overview").InboxCount, 1)
}

func TestNamesAreTheSameInAnyCaseAndSeenOnlyWhereUsed(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	kit := newDesk(t, d.a, d.a.Member("Kit"))
	one, two, kits := d.add("one", "first"), d.add("two", "second"), kit.add("kits", "third")
	d.ChangeDocuments(body{"correspondent": "Ärzte", "add_tags": []string{"ΣΟΦΟΣ", "Straße"}}, one)
	d.ChangeDocuments(body{"correspondent": " a\u0308rzte ", "add_tags": []string{"σοφος", "STRASSE"}}, two)
	d.make("document-types", body{"name": "Unused"})
	apptest.Equal(t, "one spelling", details(d.now(two)), "inbox | Ärzte | #Straße | #ΣΟΦΟΣ")
	apptest.Equal(t, "the maker's", []string{d.names("correspondents"), d.names("document-types")}, []string{"Ärzte", "Unused"})
	apptest.Equal(t, "a housemate's", kit.names("correspondents")+kit.names("document-types")+kit.names("tags"), "")
	kit.Refused(http.StatusNotFound, "", http.MethodDelete, "view/tags?name=strasse", nil)
	kit.Refused(http.StatusNotFound, "", http.MethodPatch, "view/documents", apptest.ForDocuments(body{"notes": "x"}, kits, one))

	kit.ChangeDocuments(body{"correspondent": "ärzte", "add_tags": []string{"strasse"}}, kits)
	saved := d.make("saved-views", body{"name": "Street", "rule": apptest.Rule("tags", "eq", "Straße")})
	d.Act(http.MethodPatch, "view/tags?name=strasse", body{"name": "Road", "color": "#336699"})
	d.Act(http.MethodPatch, "view/correspondents?name="+url.QueryEscape("ÄRZTE"), body{"name": "Doctors"})
	d.Refused(http.StatusConflict, "already", http.MethodPatch, "view/tags?name=road", body{"name": "σοφος"})
	apptest.Equal(t, "renamed", details(d.now(one)), "inbox | Doctors | #Road#336699 | #ΣΟΦΟΣ")
	apptest.Equal(t, "found by the new names only", []string{d.titles("q=doctors+road"), d.titles("q=arzte"), d.titles("saved_view=" + saved.String())}, []string{"two one", "", "two one"})
	apptest.Equal(t, "counted", *apptest.Items[documents.DocumentName](d.Client, "view/tags?counts=true")[0].Documents, 2)

	d.Act(http.MethodDelete, "view/tags?name=road", nil)
	d.Act(http.MethodDelete, "view/correspondents?name=doctors", nil)
	apptest.Equal(t, "deleted", []string{details(d.now(one)), d.titles("q=doctors"), d.titles("q=road"), d.names("tags")}, []string{"inbox | #ΣΟΦΟΣ", "", "", "ΣΟΦΟΣ"})
	apptest.Equal(t, "the housemate's stay", details(kit.now(kits)), "inbox | ärzte | #strasse")

	d.a.Exec(`INSERT INTO profile_view_policies (profile_id, open_shared_library, send_to_shared_library, share_galleries, photos_enabled, personal_videos_enabled, documents_enabled)
		VALUES (?, 1, 1, 1, 1, 1, 0)`, kit.Profile)
	for _, path := range []string{"documents", "documents/" + kits.ID.String(), "correspondents", "tags", "document-facets", "document-fields", "saved-views"} {
		kit.Refused(http.StatusNotFound, "", http.MethodGet, "view/"+path, nil)
	}
}

func TestATagIsTheSameOnPhotosButStaysWhileAGalleryTestsIt(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	d.a.KeepFiles(d.Profile, map[string][]byte{"one.jpg": apptest.Photo(synth.Photo{Keywords: []string{"Beach", "Private"}})})
	d.NewGallery(body{"name": "For guests", "rule": apptest.Rule("tags", "neq", "private")})
	d.Refused(http.StatusConflict, "For guests", http.MethodDelete, "view/tags?name=Private", nil)
	d.Refused(http.StatusConflict, "For guests", http.MethodPatch, "view/tags?name=Private", body{"name": "Mine"})
	d.Act(http.MethodPatch, "view/tags?name=beach", body{"name": "Coast"})
	apptest.Equal(t, "the tags, and the photo by its new one", []any{d.names("tags"), d.PhotoNames("q=coast")}, []any{"Coast, Private", []string{"one.jpg"}})
}

func TestCustomFieldsOfEveryKindAndSavedViews(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	full, _ := d.add("full", "kettle warranty"), d.add("bare", "toaster warranty")
	var values []body
	ids := map[string]string{}
	for _, c := range [][4]string{
		{"text", "Serial X9", "", ""}, {"number", "-2.5", "1e3", "is a number"}, {"date", "2026-02-28", "2026-02-30", "is a day"},
		{"money", "19.90", "1,50", "is a number"}, {"bool", "true", "yes", "true or false"}, {"choice", "kitchen", "Attic", "not one of the choices"},
	} {
		field := body{"name": c[0], "kind": c[0]}
		if c[0] == "choice" {
			field["choices"] = []string{"Kitchen", "Hall"}
		}
		id := d.make("document-fields", field)
		values, ids[c[0]] = append(values, body{"field_id": id, "value": c[1]}), id.String()
		if c[2] != "" {
			d.Refused(http.StatusUnprocessableEntity, c[3], http.MethodPatch, "view/documents", apptest.ForDocuments(body{"fields": []body{{"field_id": id, "value": c[2]}}}, full))
		}
	}
	d.ChangeDocuments(body{"fields": values, "document_date": "2024-04-04", "correspondent": "Shop", "document_type": "Receipt", "filing_state": "filed"}, full)
	apptest.Equal(t, "values", details(d.now(full)), "filed | 2024-04-04 | Shop | Receipt | bool=true | choice=Kitchen | date=2026-02-28 | money=19.90USD | number=-2.5 | text=Serial X9")
	apptest.Equal(t, "found by a value", d.titles("q=x9+kitchen"), "full")
	d.Refused(http.StatusConflict, "already", http.MethodPost, "view/document-fields", body{"name": "MONEY", "kind": "text"})
	d.Refused(http.StatusConflict, "still chosen", http.MethodPatch, "view/document-fields/"+ids["choice"], body{"choices": []string{"Hall"}})

	var last db.ID
	for _, c := range [][]string{
		{"full", "text_contains", "contains", "kettle"}, {"bare", "filing_state", "neq", "filed"}, {"full", "correspondent", "contains", "sho"},
		{"bare", "document_type", "unknown"}, {"full", "document_date", "between", "2024-04-04", "2024-04-05"}, {"", "document_date", "within", "last_7_days"},
		{"bare full", "file_type", "eq", "txt"}, {"bare full", "media_type", "eq", "document"}, {"full", "field:" + ids["money"], "gt", "9"}, {"full", "field:" + ids["number"], "lt", "0"},
		{"full", "field:" + ids["date"], "gte", "2026-02-28"}, {"bare", "field:" + ids["bool"], "neq", "true"}, {"full", "field:" + ids["choice"], "in", "Hall", "Kitchen"},
		{"full", "field:" + ids["text"], "contains", "serial"},
	} {
		last = d.make("saved-views", body{"name": "View", "rule": apptest.Rule(c[1], c[2], c[3:]...)})
		apptest.Equal(t, strings.Join(c[1:], " "), []string{d.titles("saved_view=" + last.String()), d.titles("q=warranty&saved_view=" + last.String())}, []string{c[0], c[0]})
	}
	d.Refused(http.StatusUnprocessableEntity, "cannot be tested", http.MethodPost, "view/saved-views", body{"name": "View", "rule": apptest.Rule("text_contains", "eq", "x")})
	d.Act(http.MethodDelete, "view/document-fields/"+ids["text"], nil)
	apptest.Equal(t, "found by a deleted value", d.titles("q=x9"), "")
	d.Refused(http.StatusUnprocessableEntity, "has been deleted", http.MethodGet, "view/documents?saved_view="+last.String(), nil)
}

const address = "Miss Ada Marsh, Heron Cottage, Saltings Lane, Port Ellis\n"

const bill = address + "Harbour Water Company, Quay Street\nCustomer account 88123456\nYour quarterly water and sewerage statement\n"

func TestSuggestionsComeFromTheSameLibraryAndSetNothing(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	kit := newDesk(t, d.a, d.a.Member("Kit"))
	under := body{"correspondent": "Harbour Water", "document_type": "Bill", "add_tags": []string{"Home"}, "archive_number": "41", "filing_state": "filed"}
	kit.ChangeDocuments(under, kit.add("a", bill+"spring"), kit.add("b", bill+"summer"))
	first, second := d.add("first", bill+"spring"), d.add("second", bill+"summer")
	next, other := d.add("next", bill+"Due 30 May 2024\nInvoice date 2 May 2024\nAmount due £61.20"), d.add("other", address+"Your school report: spelling improves, arithmetic wanders")
	none := documents.DocumentSuggestions{Date: "2024-05-02", Tags: []string{}, NextArchiveNumber: "1"}
	apptest.Equal(t, "with nothing of one's own filed, and no field", d.suggestions(next), none)

	d.ChangeDocuments(under, first)
	d.ChangeDocuments(body{"add_tags": []string{"Paid"}}, first)
	none.NextArchiveNumber = "42"
	apptest.Equal(t, "with one filed", d.suggestions(next), none)

	d.ChangeDocuments(under, second)
	amount := d.make("document-fields", body{"name": "amount", "kind": "money"})
	apptest.Equal(t, "with two", d.suggestions(next), documents.DocumentSuggestions{
		Date: "2024-05-02", Correspondent: "Harbour Water", Type: "Bill", Tags: []string{"Home"},
		Amount: &documents.NewDocumentValue{FieldID: amount, Value: "61.20", Currency: "GBP"}, NextArchiveNumber: "42",
	})
	apptest.Equal(t, "for one unlike them", d.suggestions(other), documents.DocumentSuggestions{DateFromFile: other.FileDate, Tags: []string{}, NextArchiveNumber: "42"})
	apptest.Equal(t, "what was set", []string{details(d.now(next)), details(d.now(other))}, []string{"inbox", "inbox"})
}

func TestOnlyAnAmbiguousDateFollowsTheHouseholdsLocale(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	neighbour := newDesk(t, d.a, d.a.SignIn(d.a.AddProfile("Wren", body{"new_household": "Next door"})))
	yearFirst, ambiguous, theirs := d.add("one", "2023-12-06"), d.add("two", "3/10/2016"), neighbour.add("three", "3/10/2016")
	dates := func() []string {
		return []string{d.suggestions(yearFirst).Date, d.suggestions(ambiguous).Date, neighbour.suggestions(theirs).Date}
	}
	apptest.Equal(t, "at first", dates(), []string{"2023-12-06", "2016-03-10", "2016-03-10"})
	d.Act(http.MethodPut, "view/locale", body{"locale": "de-DE"})
	apptest.Equal(t, "in Germany", dates(), []string{"2023-12-06", "2016-10-03", "2016-03-10"})
	d.Refused(http.StatusUnprocessableEntity, "en-GB", http.MethodPut, "view/locale", body{"locale": "nowhere at all"})
	d.a.Member("Kit").Refused(http.StatusForbidden, "administrator", http.MethodPut, "view/locale", body{"locale": "fr-FR"})
}

func TestTwoPeopleWhoUploadTheSameFileEachHaveTheirOwn(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	both := []desk{{Client: a.Client}, {Client: a.Member("Kit")}}
	for _, d := range both {
		apptest.Equal(t, "the upload's outcome", d.Upload("Documents/will.txt", []byte("the same last will")), "filed")
	}
	apptest.Must(t, a.Texts.Extract(t.Context()))
	owners, kits := both[0].FindDocuments("q=last")[0], both[1].FindDocuments("q=last")[0]
	both[0].ChangeDocuments(body{"notes": "private", "filing_state": "filed"}, owners)
	both[0].Act(http.MethodPatch, "view/items", apptest.ForDocuments(body{"trashed": true}, owners))
	apptest.Equal(t, "the other's", []string{both[1].titles(""), details(both[1].now(kits)), both[1].titles("q=private")}, []string{"will", "inbox", ""})
	both[0].Refused(http.StatusNotFound, "", http.MethodGet, "view/documents/"+kits.ID.String(), nil)
}

func TestAContributionArrivesFiledWithItsDetails(t *testing.T) {
	t.Parallel()
	d := ownDesk(t)
	kit, wren := newDesk(t, d.a, d.a.Member("Kit")), desk{Client: d.a.Member("Wren")}
	d.make("document-fields?space=shared", body{"name": "Amount", "kind": "text"})
	d.make("correspondents?space=shared", body{"name": "Unused"})
	policy := kit.add("policy", "roof insurance")
	kit.make("tags", body{"name": "Home", "color": "#336699"})
	kit.make("tags", body{"name": "Private"})
	kit.ChangeDocuments(body{
		"correspondent": "Insurer", "document_type": "Policy", "document_date": "2024-04-04", "add_tags": []string{"home"}, "notes": "renew", "archive_number": "7",
		"fields": []body{
			{"field_id": kit.make("document-fields", body{"name": "amount", "kind": "money"}), "value": "80", "currency": "eur"},
			{"field_id": kit.make("document-fields", body{"name": "Cover", "kind": "choice", "choices": []string{"Full", "Private"}}), "value": "Full"},
		},
	}, policy)
	d.Accept(kit.Contribute(view.ViewItem{ID: policy.ID}))
	apptest.Must(t, d.a.Family.Transfer(t.Context()))
	apptest.Must(t, d.a.Texts.Extract(t.Context()))

	shared := wren.FindDocuments("space=shared&q=roof+insurer")[0]
	apptest.Equal(t, "the copy", details(shared), "filed | 2024-04-04 | Insurer | Policy | 7 | renew | #Home#336699 | amount (money)=80EUR | Cover=Full")
	apptest.Equal(t, "the names that a member sees", []string{wren.names("correspondents?space=shared"), wren.names("tags?space=shared"), wren.names("document-fields?space=shared")},
		[]string{"Insurer", "Home#336699", "amount (money), Cover"})
	wren.Refused(http.StatusForbidden, "administrator", http.MethodPatch, "view/documents", apptest.ForDocuments(body{"notes": "mine"}, shared))
	wren.Refused(http.StatusForbidden, "administrator", http.MethodDelete, "view/correspondents?space=shared&name=insurer", nil)
	d.Act(http.MethodPatch, "view/items", apptest.ForDocuments(body{"hidden": true}, shared))
	apptest.Equal(t, "once it is hidden", wren.names("correspondents?space=shared")+wren.names("tags?space=shared")+wren.names("document-fields?space=shared"), "")
	apptest.Equal(t, "the administrator's", d.names("correspondents?space=shared"), "Insurer, Unused")
}
