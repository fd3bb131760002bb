// Package stream serves bytes: media files, their pages, subtitles and artwork.
// Each is opened through a handle from the caller's Viewer.
package stream

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/charset"
	"github.com/alcove-library/alcove/internal/format/mediafile"
	"github.com/alcove-library/alcove/internal/format/subtitle"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// revalidate lets a browser keep a reply, but only use it while it is still allowed to.
const revalidate = "private, no-cache"

// Streams sends bytes. Each of its methods returns an error only before it has written.
type Streams struct {
	reader   *mediafile.Reader
	pictures *artwork.Copies
	sending  Sending
}

// Sending is told of each book or comic that is about to be sent as it is.
type Sending func(ctx context.Context, viewer *access.Viewer, asset db.ID, file io.ReaderAt, info fs.FileInfo)

// New returns Streams.
func New(reader *mediafile.Reader, pictures *artwork.Copies, sending Sending) *Streams {
	return &Streams{reader, pictures, sending}
}

// AddRoutes adds the routes that serve bytes.
func (s *Streams) AddRoutes(r *access.Router) {
	op := access.SignedIn.Operation
	access.Stream(r, op("GET /stream/files/{id}", "stream-file", "Get a media file, or a range of it"), "application/octet-stream", s.File)
	access.Stream(r, op("GET /stream/files/{id}/pages/{number}", "stream-page", "Get a page of a comic or a PDF"), "image/*", s.Page)
	access.Stream(r, op("GET /stream/works/{id}/download", "download-work", "Get all the files of a title as a zip"), "application/zip", s.Zip)
	access.Stream(r, op("GET /stream/text-tracks/{id}", "stream-text-track", "Get subtitles or lyrics as WebVTT, or untimed lyrics as plain text"), "text/vtt", s.textTrack)
	access.Stream(r, op("GET /stream/artwork/{id}", "stream-artwork", "Get a picture"), "image/jpeg", s.Artwork)
	access.Route(r, op("GET /api/v1/artwork/{id}", "get-artwork", "Get a picture's proportions and palette"), s.measure)
}

func prepare(call *access.Call, mimeType, etag, caching string) {
	header := call.Response.Header()
	httpx.Inert(header)
	header.Set("Content-Type", mimeType)
	header.Set("ETag", etag)
	call.LetKeep(caching)
}

func etagOf(info fs.FileInfo) string {
	return fmt.Sprintf(`"%x-%x"`, info.Size(), info.ModTime().UnixNano())
}

func serveBytes(call *access.Call, mimeType, caching string, contents []byte) {
	prepare(call, mimeType, fmt.Sprintf(`"%x"`, xxh3.Hash(contents)), caching)
	http.ServeContent(call.Response, call.Request, "", time.Time{}, bytes.NewReader(contents))
}

// FileRequest names a media file.
type FileRequest struct {
	ID       db.ID `path:"id"`
	Download bool  `query:"download" doc:"Have a browser save it."`
}

// File sends a media file, or a range of it.
func (s *Streams) File(ctx context.Context, call *access.Call, in *FileRequest) error {
	viewer := call.WithUnmatched()
	var container string
	if err := viewer.Read(ctx).Query(`SELECT container FROM media_assets WHERE id = ?`, in.ID).Scan(&container); err != nil {
		return err
	}
	handle, err := viewer.File(ctx, in.ID)
	if err != nil {
		return err
	}
	file, info, err := handle.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	if mediafile.IsForReading(container) {
		s.sending(ctx, viewer, in.ID, file, info)
	}
	disposition := "inline"
	if in.Download {
		disposition = "attachment"
	}
	call.Response.Header().Set("Content-Disposition",
		mime.FormatMediaType(disposition, map[string]string{"filename": strings.ToValidUTF8(handle.Name(), "_")}))
	prepare(call, mediafile.MIMETypeOfFile(container, handle.Name()), etagOf(info), revalidate)
	http.ServeContent(call.Response, call.Request, "", info.ModTime(), file)
	return nil
}

// PageRequest names a page of a media file.
type PageRequest struct {
	ID     db.ID `path:"id"`
	Number int   `path:"number" doc:"Counted from 1."`
}

// Page sends a page of a comic or a PDF.
func (s *Streams) Page(ctx context.Context, call *access.Call, in *PageRequest) error {
	handle, err := call.WithUnmatched().File(ctx, in.ID)
	if err != nil {
		return err
	}
	file, info, err := handle.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	if call.Request.Header.Get("If-None-Match") == etagOf(info) {
		call.Response.Header().Set("ETag", etagOf(info))
		call.LetKeep(revalidate)
		call.Response.WriteHeader(http.StatusNotModified)
		return nil
	}
	picture, mimeType, err := s.reader.Page(ctx, file, info.Size(), in.Number)
	if err != nil {
		return explain("This page cannot be shown", err)
	}
	defer picture.Close()
	prepare(call, mimeType, etagOf(info), revalidate)
	if _, err := io.Copy(call.Response, picture); err != nil {
		panic(http.ErrAbortHandler) // half a page must not pass for a whole one
	}
	return nil
}

// textOf returns a text track as it is kept, and whether it is lyrics, which need no times.
func (s *Streams) textOf(ctx context.Context, viewer *access.Viewer, id db.ID) (contents []byte, lyrics bool, err error) {
	found, err := viewer.Read(ctx).Query(`
		SELECT c.contents, t.kind = 'lyrics' FROM text_tracks t JOIN main.text_track_contents c ON c.text_track_id = t.id WHERE t.id = ?`, id).
		Find(&contents, &lyrics)
	if found || err != nil {
		return contents, lyrics, err
	}
	handle, embedded, err := viewer.TextTrack(ctx, id)
	if err != nil {
		return nil, false, err
	}
	file, info, err := handle.Open()
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	if embedded {
		facts, err := s.reader.Read(ctx, file, info.Size())
		return []byte(facts.Lyrics), true, err
	}
	contents, err = format.ReadDocument(file, info.Size())
	return contents, mediafile.Extension(handle.Name()) == "lrc", err
}

// Text reads subtitles or lyrics. Lyrics with no times come as untimed, and no cues.
func (s *Streams) Text(ctx context.Context, viewer *access.Viewer, id db.ID) (track subtitle.Track, untimed *string, err error) {
	contents, lyrics, err := s.textOf(ctx, viewer, id)
	if err == nil {
		track, err = subtitle.Read(contents)
	}
	if lyrics && errors.Is(err, format.ErrUnknownFormat) {
		return subtitle.Track{}, new(charset.Decode(contents)), nil
	}
	return track, nil, explain("This text cannot be shown", err)
}

func (s *Streams) textTrack(ctx context.Context, call *access.Call, in *access.ByID) error {
	switch track, untimed, err := s.Text(ctx, call.WithUnmatched(), in.ID); {
	case err != nil:
		return err
	case untimed != nil:
		serveBytes(call, "text/plain; charset=utf-8", revalidate, []byte(*untimed))
	default:
		serveBytes(call, "text/vtt; charset=utf-8", revalidate, track.WebVTT())
	}
	return nil
}

// explain passes on what is wrong with a file, which its reader has worded for a person.
func explain(what string, err error) error {
	switch {
	case errors.Is(err, mediafile.ErrNoSuchPage):
		return problem.ErrNotFound
	case mediafile.FileAtFault(err):
		return problem.Invalid("%s: %v.", what, err)
	default:
		return err
	}
}

// ArtworkRequest names a picture.
type ArtworkRequest struct {
	ID   db.ID        `path:"id"`
	Size artwork.Size `query:"size" enum:"tiny,small,medium,large" default:"medium" doc:"96, 320, 960 or 2160 pixels on the longer side, at most."`
}

// Artwork sends a picture as a JPEG.
func (s *Streams) Artwork(ctx context.Context, call *access.Call, in *ArtworkRequest) error {
	picture, err := s.pictures.Get(ctx, call.WithUnmatched(), in.ID, in.Size)
	if err != nil {
		return err
	}
	caching := revalidate
	if picture.Permanent {
		caching = "private, max-age=604800, immutable"
	}
	if !picture.InVault { // the ordinary shelves stay quick while the Vault is open
		call.Response.Header().Set("Cache-Control", caching)
	}
	serveBytes(call, "image/jpeg", caching, picture.JPEG)
	return nil
}

func (s *Streams) measure(ctx context.Context, call *access.Call, in *access.ByID) (artwork.Measure, error) {
	return s.pictures.Measure(ctx, call.WithUnmatched(), in.ID)
}
