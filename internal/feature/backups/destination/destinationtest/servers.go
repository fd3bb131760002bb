// Package destinationtest runs real S3 and WebDAV servers on loopback, behind a line that a test can cut.
package destinationtest

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/feature/backups/destination"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// Secret is the password or secret key of every Server.
const Secret = "an-invented-secret"

const user = "alcove"

// Server is a destination that is ready for use.
type Server struct {
	destination.Address
	*Line
	// Dir is where it keeps what it is sent.
	Dir string
}

// Start serves a temporary folder with rclone until the test ends. It skips the test without an rclone that can.
func Start(t *testing.T, kind destination.Kind) Server {
	t.Helper()
	root := t.TempDir()
	s := Server{Address: destination.Address{Kind: kind, User: user}, Dir: filepath.Join(root, "household")}
	testenv.Must(t, os.Mkdir(s.Dir, 0o700))
	// Without its cache, it sees at once what a test does to the folder.
	args := []string{"serve", string(kind), root, "--addr=127.0.0.1:0", "--config=", "--cache-dir=" + t.TempDir(), "--dir-cache-time=0"}
	if kind == destination.S3 {
		s.Line = newLine(t, serve(t, rcloneWithS3(t), append(args, "--auth-key="+user+","+Secret)))
		s.URL, s.Bucket = "http://"+s.address(), "household"
	} else {
		s.Line = newLine(t, serve(t, testenv.Tool(t, "rclone"), append(args, "--user="+user, "--pass="+Secret)))
		s.URL = "http://" + s.address() + "/household"
	}
	return s
}

// rcloneWithS3 is the one that tools/install-missing put in bin, or else the system's if that is new enough.
func rcloneWithS3(t *testing.T) string {
	if installed, err := exec.LookPath(filepath.Join(testenv.Checkout(t), "bin", "rclone-s3")); err == nil {
		return installed
	}
	if help, _ := exec.Command("rclone", "serve", "s3", "--help").Output(); strings.Contains(string(help), "--auth-key") {
		return "rclone"
	}
	if os.Getenv("CI") != "" {
		t.Fatal("there is no S3 server, which CI must install: tools/install-missing rclone-s3")
	}
	t.Skip("skipped: there is no S3 server; `tools/install-missing rclone-s3` installs one")
	return ""
}

var listening = regexp.MustCompile(`http://(127\.0\.0\.1:[1-9]\d*)`)

// serve returns the address at which the program says that it listens.
func serve(t *testing.T, program string, args []string) string {
	command := exec.CommandContext(t.Context(), program, args...)
	log, err := command.StderrPipe()
	testenv.Must(t, err)
	testenv.Must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // it is killed as the test ends
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(log, &said)); lines.Scan(); {
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			go io.Copy(io.Discard, log) //nolint:errcheck // ends with the program
			return found[1]
		}
	}
	t.Fatalf("%s did not start: %s", program, &said)
	return ""
}

// Names lists the files in a folder.
func Names(t *testing.T, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	testenv.Must(t, err)
	names := []string{}
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}
