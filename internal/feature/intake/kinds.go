package intake

import (
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/photo"
)

// unfit says why no space takes a file, or is empty. With allows, it alone settles what is taken, by every way in.
func unfit(name string, size int64) Reason {
	switch {
	case library.IsLitter(name):
		return hiddenFile
	case !isPhotoOrVideo(name) && !isSidecar(name):
		return notAPhoto
	case size == 0:
		return emptyFile
	}
	return ""
}

// allows reports whether a person may have a file that is fit, as an item of its own.
func allows(policy view.Policy, name string) bool {
	if photo.SortByName(name) == photo.Video {
		return policy.PersonalVideos
	}
	return policy.Photos
}

func isPhotoOrVideo(name string) bool {
	return photo.SortByName(name) != photo.NotAPhoto && !isSidecar(name)
}

func isSidecar(name string) bool {
	sort := photo.SortByName(name)
	return sort == photo.XMPSidecar || sort == photo.JSONSidecar
}

// Reason is why a file was rejected.
type Reason string

const (
	notAPhoto  Reason = "not_a_photo"
	hiddenFile Reason = "hidden_file"
	emptyFile  Reason = "empty"
	kindIsOff  Reason = "kind_is_off"
	noPhoto    Reason = "lone_sidecar"
)

// sentence is ASCII, since it also goes in a header.
func (r Reason) sentence() string {
	return map[Reason]string{
		notAPhoto:  "It is not a kind of photo or video that Alcove takes.",
		hiddenFile: "Its name marks it as a hidden or system file.",
		emptyFile:  "It is empty.",
		kindIsOff:  "An administrator has switched this kind of file off for you.",
		noPhoto:    "It describes a photo that has not arrived. It will join the photo if that comes.",
	}[r]
}
