//go:build unix

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	connections = 32
	loadLasts   = 4 * time.Second
	pageSize    = 100
)

// musicServer is any Subsonic server.
type musicServer struct {
	root, signIn string
	client       *http.Client
	albums       []struct{ Name, CoverArt string }
}

// openMusicServer takes an address with the user name and password in it, and lists the server's albums.
func openMusicServer(address string) (*musicServer, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return nil, errors.New("give the peer as http://USER:PASSWORD@HOST:PORT")
	}
	password, _ := parsed.User.Password()
	s := &musicServer{
		signIn: url.Values{"u": {parsed.User.Username()}, "p": {password}, "v": {"1.16.1"}, "c": {"bench"}, "f": {"json"}}.Encode(),
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections, DisableCompression: true}},
	}
	parsed.User = nil
	for s.root = strings.TrimSuffix(parsed.String(), "/") + "/rest/"; ; {
		var body bytes.Buffer
		var page struct {
			Reply struct {
				AlbumList2 struct {
					Album []struct{ Name, CoverArt string }
				}
			} `json:"subsonic-response"`
		}
		if err := s.ask(fmt.Sprint("getAlbumList2?type=alphabeticalByName&size=500&offset=", len(s.albums)), &body); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(body.Bytes(), &page); err != nil || len(page.Reply.AlbumList2.Album) == 0 {
			return s, err
		}
		s.albums = append(s.albums, page.Reply.AlbumList2.Album...)
	}
}

// ask fails on a refusal, which would be quick to serve.
func (s *musicServer) ask(call string, body *bytes.Buffer) error {
	reply, err := s.client.Get(s.root + call + "&" + s.signIn)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	body.Reset()
	if _, err := io.Copy(body, reply.Body); err != nil {
		return err
	}
	opening := body.Bytes()[:min(body.Len(), 300)]
	if reply.StatusCode != http.StatusOK || !strings.HasPrefix(reply.Header.Get("Content-Type"), "image/") && !bytes.Contains(opening, []byte(`"status":"ok"`)) {
		return fmt.Errorf("%s%s: %s: %s", s.root, call, reply.Status, opening)
	}
	return nil
}

// rate makes the calls in turn, over and over, and returns how many were answered a second.
func (s *musicServer) rate(calls []string) (float64, error) {
	var group errgroup.Group
	var made atomic.Int64
	began := time.Now()
	for range connections {
		group.Go(func() (err error) {
			var body bytes.Buffer
			for err == nil && time.Since(began) < loadLasts {
				err = s.ask(calls[made.Add(1)%int64(len(calls))], &body)
			}
			return err
		})
	}
	err := group.Wait()
	return float64(made.Load()) / time.Since(began).Seconds(), err
}

type load struct {
	name  string
	calls func(*musicServer) []string
}

func loadsFor(ours *musicServer) []load {
	var loads []load
	for _, list := range []string{"alphabeticalByName", "alphabeticalByArtist", "newest"} {
		for _, offset := range []int{0, len(ours.albums) - pageSize} {
			loads = append(loads, load{fmt.Sprintf("getAlbumList2 %s from %d", list, offset), func(*musicServer) []string {
				return []string{fmt.Sprintf("getAlbumList2?type=%s&size=%d&offset=%d", list, pageSize, offset)}
			}})
		}
	}
	var searches []string
	for i := range pageSize { // the last word of titles from all along the shelf
		words := strings.Fields(ours.albums[i*len(ours.albums)/pageSize].Name)
		searches = append(searches, "search3?query="+url.QueryEscape(words[len(words)-1]))
	}
	return append(loads,
		load{"getCoverArt of 300 px, cached", func(s *musicServer) (calls []string) {
			for _, album := range s.albums[:pageSize] {
				calls = append(calls, "getCoverArt?size=300&id="+url.QueryEscape(album.CoverArt))
			}
			return calls
		}},
		load{"search3 for a word", func(*musicServer) []string { return searches }})
}

// benchSubsonic loads Alcove and a peer in turn. The peer must have scanned the same folder.
func benchSubsonic(alcove, scratch, folder, peerAddress string, rounds int) error {
	if folder == "" || peerAddress == "" {
		return errors.New("this benchmark needs a Subsonic server to compare with, and the folder that it serves: see docs/performance.md")
	}
	peer, err := openMusicServer(peerAddress)
	if err != nil {
		return err
	}
	log.Print("Scanning, and waiting for the server's own background work…")
	data := filepath.Join(scratch, "subsonic")
	running, err := serve(alcove, data, folder)
	if err != nil {
		return err
	}
	defer running.stop()
	var signIn struct{ User, Password string }
	printed, err := exec.Command(alcove, "admin", "app-password", "create", "--label", "bench", "--data", data).Output()
	if err = cmp.Or(err, json.Unmarshal(printed, &signIn), running.waitUntilIdle()); err != nil {
		return err
	}
	ours, err := openMusicServer(strings.Replace(running.root, "//", "//"+signIn.User+":"+signIn.Password+"@", 1))
	if err != nil {
		return err
	}
	if len(ours.albums) < pageSize || len(peer.albums) < max(pageSize, len(ours.albums)*9/10) {
		return fmt.Errorf("the peer has %d albums and Alcove has %d; both must have scanned the same %d or more", len(peer.albums), len(ours.albums), pageSize)
	}
	fmt.Printf("%d albums (the peer has %d), %d connections, %d cores, medians of %d rounds, in requests a second\n\n",
		len(ours.albums), len(peer.albums), connections, runtime.NumCPU(), rounds)
	for _, l := range loadsFor(ours) {
		var rates [2][]float64
		for round := range rounds {
			for i, s := range []*musicServer{ours, peer} {
				calls := l.calls(s)
				for _, call := range calls[:len(calls)*max(1-round, 0)] { // once, to fill its caches
					err = cmp.Or(err, s.ask(call, new(bytes.Buffer)))
				}
				rate, failure := s.rate(calls)
				if rates[i], err = append(rates[i], rate), cmp.Or(err, failure); err != nil {
					return err
				}
			}
		}
		a, b := slices.Sorted(slices.Values(rates[0]))[rounds/2], slices.Sorted(slices.Values(rates[1]))[rounds/2]
		fmt.Printf("%-45s %6.0f   %5.1f times the peer, at %.0f\n", l.name, a, a/b, b)
	}
	return nil
}

// waitUntilIdle returns once the server has gone three seconds without using another of CPU.
func (s *server) waitUntilIdle() error {
	for last := ""; ; time.Sleep(3 * time.Second) {
		used, err := exec.Command("ps", "-o", "time=", "-p", fmt.Sprint(s.process.Process.Pid)).Output()
		if err != nil || string(used) == last {
			return err
		}
		last = string(used)
	}
}
