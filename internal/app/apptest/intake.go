package apptest

import (
	"bytes"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Uploads is where a browser's go.
const Uploads = "/api/v1/view/uploads"

// ConnectBackupApp is ConnectApp for an app that may also back photos up.
func (a *Alcove) ConnectBackupApp(profile db.ID) *App {
	a.t.Helper()
	made, err := a.CreateAppPassword(a.t.Context(), profile.String(), access.NewAppPassword{Label: "Test app", PhotoBackup: true})
	Must(a.t, err)
	app := a.AppWith(made)
	app.Profile = profile
	return app
}

// Raw makes a request with those bytes as its body, and headers given as names and values.
func (c *Client) Raw(method, path string, body []byte, headers ...string) *httptest.ResponseRecorder {
	r := c.Request(method, path, nil)
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return c.Send(r)
}

// BeginUpload announces a file by tus.
func (c *Client) BeginUpload(endpoint, name string, size int64) *httptest.ResponseRecorder {
	return c.Raw(http.MethodPost, endpoint, nil, "Tus-Resumable", "1.0.0", "Upload-Length", strconv.FormatInt(size, 10),
		"Upload-Metadata", "filename "+base64.StdEncoding.EncodeToString([]byte(name)))
}

// SendPiece adds to an upload.
func (c *Client) SendPiece(location string, offset int, piece []byte) *httptest.ResponseRecorder {
	return c.Raw(http.MethodPatch, location, piece, "Tus-Resumable", "1.0.0", "Upload-Offset", strconv.Itoa(offset), "Content-Type", "application/offset+octet-stream")
}

// Upload sends a file as a browser does, and returns what became of it.
func (c *Client) Upload(name string, contents []byte) string {
	c.t.Helper()
	return c.UploadTo(Uploads, name, contents)
}

// UploadTo is Upload to any endpoint.
func (c *Client) UploadTo(endpoint, name string, contents []byte) string {
	c.t.Helper()
	reply := c.BeginUpload(endpoint, name, int64(len(contents)))
	if reply.Code == http.StatusCreated {
		reply = c.SendPiece(reply.Header().Get("Location"), 0, contents)
	}
	if reply.Code != http.StatusNoContent {
		c.t.Fatalf("uploading %s: status %d: %s", name, reply.Code, reply.Body)
	}
	return reply.Header().Get("Alcove-State")
}

// Restart closes the data folder and opens it afresh, after which only the Owner's Client works.
func (a *Alcove) Restart() { a.reopen() }
