package main

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/home"
	"github.com/alcove-library/alcove/internal/feature/signin"
)

func TestAPortInUseGetsOneSentence(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Must(t, err)
	defer taken.Close()
	u := newUser(t)
	for _, command := range []string{"serve", "demo"} {
		u.fail(1, "the address "+taken.Addr().String()+" is in use", command, "--listen", taken.Addr().String())
	}
}

func TestBesideAServerOnlyAdminAndCheckWork(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("Books/Weir.epub", apptest.Novel("Ada Marsh", "The Weir"))
	s := u.start("serve", u.media)
	u.fail(1, "another Alcove is serving or scanning", "serve")
	u.fail(1, "another Alcove is serving or scanning", "scan")
	u.succeed("check")

	s.expect(http.StatusUnauthorized, "GET", "/api/v1/works", nil)
	created := u.runWith("", "admin", "key", "create", "--label", "my script")
	if created.stderr != "" || !regexp.MustCompile(`^alcove_[\w-]+\n$`).MatchString(created.stdout) {
		t.Fatalf("admin key create printed %+v", created)
	}
	s.key = strings.TrimSpace(created.stdout)
	session := get[signin.Session](s, "session")
	apptest.Equal(t, "before setup, the key acts as",
		[]any{get[signin.SetupState](s, "setup").Needed, session.Profile.Name, string(session.Role)}, []any{true, "Owner", "administrator"})
	apptest.Eventually(t, "the server scanned its folder", func() bool { return len(all[shelf.Work](s, "works?")) == 1 })

	listed := strings.Split(u.succeed("admin", "key", "list"), "\n")[1]
	apptest.Equal(t, "the list has the label, and not the key",
		[]bool{strings.HasSuffix(listed, "my script"), strings.Contains(listed, s.key)}, []bool{true, false})
	u.succeed("admin", "key", "revoke", strings.Fields(listed)[0])
	s.expect(http.StatusUnauthorized, "GET", "/api/v1/works", nil)
	u.fail(1, "No working key", "admin", "key", "revoke", strings.Fields(listed)[0])

	printed := regexp.MustCompile(`^\{"user":"owner","password":"([\w-]+)"\}\n$`).FindStringSubmatch(u.succeed("admin", "app-password", "create", "--label", "my phone"))
	letIn := func() bool {
		return strings.Contains(string(s.expect(http.StatusOK, "GET", "/rest/ping?u=owner&p="+printed[1], nil)), `status="ok"`)
	}
	apptest.Equal(t, "an app is let in before setup", letIn(), true)
	u.succeed("admin", "app-password", "revoke", strings.Fields(strings.Split(u.succeed("admin", "app-password", "list"), "\n")[1])[0])
	apptest.Equal(t, "and once its password is revoked", letIn(), false)
	u.succeed("admin", "app-password", "create", "--label", "my phone", "--profile", "OWNER")
	u.fail(1, "No profile is called Nobody", "admin", "app-password", "create", "--label", "my phone", "--profile", "Nobody")
}

func TestFirstRunAndTheWaysBackIn(t *testing.T) {
	t.Parallel()
	needsSignals(t)
	u := newUser(t)
	s := u.start("serve")
	_, printedCode, _ := strings.Cut(s.link, "/setup?code=")
	u.fail(1, "alcove admin setup-code", "admin", "reset-password")
	account := map[string]string{"code": printedCode, "name": "Ada", "email": "ada@example.com", "password": "salt marsh heron"}
	newCode := strings.TrimSpace(u.succeed("admin", "setup-code"))
	s.expect(http.StatusForbidden, "POST", "/api/v1/setup", account)
	account["code"] = newCode
	s.expect(http.StatusOK, "POST", "/api/v1/setup", account)
	u.fail(1, "already set up", "admin", "setup-code")
	apptest.Equal(t, "exit after Ctrl-C", s.stop(), 0)

	cookies := s.cookies
	s = u.start("serve")
	apptest.Equal(t, "once set up, it prints its address alone", s.link, s.address)
	s.cookies = cookies
	apptest.Equal(t, "after a restart", get[signin.Session](s, "session").Profile.Name, "Ada")

	u.fail(1, "A password needs", "admin", "reset-password")
	u.fail(1, "No account has the email", "admin", "reset-password", "--email", "kit@example.com")
	apptest.Equal(t, "reset", u.runWith("lamp under the weir\r\n", "admin", "reset-password"),
		outcome{0, "ada@example.com has the new password, and is signed out everywhere.\n", ""})
	s.expect(http.StatusUnauthorized, "GET", "/api/v1/session", nil)
	s.expect(http.StatusOK, "POST", "/api/v1/session", signin.Credentials{Email: "ada@example.com", Password: "lamp under the weir"})
}

func TestTheDemoServesAndItsLinkSignsIn(t *testing.T) {
	t.Parallel()
	needsSignals(t)
	u := newUser(t)
	signIn := func(s *server) {
		_, token, _ := strings.Cut(s.link, "/sign-in?token=")
		s.expect(http.StatusUnauthorized, "GET", "/api/v1/home", nil)
		s.expect(http.StatusOK, "POST", "/api/v1/session/link", signin.LinkRequest{Token: token})
	}
	kept := filepath.Join(u.home, "kept")
	s := u.start("demo", "--listen", "127.0.0.1:0", "--data", kept)
	if page := s.expect(http.StatusOK, "GET", strings.TrimPrefix(s.link, s.address), nil); !strings.Contains(string(page), "<script") {
		t.Errorf("the link opens %.200s", page)
	}
	signIn(s)
	first := get[home.Home](s, "home")
	apptest.Equal(t, "slides", len(first.Hero), 5)
	for _, workType := range []catalog.Type{catalog.Movie, catalog.Episode, catalog.Track, catalog.Audiobook, catalog.Book, catalog.Comic} {
		if len(all[shelf.Work](s, "works?type="+string(workType))) < 2 {
			t.Errorf("the demo has hardly any of type %s", workType)
		}
	}
	apptest.Equal(t, "problems", all[any](s, "scan/problems?"), nil)
	apptest.Equal(t, "exit after Ctrl-C", s.stop(), 0)
	if _, err := os.Stat(u.data); err == nil {
		t.Error("the demo used the data folder of the real library")
	}

	// Its Owner has no password, so a server on that folder must print a way in too.
	u.fail(1, "alcove serve", "admin", "reset-password", "--data", kept)
	signIn(u.start("serve", "--data", kept))

	u.newKey()
	u.fail(1, "holds a real library", "demo", "--listen", "127.0.0.1:0", "--data", u.data)
}

func TestTheDemoKeepsToThisComputer(t *testing.T) {
	for address, want := range map[string]string{
		":80": "127.0.0.1:80", "localhost:80": "localhost:80", "[::1]:80": "[::1]:80",
		"0.0.0.0:80": "", "[::]:80": "", "192.0.2.1:80": "", "alcove.example:80": "", "": "",
	} {
		demo := demoCommand{Listen: address}
		if demo.Validate() != nil {
			demo.Listen = ""
		} else if demo.Listen == "" {
			demo.Listen = "every address"
		}
		apptest.Equal(t, "where "+address+" is served", demo.Listen, want)
	}
}
