// Package sidecar reads the small files that describe the media beside them:
// Kodi NFO, Calibre OPF, ComicInfo, yt-dlp's info.json, CUE sheets and M3U
// playlists. Each reader takes the file's bytes, in any encoding, line end and
// letter case.
//
// A date that does not show its year gives an error that wraps both
// format.ErrDamaged and field.ErrUnclearDate. Everything else in the file is
// returned with it, so a caller can use that and still tell the file's owner.
package sidecar

import (
	"errors"
	"fmt"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/comicinfo"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/opf"
)

// OPF reads a book's package document, such as Calibre's metadata.opf.
func OPF(b []byte) (format.Facts, error) {
	document, err := opf.Parse(b)
	if err != nil {
		return format.Facts{}, err
	}
	facts, err := document.Facts()
	return facts, asVerdict(err)
}

// ComicInfo reads a ComicInfo.xml that lies outside its comic.
func ComicInfo(b []byte) (format.Facts, error) {
	facts, err := comicinfo.Parse(b)
	return facts, asVerdict(err)
}

func asVerdict(err error) error {
	if errors.Is(err, field.ErrUnclearDate) {
		return fmt.Errorf("%w: %w", format.ErrDamaged, err)
	}
	return err
}
