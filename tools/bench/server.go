//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

const startsWithin = 30 * time.Second

// server is a running `alcove serve` on loopback.
type server struct {
	process   *exec.Cmd
	root, key string
}

// serve returns once the folders are scanned and the server answers.
func serve(alcove, data string, folders ...string) (*server, error) {
	if _, err := measure(exec.Command(alcove, append([]string{"scan", "--data", data}, folders...)...)); err != nil {
		return nil, err
	}
	key, err := exec.Command(alcove, "admin", "key", "create", "--label", "bench", "--data", data).Output()
	if err != nil {
		return nil, fmt.Errorf("make a key: %w", err)
	}
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	s := &server{
		process: exec.Command(alcove, "serve", "--data", data, "--listen", address.String()),
		root:    "http://" + address.String() + "/", key: strings.TrimSpace(string(key)),
	}
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	for began := time.Now(); time.Since(began) < startsWithin; time.Sleep(20 * time.Millisecond) {
		if _, err = s.get("healthz"); err == nil {
			return s, nil
		}
	}
	s.stop()
	return nil, fmt.Errorf("alcove did not start: %w", err)
}

func (s *server) stop() {
	_ = s.process.Process.Signal(os.Interrupt) // it may have gone
	_ = s.process.Wait()
}

func (s *server) get(path string) ([]byte, error) { return s.ask(http.MethodGet, path, "") }

// send makes a change under /api/v1. into may be nil.
func (s *server) send(method, path, body string, into any) error {
	reply, err := s.ask(method, "api/v1/"+path, body)
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal(reply, into)
}

func (s *server) ask(method, path, sent string) ([]byte, error) {
	request, err := http.NewRequest(method, s.root+path, strings.NewReader(sent))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.key)
	request.Header.Set("Content-Type", "application/json")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err == nil && reply.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s: %s", method, path, reply.Status, body)
	}
	return body, err
}

func (s *server) getJSON(path string, into any) error {
	body, err := s.get("api/v1/" + path)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

func freeAddress() (*net.TCPAddr, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return free.Addr().(*net.TCPAddr), free.Close()
}
