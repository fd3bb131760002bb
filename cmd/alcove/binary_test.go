package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// binary is the program as a user would build it.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "alcove-binary-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if binary = filepath.Join(dir, "alcove"); runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, output))
	}
	m.Run()
}

// user runs the program with a home and a data folder of their own.
type user struct {
	t                 *testing.T
	home, data, media string
	env               []string
}

func newUser(t *testing.T) *user {
	home := apptest.RealTempDir(t)
	u := &user{t: t, home: home, data: filepath.Join(home, "data"), media: filepath.Join(home, "Media")}
	apptest.Must(t, os.Mkdir(u.media, 0o755))
	return u
}

func (u *user) write(path string, contents []byte) string {
	path = filepath.Join(u.media, filepath.FromSlash(path))
	apptest.Must(u.t, os.MkdirAll(filepath.Dir(path), 0o755))
	apptest.Must(u.t, os.WriteFile(path, contents, 0o644))
	return path
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir = u.home
	for _, name := range []string{"HOME", "USERPROFILE", "LocalAppData", "XDG_DATA_HOME", "XDG_CACHE_HOME", "TMPDIR", "TMP"} {
		cmd.Env = append(cmd.Env, name+"="+u.home)
	}
	cmd.Env = append(cmd.Env, "SystemRoot="+os.Getenv("SystemRoot"), "ALCOVE_DATA="+u.data, "ALCOVE_LISTEN=127.0.0.1:0")
	cmd.Env = append(cmd.Env, u.env...)
	return cmd
}

type outcome struct {
	exit           int
	stdout, stderr string
}

func (u *user) runWith(stdin string, args ...string) outcome {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		apptest.Must(u.t, err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// succeed returns what a command that must succeed prints.
func (u *user) succeed(args ...string) string {
	u.t.Helper()
	result := u.runWith("", args...)
	if result.exit != 0 {
		u.t.Fatalf("alcove %q: %+v", args, result)
	}
	return result.stdout
}

// fail runs a command that must exit with a code, and say why in one line and nothing else.
func (u *user) fail(exit int, reason string, args ...string) {
	u.t.Helper()
	result := u.runWith("", args...)
	if result.exit != exit || result.stdout != "" || strings.Count(result.stderr, "\n") != 1 ||
		!strings.HasPrefix(result.stderr, "alcove: ") || !strings.Contains(result.stderr, reason) {
		u.t.Errorf("alcove %q: got %+v, want exit %d and one line with %q", args, result, exit, reason)
	}
}

func (u *user) scan(folders ...string) (counts scan.Counts) {
	u.t.Helper()
	apptest.Must(u.t, json.Unmarshal([]byte(u.succeed(append([]string{"scan", "--json"}, folders...)...)), &counts))
	return counts
}

func (u *user) newKey() string {
	u.t.Helper()
	return strings.TrimSuffix(u.succeed("admin", "key", "create", "--label", "tests"), "\n")
}

// server is a running serve or demo, and a client of it.
type server struct {
	t *testing.T
	// address and link are from the first address that it printed.
	address, link string
	key           string
	cookies       []*http.Cookie
	// stop ends it as Ctrl-C does, and returns its exit code.
	stop func() int
	// kill ends it as kill -9 does.
	kill func()
}

var printedLink = regexp.MustCompile(`(https?://[^/\s]+)\S*`)

func (u *user) start(args ...string) *server {
	u.t.Helper()
	cmd := u.command(args...)
	cmd.Stderr = u.t.Output()
	stdout, err := cmd.StdoutPipe()
	apptest.Must(u.t, err)
	apptest.Must(u.t, cmd.Start())
	s := &server{t: u.t, stop: sync.OnceValue(func() int { return interrupt(cmd) })}
	s.kill = func() {
		apptest.Must(u.t, cmd.Process.Kill())
		s.stop()
	}
	u.t.Cleanup(func() { s.stop() })
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if match := printedLink.FindStringSubmatch(lines.Text()); match != nil {
			s.link, s.address = match[0], match[1]
			return s
		}
	}
	u.t.Fatalf("alcove %q printed no address", args)
	return nil
}

func interrupt(cmd *exec.Cmd) int {
	if cmd.Process.Signal(os.Interrupt) != nil {
		_ = cmd.Process.Kill() // Windows has no such signal
	}
	// The limit only keeps a failing test from hanging.
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode()
}

func needsSignals(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("skipped: Windows cannot send a process Ctrl-C")
	}
}

func (s *server) call(method, path string, body any) (int, []byte) {
	s.t.Helper()
	var encoded bytes.Buffer
	if body != nil {
		apptest.Must(s.t, json.NewEncoder(&encoded).Encode(body))
	}
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.address+path, &encoded)
	apptest.Must(s.t, err)
	request.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	for _, cookie := range s.cookies {
		request.AddCookie(cookie)
	}
	reply, err := http.DefaultClient.Do(request)
	apptest.Must(s.t, err)
	defer reply.Body.Close()
	if cookies := reply.Cookies(); len(cookies) > 0 {
		s.cookies = cookies
	}
	contents, err := io.ReadAll(reply.Body)
	apptest.Must(s.t, err)
	return reply.StatusCode, contents
}

func (s *server) expect(status int, method, path string, body any) []byte {
	s.t.Helper()
	got, contents := s.call(method, path, body)
	if got != status {
		s.t.Fatalf("%s %s: status %d, want %d: %.300s", method, path, got, status, contents)
	}
	return contents
}

func get[T any](s *server, path string) (reply T) {
	s.t.Helper()
	apptest.Must(s.t, json.Unmarshal(s.expect(http.StatusOK, http.MethodGet, "/api/v1/"+path, nil), &reply))
	return reply
}

// all returns every page of a list, whose path has a query.
func all[T any](s *server, path string) (items []T) {
	s.t.Helper()
	for cursor := new(""); cursor != nil; {
		page := get[httpx.Page[T]](s, path+"&limit=500&cursor="+*cursor)
		items, cursor = append(items, page.Items...), page.NextCursor
	}
	return items
}
