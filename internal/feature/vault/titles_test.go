package vault_test

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/feature/vault"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/providertest"
)

// video writes one of two seconds, with an NFO if that has anything in it.
func (h home) video(name, nfo string) {
	h.Write(h.folder+"/"+name+".mp4", apptest.Film(format.Facts{Description: name}))
	if nfo != "" {
		h.Write(h.folder+"/"+name+".nfo", []byte("<movie>"+nfo+"</movie>"))
	}
}

func (h home) at(title string) string {
	return "vault/titles/" + h.works("q=" + strings.ReplaceAll(title, " ", "+"))[0].ID.String()
}

func (h home) about(title string) vault.VaultTitle {
	return apptest.Get[vault.VaultTitle](h.in, h.at(title))
}

func (h home) names(of string) (names []string, ids map[string]string) {
	names, ids = []string{}, map[string]string{}
	for _, n := range apptest.Items[vault.VaultName](h.in, "vault/names?of="+of) {
		names, ids[n.Name] = append(names, n.Name), n.ID.String()
	}
	return names, ids
}

func sourced(title vault.VaultTitle) (fields []string) {
	for _, source := range title.Sources {
		fields = append(fields, string(source.Field))
	}
	return fields
}

func TestNamesComeFromFilesAndByHand(t *testing.T) {
	h := newHome(t, library.AdultContent)
	h.video("Kites", `<studio>Dune Films</studio><genre>Wind</genre><tag>Outdoors</tag><actor><name>Wren Halé</name></actor>`)
	h.video("Boats", `<actor><name>Kit Moss</name></actor><tag>outdoors</tag>`)
	h.Scan()
	_, performers := h.names("performers")
	_, studios := h.names("studios")
	tags, tagIDs := h.names("tags")
	for query, want := range map[string][]string{
		"performer=" + performers["Kit Moss"]: {"Boats"}, "studio=" + studios["Dune Films"]: {"Kites"}, "tag=" + tagIDs[tags[0]]: {"Boats", "Kites"},
		"q=hale+KITE": {"Kites"}, "q=hale+boats": {}, "q=%25": {"Boats", "Kites"}, "unmatched=true": {},
	} {
		apptest.Equal(t, query, h.titles(query), want)
	}

	at := h.at("Kites")
	h.in.Refused(422, "needs a name", "PATCH", at, body{"title": " "})
	h.in.Refused(422, "Write the date", "PATCH", at, body{"release_date": "2020-13"})
	h.in.Act("PATCH", at, body{"title": "High Kites", "release_date": "2020-05", "performers": []string{"Kit Moss", " ", "Ash Vale"}, "studios": []string{}})
	h.video("Kites", `<studio>Dune Films</studio><actor><name>Someone Else</name></actor>`)
	h.Scan()
	for of, want := range map[string][]string{"performers": {"Ash Vale", "Kit Moss"}, "studios": {}, "tags": tags[:1]} {
		names, _ := h.names(of)
		apptest.Equal(t, of+" after an edit and a scan", names, want)
	}
	apptest.Equal(t, "date and year", []any{h.about("High").ReleaseDate, *h.works("q=high")[0].Year}, []any{"2020-05", 2020})

	own := h.works("q=high")[0].ArtworkID
	h.in.Refused(422, "cannot be read", "PUT", at+"/cover", []byte("not a picture"))
	h.in.Act("PUT", at+"/cover", apptest.Picture(color.Gray{Y: 90}))
	cover := "/stream/artwork/" + h.works("q=high")[0].ArtworkID.String()
	apptest.Equal(t, "the cover", cover, "/stream/artwork/"+h.about("High").CoverID.String())
	apptest.Equal(t, "its caching", h.in.Do("GET", cover, nil).Header().Get("Cache-Control"), "no-store")
	h.in.Expect(200, "GET", cover, nil)
	h.Expect(404, "GET", cover, nil)
	h.in.Act("DELETE", at+"/cover", nil)
	apptest.Equal(t, "the cover afterwards", h.works("q=high")[0].ArtworkID, own)
}

const kites = `{"id":"k","title":"Kites at Noon","code":"KIT-042","details":"An invented afternoon.","release_date":"2019-06-02",
	"images":[{"url":"PICTURE"}],"studio":{"name":"Dune Films"},"tags":[{"name":"Wind"}],
	"performers":[{"performer":{"name":"Wren Hale","images":[{"url":"PICTURE"}]}}]}`

func TestNothingLeavesUntilEverySwitchIsOn(t *testing.T) {
	h, box := newHome(t, library.AdultContent), providertest.NewStashBox(t)
	h.video("Kites", "")
	h.Scan()
	server := "vault/servers/" + h.in.LookUpOn(box, h.library, false).String()
	h.LookUpVault()
	h.in.Refused(409, "Lookups are off", "POST", h.at("Kites")+"/match-search", body{})
	h.in.Refused(409, "Lookups are off", "POST", server+"/test", nil)

	h.Expect(200, "PATCH", "/api/v1/lookups", body{"enabled": true})
	choose := func(id any) {
		h.in.Act("PUT", "vault/libraries/"+h.library.String(), body{"name": "Videos", "server_id": id})
	}
	choose(nil)
	h.LookUpVault()
	h.in.Refused(409, "not looked up", "POST", h.at("Kites")+"/match-search", body{})
	apptest.Equal(t, "asked so far", box.Heard(), []string{})

	choose(strings.TrimPrefix(server, "vault/servers/"))
	h.LookUpVault()
	h.LookUpVault()
	apptest.Equal(t, "asked without the fingerprint permission", box.Heard(), []string{`{"limit":10,"term":"Kites"}`})
	apptest.Equal(t, "traces", h.Strings(`
		SELECT hash FROM vault_file_fingerprints UNION ALL SELECT provider_id FROM provider_health UNION ALL SELECT 'cached' FROM provider_response_cache
		UNION ALL SELECT sealed_key FROM vault_lookup_servers WHERE instr(sealed_key, ?)`, providertest.Key), []string{})

	h.in.Act("POST", server+"/test", nil)
	h.in.Refused(422, "Give the API key", "PUT", server, body{"name": "Box", "endpoint": box.Endpoint + "/other", "send_fingerprints": false})
	h.in.Act("PUT", server, body{"name": "Box", "endpoint": box.Endpoint, "key": "another", "send_fingerprints": false})
	h.in.Refused(502, "Box does not accept the key", "POST", server+"/test", nil)
	h.in.Act("DELETE", server, nil)
	apptest.Equal(t, "the library's server, once it has gone", apptest.Get[vault.VaultOverview](h.in, "vault").Libraries[0].ServerID, (*db.ID)(nil))
}

func lookingUp(t *testing.T, fingerprints bool) (home, *providertest.StashBox) {
	h, box := newHome(t, library.AdultContent), providertest.NewStashBox(t)
	h.in.LookUpOn(box, h.library, fingerprints)
	h.Expect(200, "PATCH", "/api/v1/lookups", body{"enabled": true})
	return h, box
}

func TestOnlyASureMatchIsTaken(t *testing.T) {
	h, box := lookingUp(t, false)
	for name, nfo := range map[string]string{"kit-042 copy": "", "Boats": "<plot>Ours.</plot><studio>Pier</studio>", "Bare": "", "Longer": "", "Twins": "<studio>Pier</studio>"} {
		h.video(name, nfo)
	}
	for _, scene := range []string{
		kites, `{"id":"b","title":"Boats","details":"Theirs.","release_date":"2001","studio":{"name":"Pier"},"images":[{"url":"https://elsewhere.invalid/1.jpg"}]}`,
		`{"id":"r","title":"Bare"}`, `{"id":"l","title":"Longer","duration":900}`,
		`{"id":"t1","title":"Twins","studio":{"name":"Pier"}}`, `{"id":"t2","title":"Twins","studio":{"name":"Pier"}}`,
	} {
		box.Teach(scene)
	}
	h.Scan()
	h.LookUpVault()
	apptest.Equal(t, "unmatched", h.titles("unmatched=true"), []string{"Bare", "Longer", "Twins"})
	noon, boats := h.about("Kites at Noon"), h.about("Boats")
	apptest.Equal(t, "how", []string{string(noon.Match.MatchedBy), string(boats.Match.MatchedBy)}, []string{"product_code", "title"})
	apptest.Equal(t, "taken", sourced(noon), []string{"cover", "description", "performers", "release_date", "studio", "tags", "title"})
	apptest.Equal(t, "taken beside a sidecar, and with a cover on another host", sourced(boats), []string{"release_date", "title"})
	h.in.Expect(200, "GET", "/stream/artwork/"+noon.Performers[0].ArtworkID.String(), nil)
	apptest.Equal(t, "activity", h.Strings(`SELECT kind || ' ' || count(*) FROM vault_activity GROUP BY kind`), []string{"added 5", "matched 2", "unmatched 3"})
	apptest.Equal(t, "entries listed", len(apptest.Items[vault.VaultActivity](h.in, "vault/activity")), 10)

	h.video("Boats", "<title>Our Boats</title>")
	h.Scan()
	apptest.Equal(t, "taken, once a sidecar names it", slices.Contains(sourced(h.about("Our Boats")), "title"), false)

	h.in.Act("DELETE", h.at("Kites at Noon")+"/match", nil)
	h.in.Act("POST", "vault/scan", nil)
	h.LookUpVault()
	apptest.Equal(t, "titles left unmatched by hand", len(h.titles("unmatched=true")), 4)
	apptest.Equal(t, "what is left of it", h.Strings(`SELECT name FROM vault_performers UNION ALL SELECT 'picture' FROM vault_artwork`), []string{})
}

func TestFingerprintsAreKeptBySize(t *testing.T) {
	h, box := lookingUp(t, true)
	h.Encode(h.folder+"/clip.mkv", "-f lavfi -i testsrc2=size=320x180:rate=10 -t 3 -c:v mjpeg -q:v 2")
	h.Scan()
	h.LookUpVault()
	prints := h.Strings(`SELECT algorithm || '","hash":"' || hash FROM vault_file_fingerprints`)
	asked := strings.Join(box.Heard(), "")
	apptest.Equal(t, "fingerprints", len(prints), 3)
	for _, one := range prints {
		apptest.Equal(t, "sent "+one, strings.Contains(asked, one), true)
	}
	again := func() {
		h.in.Act("POST", "vault/scan", nil)
		h.LookUpVault()
	}
	h.Exec(`UPDATE vault_file_fingerprints SET hash = 'abc123' WHERE algorithm = 'MD5'`)
	again()
	apptest.Equal(t, "the kept one is sent", strings.Contains(strings.Join(box.Heard(), ""), "abc123"), true)
	h.Exec(`UPDATE vault_file_fingerprints SET file_size_bytes = 1 WHERE algorithm = 'MD5'`)
	box.Teach(`{"id":"long","title":"Another Cut","duration":600,"fingerprints":[{"algorithm":"` + prints[2] + `"}]}`)
	box.Teach(`{"id":"same","title":"Test Card","duration":3,"fingerprints":[{"algorithm":"` + prints[2] + `"}]}`)
	again()
	apptest.Equal(t, "but not for another size", strings.Contains(strings.Join(box.Heard(), ""), "abc123"), false)
	apptest.Equal(t, "matched by", string(h.about("Test Card").Match.MatchedBy), "fingerprint")
}

func TestAServerAtFaultChangesNothing(t *testing.T) {
	h, box := lookingUp(t, false)
	h.video("KIT-042", "")
	h.Scan()
	box.Teach(kites)
	before := h.titles("unmatched=true")
	for fault, words := range map[string]string{`{}`: "makes no sense", `<html>`: "makes no sense", `{"errors":[{"message":"KIT-042"}]}`: "declined the request"} {
		box.Fail(fault)
		h.LookUpVault()
		h.in.Refused(502, words, "PUT", h.at("")+"/match", body{"record_id": "k", "fields": []string{"title"}})
	}
	apptest.Equal(t, "unmatched", h.titles("unmatched=true"), before)
	apptest.Equal(t, "the last activity", apptest.Items[vault.VaultActivity](h.in, "vault/activity")[0].Kind, "failed")
}

func TestIdentifyTakesTheTickedFields(t *testing.T) {
	h, box := lookingUp(t, false)
	h.video("Afternoon", `<title>Afternoon</title><plot>Ours.</plot><genre>Mine</genre>`)
	h.Scan()
	box.Teach(kites)
	at := h.at("Afternoon")
	found := apptest.Ask[vault.VaultCandidates](h.in, 200, "POST", at+"/match-search", body{"text": "kites"}).Items
	apptest.Equal(t, "found", []string{found[0].Title, found[0].Cover[:15]}, []string{"Kites at Noon", "data:image/jpeg"})
	h.in.Refused(422, "no longer has", "PUT", at+"/match", body{"record_id": "gone", "fields": []string{}})
	h.in.Act("PUT", at+"/match", body{"record_id": "k", "fields": []string{"title", "tags", "cover"}})
	tags, _ := h.names("tags")
	work := h.in.Detail(h.works("")[0].ID)
	apptest.Equal(t, "title, description and tags", []string{work.Title, *work.Description, strings.Join(tags, ",")}, []string{"Kites at Noon", "Ours.", "Wind"})
	apptest.Equal(t, "sources", sourced(h.about("")), []string{"cover", "tags", "title"})

	h.in.Act("PATCH", at, body{"title": "By Hand"})
	apptest.Equal(t, "sources after an edit", sourced(h.about("")), []string{"cover", "tags"})
	h.in.Act("DELETE", at+"/match", nil)
	tags, _ = h.names("tags")
	apptest.Equal(t, "after the match is removed", append(h.titles(""), tags...), []string{"By Hand", "Mine"})
}
