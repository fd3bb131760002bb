package webdav

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"time"

	dav "golang.org/x/net/webdav"

	"github.com/alcove-library/alcove/internal/feature/intake"
)

const mediaType = "application/octet-stream"

// tree is the names that were sent, as the library wants a file system.
type tree struct {
	sent intake.Sent
	// listed spares the store two look-ups for each name of a folder. A tree serves one request.
	listed map[string]intake.SentName
}

func (t tree) find(ctx context.Context, name string) (intake.SentName, error) {
	if found, known := t.listed[path.Join("/", name)]; known {
		return found, nil
	}
	return t.sent.Find(ctx, "/"+name)
}

func (t tree) list(ctx context.Context, folder string) ([]intake.SentName, error) {
	names, err := t.sent.List(ctx, "/"+folder)
	for _, n := range names {
		t.listed[path.Join("/", folder, n.Name)] = n
	}
	return names, err
}

func (t tree) Mkdir(ctx context.Context, name string, _ fs.FileMode) error {
	err := t.sent.MakeFolder(ctx, "/"+name)
	if errors.Is(err, fs.ErrNotExist) { // the library does not unwrap it
		return fs.ErrNotExist
	}
	return err
}

func (t tree) RemoveAll(ctx context.Context, name string) error { return t.sent.Forget(ctx, "/"+name) }

func (t tree) Rename(ctx context.Context, from, to string) error {
	return t.sent.Rename(ctx, "/"+from, "/"+to)
}

func (t tree) Stat(ctx context.Context, name string) (fs.FileInfo, error) {
	found, err := t.find(ctx, name)
	return info{found}, err
}

func (t tree) OpenFile(ctx context.Context, name string, flags int, _ fs.FileMode) (dav.File, error) {
	if flags&os.O_CREATE != 0 { // a name is being locked ahead of its file, and is not listed until that comes
		return file{}, nil
	}
	found, err := t.find(ctx, name)
	return file{info{found}, func() ([]intake.SentName, error) { return t.list(ctx, name) }}, err
}

// file has no contents.
type file struct {
	info info
	list func() ([]intake.SentName, error)
}

func (file) Close() error                   { return nil }
func (file) Read([]byte) (int, error)       { return 0, fs.ErrPermission }
func (file) Write([]byte) (int, error)      { return 0, fs.ErrPermission }
func (file) Seek(int64, int) (int64, error) { return 0, fs.ErrPermission }
func (f file) Stat() (fs.FileInfo, error)   { return f.info, nil }

func (f file) Readdir(int) (all []fs.FileInfo, err error) {
	names, err := f.list()
	for _, name := range names {
		all = append(all, info{name})
	}
	return all, err
}

type info struct{ sent intake.SentName }

func (i info) Name() string       { return i.sent.Name }
func (i info) Size() int64        { return i.sent.Size }
func (i info) ModTime() time.Time { return i.sent.Modified }
func (i info) IsDir() bool        { return i.sent.Version.IsZero() }
func (info) Sys() any             { return nil }

func (i info) Mode() fs.FileMode {
	if i.IsDir() {
		return fs.ModeDir
	}
	return 0
}

func (info) ContentType(context.Context) (string, error) { return mediaType, nil }
func (i info) ETag(context.Context) (string, error)      { return etagOf(i.sent), nil }

func etagOf(name intake.SentName) string { return `"` + name.Version.String() + `"` }
