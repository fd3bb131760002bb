// Package destination puts files in a folder, an S3 bucket or on a WebDAV server,
// and believes that one has arrived only when it has read it back.
package destination

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Kind is a way of keeping files.
type Kind string

// The kinds.
const (
	Folder Kind = "folder"
	S3     Kind = "s3"
	WebDAV Kind = "webdav"
)

// Partial ends the name of a file that is still arriving.
const Partial = ".partial"

const clearWithin = 15 * time.Second

// What reading a copy back can find.
var (
	ErrDamaged = problem.New(http.StatusBadGateway, "The copy that was read back is not what was sent.")
	ErrGone    = problem.New(http.StatusBadGateway, "The copy is no longer there.")
)

// Address says where a destination is. It holds no secret.
type Address struct {
	Kind   Kind   `json:"kind" enum:"folder,s3,webdav"`
	Path   string `json:"path,omitempty" maxLength:"4096" doc:"The folder on the server, or within the bucket."`
	URL    string `json:"url,omitempty" maxLength:"2000" doc:"The S3 endpoint, or the WebDAV folder."`
	Bucket string `json:"bucket,omitempty" maxLength:"255"`
	Region string `json:"region,omitempty" maxLength:"64" doc:"When absent, the S3 server is asked."`
	User   string `json:"user,omitempty" maxLength:"254" doc:"The S3 access key, or the WebDAV user name."`
}

// Tidied returns the address with only what its kind uses, or says what is wrong with it.
func (a Address) Tidied() (Address, error) {
	if a.Kind == Folder {
		if !filepath.IsAbs(a.Path) {
			return a, problem.Invalid("Give the folder's whole path, from the top.")
		}
		return Address{Kind: Folder, Path: filepath.Clean(a.Path)}, nil
	}
	a.URL, a.User = strings.TrimRight(strings.TrimSpace(a.URL), "/"), strings.TrimSpace(a.User)
	at, err := url.Parse(a.URL)
	switch {
	case err != nil || at.Hostname() == "" || (at.Scheme != "http" && at.Scheme != "https") || strings.ContainsAny(a.URL, "?#"):
		return a, problem.Invalid("The address should look like https://storage.example.com.")
	case at.User != nil:
		return a, problem.Invalid("Leave the user name and password out of the address. They have fields of their own.")
	case a.Kind == WebDAV:
		return Address{Kind: WebDAV, URL: a.URL, User: a.User}, nil
	case at.Path != "":
		return a, problem.Invalid("Give the S3 server's address alone. The bucket has a field of its own.")
	case s3utils.CheckValidBucketName(a.Bucket) != nil:
		return a, problem.Invalid("A bucket's name has 3 to 63 letters, digits, dots and hyphens.")
	case a.User == "":
		return a, problem.Invalid("Give the access key.")
	}
	if a.Path = strings.Trim(a.Path, "/ "); a.Path != "" && !fs.ValidPath(a.Path) {
		return a, problem.Invalid("The folder in the bucket should look like backups/alcove.")
	}
	return a, nil
}

// store is what each kind does. Its errors are written for a person.
type store interface {
	// prepare makes what put expects to find.
	prepare(ctx context.Context) error
	// put leaves nothing under name unless all of content arrived.
	put(ctx context.Context, name string, content *io.SectionReader) error
	// open returns ErrGone for a name that is not there.
	open(ctx context.Context, name string) (io.ReadCloser, error)
	// remove also takes what a put left unfinished. A name that is not there is no fault.
	remove(ctx context.Context, name string) error
}

// Place is a destination that can be used.
type Place struct{ store store }

// At returns the Place at a tidied address. It makes no connection.
func At(address Address, secret string, transport http.RoundTripper) (Place, error) {
	switch address.Kind {
	case Folder:
		return Place{folder{path: address.Path, marked: true}}, nil
	case WebDAV:
		return Place{newWebDAV(address, secret, transport)}, nil
	default:
		bucket, err := newBucket(address, secret, transport)
		return Place{bucket}, err
	}
}

// Own returns the Place of a folder that is Alcove's own, and so never away.
func Own(path string) Place { return Place{folder{path: path}} }

// File is what a copy must turn out to be.
type File struct {
	Name   string
	Size   int64
	SHA256 string
}

// Send puts content there and reads it back. If either fails, it tries to leave nothing behind.
func (p Place) Send(ctx context.Context, file File, content io.ReaderAt) error {
	err := p.store.put(ctx, file.Name, io.NewSectionReader(content, 0, file.Size))
	if err == nil {
		err = p.Fetch(ctx, file, io.Discard)
	}
	if err != nil && ctx.Err() == nil {
		clearing, cancel := context.WithTimeout(ctx, clearWithin)
		defer cancel()
		_ = p.store.remove(clearing, file.Name) // the first fault is the one to tell
	}
	return err
}

// Fetch reads a copy into to, and returns ErrDamaged if it is not the file.
func (p Place) Fetch(ctx context.Context, file File, to io.Writer) error {
	content, err := p.store.open(ctx, file.Name)
	if err != nil {
		return err
	}
	defer content.Close()
	digest := sha256.New()
	size, err := io.Copy(io.MultiWriter(to, digest), io.LimitReader(explained{ctx, content}, file.Size+1))
	if err == nil && (size != file.Size || hex.EncodeToString(digest.Sum(nil)) != file.SHA256) {
		return ErrDamaged
	}
	return err
}

// explained tells a fault in reading from one in writing what was read.
type explained struct {
	ctx  context.Context
	from io.Reader
}

func (e explained) Read(into []byte) (int, error) {
	if err := e.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := e.from.Read(into)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped one is a connection that ended early
		err = failed("The copy could not be read back: %s.", reason(err))
	}
	return n, err
}

// Remove deletes a copy, if it is there.
func (p Place) Remove(ctx context.Context, name string) error { return p.store.remove(ctx, name) }

// Test does with a small file all that is done with a backup: it writes, reads back and deletes.
func (p Place) Test(ctx context.Context) error {
	if err := p.store.prepare(ctx); err != nil {
		return err
	}
	content := []byte("Alcove was testing this destination. This file can be deleted.\n")
	sum := sha256.Sum256(content)
	file := File{"alcove-test-" + strings.ToLower(rand.Text()[:8]) + ".txt", int64(len(content)), hex.EncodeToString(sum[:])}
	if err := p.Send(ctx, file, bytes.NewReader(content)); err != nil {
		return err
	}
	if err := p.Remove(ctx, file.Name); err != nil {
		return failed("Files can be written there but not deleted, so old backups would pile up. %v", err)
	}
	return nil
}

func failed(sentence string, args ...any) error {
	return problem.New(http.StatusBadGateway, sentence, args...)
}

// reason is the system's own, or plainer words for it.
func reason(err error) string {
	timeout, canTimeOut := errors.AsType[interface {
		error
		Timeout() bool
	}](err)
	untrusted, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isUntrusted:
		return "this machine does not trust its certificate (" + strings.TrimPrefix(untrusted.Err.Error(), "x509: ") + ")"
	case canTimeOut && timeout.Timeout():
		return "the server stopped answering"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the connection was cut"
	}
	return strings.TrimSuffix(problem.Cause(err).Error(), ".")
}
