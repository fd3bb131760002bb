package destination_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alcove-library/alcove/internal/feature/backups/destination"
	"github.com/alcove-library/alcove/internal/feature/backups/destination/destinationtest"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func invent(name string, size int) (destination.File, *bytes.Reader) {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(len(name))}).Read(content)
	sum := sha256.Sum256(content)
	return destination.File{Name: name, Size: int64(size), SHA256: hex.EncodeToString(sum[:])}, bytes.NewReader(content)
}

// placeAt connects to the one address that the destination names, and fails the test for any other.
func placeAt(t *testing.T, address destination.Address, secret string, patience time.Duration, trusted ...*x509.Certificate) destination.Place {
	t.Helper()
	address, err := address.Tidied()
	testenv.Must(t, err)
	transport := destination.NewTransport(func(ctx context.Context, network, to string) (net.Conn, error) {
		if !strings.Contains(address.URL+"/", "://"+to+"/") {
			t.Errorf("a connection to %s was asked for", to)
			return nil, errors.ErrUnsupported
		}
		return new(net.Dialer).DialContext(ctx, network, to)
	}, patience)
	for _, certificate := range trusted {
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		transport.TLSClientConfig.RootCAs.AddCert(certificate)
	}
	place, err := destination.At(address, secret, transport)
	testenv.Must(t, err)
	return place
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if _, forAPerson := errors.AsType[*problem.Problem](err); !forAPerson || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a sentence with %q", err, words)
	}
}

// Each kind's cases share one server, and leave no file at its top.
func TestRealServer(t *testing.T) {
	for _, kind := range []destination.Kind{destination.S3, destination.WebDAV} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			server := destinationtest.Start(t, kind)
			t.Run("keeps files, and says why it will not", func(t *testing.T) { keepsFilesOrSaysWhy(t, server) })
			t.Run("over TLS", func(t *testing.T) { overTLS(t, server) })
			t.Run("a copy that is harmed halfway fails, and spares the older one", func(t *testing.T) { harmedHalfway(t, server) })
		})
	}
}

func overTLS(t *testing.T, server destinationtest.Server) {
	behind, err := url.Parse(server.URL)
	testenv.Must(t, err)
	front := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: behind.Host}))
	front.Config.ErrorLog = log.New(io.Discard, "", 0)
	front.StartTLS()
	defer front.Close()
	address := server.Address
	address.URL = front.URL + behind.Path
	refused(t, placeAt(t, address, destinationtest.Secret, time.Minute).Test(t.Context()), "does not trust its certificate")
	keepsFiles(t, placeAt(t, address, destinationtest.Secret, time.Minute, front.Certificate()), server.Dir, 100_000)
}

func TestRedirectIsNeverFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.NotFoundHandler())
	defer elsewhere.Close()
	server := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer server.Close()
	for kind, words := range map[destination.Kind]string{destination.S3: "refused", destination.WebDAV: "has moved"} {
		address := destination.Address{Kind: kind, URL: server.URL, Bucket: "household", User: "alcove"}
		refused(t, placeAt(t, address, destinationtest.Secret, time.Minute).Test(t.Context()), words)
	}
}

func keepsFiles(t *testing.T, place destination.Place, dir string, size int) {
	testenv.Must(t, place.Test(t.Context()))
	file, content := invent("alcove 1.zip", size)
	testenv.Must(t, place.Send(t.Context(), file, content))
	testenv.Equal(t, "the files", destinationtest.Names(t, dir), []string{file.Name})
	var back bytes.Buffer
	testenv.Must(t, place.Fetch(t.Context(), file, &back))
	sent, _ := io.ReadAll(content)
	testenv.Equal(t, "whether what came back is what was sent", bytes.Equal(back.Bytes(), sent), true)

	for _, damaged := range [][]byte{append([]byte{^sent[0]}, sent[1:]...), sent[:size/2], append(sent, 0)} {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, file.Name), damaged, 0o600))
		testenv.Equal(t, "reading a damaged copy", place.Fetch(t.Context(), file, io.Discard), destination.ErrDamaged)
	}
	testenv.Must(t, place.Remove(t.Context(), file.Name))
	testenv.Must(t, place.Remove(t.Context(), file.Name))
	testenv.Equal(t, "reading a removed copy", place.Fetch(t.Context(), file, io.Discard), destination.ErrGone)
}

func keepsFilesOrSaysWhy(t *testing.T, server destinationtest.Server) {
	place := placeAt(t, server.Address, destinationtest.Secret, time.Minute)
	keepsFiles(t, place, server.Dir, 100_000)
	if server.Kind == destination.S3 {
		large, content := invent("in parts.zip", 17<<20)
		testenv.Must(t, errors.Join(place.Send(t.Context(), large, content), place.Remove(t.Context(), large.Name)))
	}
	refused(t, placeAt(t, server.Address, "wrong", time.Minute).Test(t.Context()), "did not accept")

	inner, absent := server.Address, server.Address
	if server.Kind == destination.S3 {
		inner.Path, absent.Bucket = "/für alcove/", "absent"
	} else {
		inner.URL, absent.URL = inner.URL+"/für alcove/", absent.URL+"/absent/too"
	}
	keepsFiles(t, placeAt(t, inner, destinationtest.Secret, time.Minute), filepath.Join(server.Dir, "für alcove"), 1000)
	refused(t, placeAt(t, absent, destinationtest.Secret, time.Minute).Test(t.Context()), "has no ")
}

func harmedHalfway(t *testing.T, server destinationtest.Server) {
	const size = 200_000
	place := placeAt(t, server.Address, destinationtest.Secret, time.Minute)
	older, content := invent("older.zip", size)
	for range 2 { // as when two destinations turn out to be one place
		testenv.Must(t, place.Send(t.Context(), older, content))
	}
	for name, c := range map[string]struct {
		fault destinationtest.Fault
		words string
	}{
		"cut going up":        {destinationtest.Fault{Does: destinationtest.Cut}, "connection"},
		"dead going up":       {destinationtest.Fault{Does: destinationtest.Die}, "connection"},
		"garbled going up":    {destinationtest.Fault{Does: destinationtest.Garble}, ""},
		"stalled going up":    {destinationtest.Fault{Does: destinationtest.Stall}, "stopped answering"},
		"cut coming back":     {destinationtest.Fault{Does: destinationtest.Cut, Down: true}, "could not be read back"},
		"garbled coming back": {destinationtest.Fault{Does: destinationtest.Garble, Down: true}, "not what was sent"},
	} {
		t.Run(name, func(t *testing.T) {
			newer, content := invent(name+".zip", size)
			sender := place
			if c.fault.Does == destinationtest.Stall {
				direct := server.Address
				direct.Region = "us-east-1" // so that the upload is the first request to be waited for
				sender = placeAt(t, direct, destinationtest.Secret, 500*time.Millisecond)
			}
			c.fault.After = size / 2
			server.Break(c.fault)
			refused(t, sender.Send(t.Context(), newer, content), c.words)
			testenv.Eventually(t, "the fault struck", server.Struck)
			server.Mend()
			testenv.Must(t, place.Fetch(t.Context(), older, io.Discard))
			testenv.Eventually(t, "nothing is left of it", func() bool {
				return place.Remove(t.Context(), newer.Name) == nil && slices.Equal(destinationtest.Names(t, server.Dir), []string{older.Name})
			})
		})
	}
}

func TestFolderKeepsFilesOnlyWhileItsDriveIsThere(t *testing.T) {
	mount := filepath.Join(t.TempDir(), "share")
	place := placeAt(t, destination.Address{Kind: destination.Folder, Path: mount}, "", 0)
	refused(t, place.Test(t.Context()), "There is no folder")
	testenv.Must(t, os.Mkdir(mount, 0o700))
	keepsFiles(t, place, mount, 1000)

	testenv.Must(t, errors.Join(os.Rename(mount, mount+" unplugged"), os.Mkdir(mount, 0o700)))
	file, content := invent("alcove.zip", 1000)
	refused(t, place.Send(t.Context(), file, content), "seems to be away")
	refused(t, place.Remove(t.Context(), file.Name), "seems to be away")
	testenv.Equal(t, "the files in the mount point", destinationtest.Names(t, mount), []string{})
}

func TestAddressThatCannotWorkIsRefused(t *testing.T) {
	const site = "https://storage.example.com"
	for words, address := range map[string]destination.Address{
		"whole path":       {Kind: destination.Folder, Path: "backups"},
		"should look like": {Kind: destination.WebDAV, URL: "storage.example.com"},
		"out of the":       {Kind: destination.WebDAV, URL: "https://ada:secret@storage.example.com"},
		"address alone":    {Kind: destination.S3, URL: site + "/bucket", Bucket: "bucket", User: "key"},
		"bucket's name":    {Kind: destination.S3, URL: site, Bucket: "a/b", User: "key"},
		"access key":       {Kind: destination.S3, URL: site, Bucket: "bucket"},
		"in the bucket":    {Kind: destination.S3, URL: site, Bucket: "bucket", User: "key", Path: "../other"},
	} {
		_, err := address.Tidied()
		refused(t, err, words)
	}
}
