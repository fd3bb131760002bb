package view

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/photo"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

// revalidate lets a browser keep a reply, but only use it while it is still allowed to.
const revalidate = "private, no-cache"

func send(call *access.Call, mimeType, etag, caching string, contents io.ReadSeeker) {
	header := call.Response.Header()
	httpx.Inert(header)
	header.Set("Content-Type", mimeType)
	header.Set("ETag", `"`+etag+`"`)
	header.Set("Cache-Control", caching)
	http.ServeContent(call.Response, call.Request, "", time.Time{}, contents)
}

// Send answers with a picture of an item that viewer sees. A browser may keep it without asking again if version is the item's.
func (p *Pictures) Send(ctx context.Context, call *access.Call, viewer *access.Viewer, id db.ID, size Size, version string) error {
	item, err := Get(viewer.Read(ctx), id)
	if err != nil {
		return err
	}
	picture, err := p.Get(ctx, viewer, item, size)
	if err == nil {
		caching := iif(version == item.Version && item.State != Hidden, "private, max-age=604800, immutable", revalidate)
		send(call, "image/jpeg", item.Version+"-"+string(size), caching, bytes.NewReader(picture))
	}
	return err
}

// SendOriginal answers with an item's primary file, or its RAW one, as it is on disk.
func SendOriginal(ctx context.Context, call *access.Call, viewer *access.Viewer, id db.ID, role photo.Role, download bool) error {
	mimeType := "application/octet-stream"
	if _, err := viewer.Read(ctx).Query(`SELECT primary_mime_type FROM local_items WHERE id = ? AND ? = 'primary'`, id, role).Find(&mimeType); err != nil {
		return err
	}
	return sendFile(ctx, call, viewer, id, role, photo.Section{}, func(name string) string {
		call.Response.Header().Set("Content-Disposition",
			mime.FormatMediaType(iif(download, "attachment", "inline"), map[string]string{"filename": strings.ToValidUTF8(name, "_")}))
		return mimeType
	})
}

// SendMotion answers with the video of a Live or motion photo.
func SendMotion(ctx context.Context, call *access.Call, viewer *access.Viewer, id db.ID) error {
	var within photo.Section
	err := viewer.Read(ctx).Query(`SELECT motion_offset, motion_length FROM local_item_metadata WHERE item_id = ?`, id).Scan(&within.Offset, &within.Length)
	if err != nil {
		return err
	}
	// Browsers that would refuse QuickTime by name play it as MP4.
	return sendFile(ctx, call, viewer, id, iif(within.Length > 0, photo.Primary, photo.LiveVideo), within, func(string) string { return mediafile.MIMEType("mp4") })
}

func sendFile(ctx context.Context, call *access.Call, viewer *access.Viewer, id db.ID, role photo.Role, part photo.Section, describe func(name string) (mimeType string)) error {
	handle, err := viewer.ItemFile(ctx, id, string(role))
	if err != nil {
		return err
	}
	file, info, err := handle.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	var contents io.ReadSeeker = file
	if part.Length > 0 {
		contents = part.In(file)
	}
	send(call, withCharset(describe(handle.Name()), file), fmt.Sprintf("%x-%x-%x", info.Size(), info.ModTime().UnixNano(), part.Length), revalidate, contents)
	return nil
}

// withCharset says of plain text that it is UTF-8, if its start is. A browser would take it for an older encoding.
func withCharset(mimeType string, file io.ReaderAt) string {
	if mimeType != "text/plain" {
		return mimeType
	}
	head := make([]byte, 64<<10)
	n, _ := file.ReadAt(head, 0)         // a failure shows when it is sent
	if head = head[:n]; n == cap(head) { // its last character may be cut short
		head = bytes.TrimRightFunc(head, func(r rune) bool { return r == utf8.RuneError })
	}
	return mimeType + iif(utf8.Valid(head), "; charset=utf-8", "")
}
