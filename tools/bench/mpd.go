//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// mpdScan times mpd from its start, with no database, until it has written one.
func mpdScan(scratch, folder string) (timing, error) {
	dir, err := os.MkdirTemp(scratch, "mpd-")
	if err != nil {
		return timing{}, err
	}
	defer os.RemoveAll(dir)
	address, err := freeAddress()
	if err != nil {
		return timing{}, err
	}
	config := fmt.Sprintf(`music_directory %q
db_file %q
bind_to_address "127.0.0.1"
port "%d"
zeroconf_enabled "no"
audio_output {
	type "null"
	name "none"
}
`, folder, filepath.Join(dir, "db"), address.Port)
	if err := os.WriteFile(filepath.Join(dir, "conf"), []byte(config), 0o600); err != nil {
		return timing{}, err
	}

	began := time.Now()
	mpd := exec.Command("mpd", "--no-daemon", filepath.Join(dir, "conf"))
	if err := mpd.Start(); err != nil {
		return timing{}, fmt.Errorf("mpd is the peer, and must be installed: %w", err)
	}
	defer mpd.Wait()         //nolint:errcheck // it is killed
	defer mpd.Process.Kill() //nolint:errcheck // it may have gone
	connection, err := net.Dial("tcp", address.String())
	for ; err != nil && time.Since(began) < startsWithin; connection, err = net.Dial("tcp", address.String()) {
		time.Sleep(5 * time.Millisecond)
	}
	if err != nil {
		return timing{}, fmt.Errorf("mpd did not start: %w", err)
	}
	defer connection.Close()

	replies := bufio.NewScanner(connection)
	replies.Scan() // its greeting
	ask := func(command string) map[string]string {
		fields := map[string]string{}
		fmt.Fprintln(connection, command)
		for replies.Scan() && replies.Text() != "OK" {
			key, value, _ := strings.Cut(replies.Text(), ": ")
			fields[key] = value
		}
		return fields
	}
	for ask("status")["updating_db"] != "" {
		time.Sleep(20 * time.Millisecond)
	}
	measured := timing{wall: time.Since(began)}
	if measured.files, _ = strconv.Atoi(ask("stats")["songs"]); measured.files == 0 {
		return measured, errors.New("mpd found no songs")
	}
	return measured, nil
}
