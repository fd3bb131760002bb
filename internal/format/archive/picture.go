package archive

import (
	"path"
	"strings"
)

// IsPicture reports whether the entry is named as a raster picture and is not
// empty. SVG is left out on purpose: it can carry scripts.
func (e *Entry) IsPicture() bool {
	switch strings.ToLower(path.Ext(e.Name)) {
	case ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".webp", ".avif", ".jxl", ".bmp", ".tif", ".tiff":
		return e.Size > 0
	}
	return false
}

// PictureType returns the media type of the raster picture that begins with
// head, or nothing if it is no such picture.
func PictureType(head []byte) string {
	at := func(offset int, signature string) bool {
		return len(head) >= offset+len(signature) && string(head[offset:offset+len(signature)]) == signature
	}
	switch {
	case at(0, "\xff\xd8\xff"):
		return "image/jpeg"
	case at(0, "\x89PNG\r\n\x1a\n"):
		return "image/png"
	case at(0, "GIF87a"), at(0, "GIF89a"):
		return "image/gif"
	case at(0, "RIFF") && at(8, "WEBP"):
		return "image/webp"
	case at(4, "ftyp") && strings.Contains(string(head[:min(len(head), HeadBytes)]), "avi"):
		return "image/avif"
	case at(0, "\xff\x0a"), at(4, "JXL \r\n\x87\n"):
		return "image/jxl"
	case at(0, "BM") && at(15, "\x00\x00\x00"):
		return "image/bmp"
	case at(0, "II*\x00"), at(0, "MM\x00*"):
		return "image/tiff"
	}
	return ""
}
