package offload

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
)

// relay serves an input on loopback until ctx ends, and returns its address.
//
// A program that fetched it from the server itself would not check the certificate, could not renew
// its signature, and might take a broken connection for the end of the file. Here that fails the job.
func (e *errand) relay(ctx context.Context, number int, fail func(error)) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	path := "/" + rand.Text()
	server := &http.Server{ReadHeaderTimeout: longestSilence, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.URL.Path), []byte(path)) == 0 {
			http.NotFound(w, r)
		} else if err := e.passOn(number, w, r); err != nil && r.Context().Err() == nil {
			fail(fmt.Errorf("fetch the input: %w", err))
		}
	})}
	go func() { _ = server.Serve(listener) }() // it ends by being closed
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return "http://" + listener.Addr().String() + path, nil
}

// passOn does not mind a reader that leaves, as one does to seek.
func (e *errand) passOn(number int, w http.ResponseWriter, r *http.Request) error {
	response, err := e.ask(r.Context(), number, r.Header.Get("Range"))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for _, name := range []string{"Accept-Ranges", "Content-Length", "Content-Range"} {
		w.Header()[name] = response.Header[name]
	}
	w.WriteHeader(response.StatusCode)
	for buffer := make([]byte, 64<<10); ; {
		n, err := response.Body.Read(buffer)
		if _, left := w.Write(buffer[:n]); left != nil || errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
