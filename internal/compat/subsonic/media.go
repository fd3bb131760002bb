package subsonic

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/feature/convert"
	"github.com/alcove-library/alcove/internal/feature/music"
	"github.com/alcove-library/alcove/internal/feature/playlists"
	"github.com/alcove-library/alcove/internal/feature/stream"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/platform/tools"
)

// formatFor chooses what to send. It reports false if the file serves as it is. A format that
// Alcove does not make is no error, since the protocol calls it a preference.
func formatFor(song music.Song, wanted string, limit int, offset float64) (convert.SoundFormat, bool) {
	if wanted == "raw" {
		if limit = 0; !song.File.Shared {
			return convert.SoundFormat{}, false
		}
	}
	sound, _ := format.FirstStream(song.File.Streams, format.AudioStream)
	// The rate is worked out from the file's size, which takes in its tags and cover.
	tooLarge := limit > 0 && kilobitsOf(song.File) > limit+limit/10
	to, known := convert.SoundFormatCalled(wanted, limit)
	if !song.File.Shared && (!tools.FFmpeg.Installed() && offset == 0 || (!known || wanted == sound.Codec) && !tooLarge && offset == 0) {
		return to, false
	}
	switch {
	case known && (to.Kilobits > 0 || !tooLarge):
		return to, true
	case !tooLarge && (song.File.Shared || sound.Codec == "flac"):
		return convert.SoundFormatCalled("flac", 0)
	default:
		return convert.SoundFormatCalled("mp3", limit)
	}
}

func (s *server) stream(r *request) (*answer, error) {
	limit, offset, estimate := r.count("maxBitRate", 0, 100_000), max(r.number("timeOffset", 0), 0), r.flag("estimateContentLength", false)
	_, song, err := r.song("id")
	if err != nil {
		return nil, err
	}
	to, converting := formatFor(song, r.text("format"), limit, offset)
	switch {
	case !converting:
		return sending(s.Streams.File(r.ctx, r.Call, &stream.FileRequest{ID: song.File.ID}))
	case song.Seconds > 0 && offset >= song.Seconds:
		return nil, problem.Invalid("Second %.0f is past the end, which is at second %.0f.", offset, song.Seconds)
	}
	return sending(s.transcode(r, song, to, offset, estimate))
}

func (s *server) transcode(r *request, song music.Song, to convert.SoundFormat, offset float64, estimate bool) error {
	passage := convert.Passage{File: song.File.ID, From: offset}
	if song.File.Shared {
		passage.From, passage.To = song.Start+offset, song.Start+song.Seconds
	}
	header := r.Response.Header()
	httpx.Inert(header)
	header.Set("Content-Type", to.MIMEType)
	header.Set("Accept-Ranges", "none")
	// Only MP3 has a steady rate, and may be followed by padding.
	var promised *exactly
	var out io.Writer = r.Response
	if estimate && to.Name == "mp3" && song.Seconds > 0 {
		const spareSeconds, headerBytes = 0.2, 2048
		promised = &exactly{out, int64((song.Seconds-offset+spareSeconds)*float64(to.Kilobits)*1000/8) + headerBytes}
		out = promised
		header.Set("Content-Length", strconv.FormatInt(promised.left, 10))
	}
	if r.Request.Method == http.MethodHead {
		return nil
	}
	if err := s.Converter.Transcode(r.ctx, r.Call, out, passage, to); err != nil || promised == nil {
		return err
	}
	for padding := make([]byte, 4096); promised.left > 0; {
		if _, err := promised.Write(padding); err != nil {
			break // the caller has gone
		}
	}
	return nil
}

// exactly drops whatever comes after so many bytes.
type exactly struct {
	to   io.Writer
	left int64
}

func (e *exactly) Write(p []byte) (int, error) {
	n, err := e.to.Write(p[:min(int64(len(p)), e.left)])
	e.left -= int64(n)
	return len(p), err
}

// cutName is the file name of a song that a CUE sheet cuts from an album's one file.
func cutName(song music.Song) string {
	return httpx.FileName(fmt.Sprintf("%02d %s.flac", song.Number, song.Title))
}

// download sends a song's file, or an album's or audiobook's files as a zip.
func (s *server) download(r *request) (*answer, error) {
	shelf, song, err := r.song("id")
	switch {
	case errors.Is(err, problem.ErrNotFound) && shelf != nil:
		about, err := subjectOf(shelf, r.text("id"))
		if err != nil || about.album.IsZero() {
			return nil, cmp.Or(err, problem.Invalid("Download an artist's albums one at a time."))
		}
		return sending(s.Streams.Zip(r.ctx, r.Call, &access.ByID{ID: about.album}))
	case err != nil:
		return nil, err
	case song.File.Shared:
		to, _ := convert.SoundFormatCalled("flac", 0)
		httpx.Attachment(r.Response.Header(), cutName(song), to.MIMEType)
		return sending(s.transcode(r, song, to, 0, false))
	}
	return sending(s.Streams.File(r.ctx, r.Call, &stream.FileRequest{ID: song.File.ID, Download: true}))
}

// getCoverArt takes a picture's id or, as many apps expect, that of whatever has one.
func (s *server) getCoverArt(r *request) (*answer, error) {
	wanted := stream.ArtworkRequest{ID: r.id("id"), Size: artwork.Large}
	if pixels := r.count("size", 0, 100_000); pixels > 0 {
		wanted.Size = artwork.Pixels(pixels)
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	err := s.Streams.Artwork(r.ctx, r.Call, &wanted)
	if errors.Is(err, db.ErrNoRows) {
		if wanted.ID, err = r.coverOf(wanted.ID); err == nil {
			err = s.Streams.Artwork(r.ctx, r.Call, &wanted)
		}
	}
	return sending(err)
}

func (r *request) coverOf(id db.ID) (db.ID, error) {
	_, about, err := r.subject()
	if !errors.Is(err, problem.ErrNotFound) {
		return about.artwork, err
	}
	list, err := music.One(playlists.List(r.read, id))
	return cmp.Or(list.ArtworkIDs...), err
}
