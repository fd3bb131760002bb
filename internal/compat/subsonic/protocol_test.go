package subsonic_test

import (
	"crypto/md5"
	"encoding/hex"
	"encoding/xml"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/compat/subsonic"
)

func TestEveryWayOfSigningIn(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	p, second := connect(t, a, a.Profile), connect(t, a, a.Profile)
	token := func(password string) string { return fmt.Sprintf("%x", md5.Sum([]byte(password+"c19b2d"))) }
	user := "u=" + p.User
	for query, code := range map[string]string{
		user + "&p=" + p.Password:                                  "",
		"u=OWNER&p=" + p.Password:                                  "",
		user + "&p=enc:" + hex.EncodeToString([]byte(p.Password)):  "",
		user + "&s=c19b2d&t=" + token(p.Password):                  "",
		user + "&s=c19b2d&t=" + strings.ToUpper(token(p.Password)): "",
		user + "&s=c19b2d&t=" + token(second.Password):             "",
		"apiKey=" + p.Password:                                     "",
		user + "&p=wrong":                                          "40",
		user + "&p=enc:zz":                                         "40",
		"u=other&p=" + p.Password:                                  "40",
		user + "&s=other&t=" + token(p.Password):                   "40",
		user + "&p=" + a.Key:                                       "40",
		"apiKey=" + a.Key:                                          "44",
		user + "&apiKey=" + p.Password:                             "43",
		user + "&t=" + token(p.Password):                           "10",
		"p=" + p.Password:                                          "10",
		"":                                                         "10",
	} {
		for _, path := range []string{"/rest/ping", "/rest/ping.view"} {
			// A browser's session, which the caller also has, counts for nothing here.
			caller := a.Client
			posted := caller.Request(http.MethodPost, path, []byte(query+"&f=json"))
			posted.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			for _, r := range []*http.Request{posted, caller.Request(http.MethodGet, path+"?f=json&"+query, nil)} {
				apptest.Equal(t, r.Method+" "+query, parse(t, "ping", caller.Send(r)).at("error.code").String(), code)
			}
		}
	}
	extensions := parse(t, "getOpenSubsonicExtensions", a.Stranger().Do(http.MethodGet, "/rest/getOpenSubsonicExtensions.view?f=json", nil))
	apptest.Equal(t, "the extensions are told to anyone", strings.Contains(extensions.at("openSubsonicExtensions.name").String(), "formPost"), true)
	p.has(p.ask("tokenInfo"), "tokenInfo.username", "owner")
	p.has(p.ask("getUser?username=Owner"), "user.adminRole", false, "user.streamRole", true)
	p.has(p.ask("getLicense"), "license.valid", true)
}

func TestWhatCannotBeDoneGetsItsCode(t *testing.T) {
	t.Parallel()
	_, p := stocked(t)
	song := p.idOf("song", "Ebb")
	for call, code := range map[string]int{
		"getPodcasts": 0, "jukeboxControl?action=get": 0, "noSuchCall": 70, "getUsers": 50, "startScan": 50, "getUser?username=nobody": 50,
		"getPlaylists?username=nobody": 50, "getAlbum": 10, "getAlbum?id=nonsense": 70, "getAlbum?id=" + song: 70, "getArtist?id=" + song: 70,
		"getPlaylist?id=00000000-0000-0000-0000-000000000000": 70, "getAlbumList2": 10, "getAlbumList2?type=other": 0, "getAlbumList2?type=byYear": 10,
		"getAlbumList2?type=newest&size=NaN": 0, "getArtists?musicFolderId=2": 70, "getMusicDirectory?id=dir-": 70, "stream?id=1": 70,
		"getCoverArt?id=1": 70, "download?id=1": 70, "star": 10, "setRating?rating=6&id=" + song: 0, "createBookmark?id=" + song: 10,
		"savePlayQueueByIndex?currentIndex=1&id=" + song: 10, "stream?timeOffset=11&id=" + song: 0, "ping?a=%zz": 0,
	} {
		p.refused(code, "%s", call)
	}
}

// flatten lists every value of a reply with its path, which is the same for both formats.
func flatten(path string, value any) (lines []string) {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			lines = append(lines, flatten(strings.TrimSuffix(path+"/"+name, "/value"), inner)...)
		}
	case []any:
		for _, inner := range value {
			lines = append(lines, flatten(path, inner)...)
		}
	default:
		if text := fmt.Sprint(value); text != "" {
			lines = []string{path + "=" + text}
		}
	}
	return lines
}

type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []element  `xml:",any"`
}

func (e element) flatten(path string) []string {
	lines := flatten(path, e.Text)
	for _, attr := range e.Attrs {
		if attr.Name.Local != "xmlns" {
			lines = append(lines, flatten(path+"/"+attr.Name.Local, attr.Value)...)
		}
	}
	for _, child := range e.Children {
		lines = append(lines, child.flatten(path+"/"+child.XMLName.Local)...)
	}
	return lines
}

func TestXMLSaysWhatJSONSays(t *testing.T) {
	t.Parallel()
	_, p := stocked(t)
	song := p.idOf("song", "Flood & <Foam>")
	list := p.ask("createPlaylist?name=Mix&songId=%s", song).at("playlist.id").String()
	p.ask("star?id=%s", song)
	p.ask("createBookmark?id=%s&position=2000&comment=%%22a%%22", song)
	p.ask("savePlayQueue?id=%s&current=%[1]s&position=2000", song)
	p.ask("reportPlayback?mediaId=%s&mediaType=song&positionMs=2000&state=paused", song)
	answered := map[string]bool{}
	for _, method := range append(subsonic.Methods(), "getOpenSubsonicExtensions") {
		if !strings.HasPrefix(method, "get") && !strings.HasPrefix(method, "search") || method == "getCoverArt" || strings.Contains(method, "Random") || strings.Contains(method, "Similar") {
			continue
		}
		for _, id := range []string{song, list, p.idOf("album", "Tides"), p.idOf("artist", "The Gulls")} {
			call := method + "?type=newest&genre=Folk&title=Ebb&query=&id=" + id
			inJSON := p.try("%s", call)
			var inXML element
			apptest.Must(t, xml.Unmarshal(p.send("%s&f=xml", call).Body.Bytes(), &inXML))
			apptest.Equal(t, "the root", inXML.XMLName, xml.Name{Space: "http://subsonic.org/restapi", Local: "subsonic-response"})
			apptest.Equal(t, call, slices.Sorted(slices.Values(inXML.flatten(""))), slices.Sorted(slices.Values(flatten("", inJSON.value))))
			answered[method] = answered[method] || inJSON.at("status").String() == "ok"
		}
		apptest.Equal(t, method+" was answered", answered[method], true)
	}
	apptest.Equal(t, "JSONP", strings.HasPrefix(p.send("ping?f=jsonp&callback=app.take").Body.String(), `app.take({"subsonic-response":`), true)
	apptest.Equal(t, "a callback that is code", strings.HasPrefix(p.send("ping?f=jsonp&callback=alert(1)").Body.String(), `{`), true)
}

func TestAnAppInABrowserMayCallOnlyThisProtocol(t *testing.T) {
	t.Parallel()
	a := apptest.New(t)
	p := connect(t, a, a.Profile)
	p.Header.Set("Origin", "https://player.example.test")
	p.Header.Set("Sec-Fetch-Site", "cross-site")
	for _, method := range []string{http.MethodOptions, http.MethodGet, http.MethodPost} {
		reply := p.Do(method, "/rest/ping?apiKey="+p.Password, nil)
		apptest.Equal(t, method, []any{reply.Code / 100, reply.Header().Get("Access-Control-Allow-Origin")}, []any{2, "*"})
	}
	reply := p.Do(http.MethodPost, "/api/v1/scan", nil)
	apptest.Equal(t, "the API", []any{reply.Code, reply.Header().Get("Access-Control-Allow-Origin")}, []any{403, ""})
}
