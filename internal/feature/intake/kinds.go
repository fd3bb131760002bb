package intake

import (
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/view"
	"github.com/alcove-library/alcove/internal/format/document"
	"github.com/alcove-library/alcove/internal/format/photo"
)

// isDocument goes by the file's own type, but for a picture or plain text. Those are paperwork only if they were sent
// in a folder named Documents: else one is a photo, and the other most often an app's note to itself.
func (e *entry) isDocument() bool {
	kind, _ := document.KindByName(e.name)
	return kind == document.PDF || kind == document.Office || (kind != "" && slices.ContainsFunc(strings.Split(e.folder, "/"), isDocumentsFolder))
}

func isDocumentsFolder(name string) bool { return library.KindOfFolder(name) == library.Documents }

// source describes the one that it is filed into, and names its folder.
func (e *entry) source() (folder string, s view.Source) {
	if e.isDocument() {
		return view.DocumentsFolder, view.Source{Space: view.Space{ID: e.owner}, Name: "Uploaded documents", Kind: library.Documents, AddedBy: e.owner}
	}
	return filedFolder, view.Source{Space: view.Space{ID: e.owner}, Name: "Uploads and backups", InTimeline: true, AddedBy: e.owner}
}

// unfit says why no space takes a file, or is empty. With allows, it alone settles what is taken, by every way in.
func unfit(e *entry) Reason {
	switch {
	case library.IsLitter(e.name):
		return hiddenFile
	case !isPhotoOrVideo(e.name) && !isSidecar(e.name) && !e.isDocument():
		return notAPhoto
	case e.size == 0:
		return emptyFile
	}
	return ""
}

// allows reports whether a person may have a file that is fit, as an item of its own.
func allows(policy view.Policy, e *entry) bool {
	if e.isDocument() {
		return policy.Documents
	}
	if photo.SortByName(e.name) == photo.Video {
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
		notAPhoto:  "It is not a kind of photo, video or document that Alcove takes. Plain text is taken only into Documents.",
		hiddenFile: "Its name marks it as a hidden or system file.",
		emptyFile:  "It is empty.",
		kindIsOff:  "An administrator has switched this kind of file off for you.",
		noPhoto:    "It describes a photo that has not arrived. It will join the photo if that comes.",
	}[r]
}
