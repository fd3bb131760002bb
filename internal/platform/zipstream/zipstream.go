// Package zipstream answers a request with a zip that is written as it is sent.
package zipstream

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// Archive takes files as they are, so it costs no more than reading them.
type Archive struct{ writer *zip.Writer }

// Send has a browser save what fill adds, as name.zip. A reply that has begun can report nothing,
// so a failure breaks the connection: part of a zip must not pass for the whole.
func Send(w http.ResponseWriter, name string, fill func(Archive) error) {
	httpx.Attachment(w.Header(), name+".zip", "application/zip")
	archive := Archive{zip.NewWriter(w)}
	if fill(archive) != nil || archive.writer.Close() != nil {
		panic(http.ErrAbortHandler)
	}
}

// Add writes one entry.
func (a Archive) Add(ctx context.Context, name string, modified time.Time, contents io.Reader) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entry, err := a.writer.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: modified})
	if err == nil {
		_, err = io.Copy(entry, contents)
	}
	return err
}

// AddFile writes the file that open gives, with its own date.
func (a Archive) AddFile(ctx context.Context, name string, open func() (*os.File, fs.FileInfo, error)) error {
	file, info, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	return a.Add(ctx, name, info.ModTime(), file)
}

// Names gives out names that stay apart on any disk. It counts how often each has been asked for.
type Names map[string]int

// Give returns a file's name, with a number if it has come before.
func (n Names) Give(name string) string {
	ending := path.Ext(name)
	return n.GiveParts(strings.TrimSuffix(name, ending), ending)
}

// GiveParts is Give for a name whose number belongs between stem and ending.
func (n Names) GiveParts(stem, ending string) string {
	key := func(name string) string { return strings.ToLower(norm.NFC.String(name)) }
	stem, ending = httpx.FileName(stem), httpx.FileName(ending)
	name, wanted := stem+ending, key(stem+ending)
	for n[key(name)] > 0 {
		n[wanted]++
		name = fmt.Sprintf("%s (%d)%s", stem, n[wanted], ending)
	}
	n[key(name)]++
	return name
}
