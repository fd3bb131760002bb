package titles

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/format/mediafile"
)

var (
	pictureExtensions = []string{"jpg", "jpeg", "png", "webp"}
	coverNames        = []string{"poster", "cover", "folder", "front", "album", "albumart", "movie", "show", "default"}
	backdropNames     = []string{"fanart", "backdrop", "background", "landscape"}
)

func isPicture(name string) bool {
	return slices.Contains(pictureExtensions, mediafile.Extension(name))
}

func namesFolderPicture(stem string) bool {
	return slices.Contains(coverNames, stem) || slices.Contains(backdropNames, stem) || strings.HasPrefix(stem, "season")
}

func (e *Evidence) hasPicture(slot artwork.Slot) bool {
	return slices.ContainsFunc(e.Pictures, func(offer artwork.Offer) bool { return offer.Slot == slot })
}

// offer proposes a picture for a slot, unless a better one has been.
func (g *grouping) offer(e *Evidence, slot artwork.Slot, source artwork.Source, at located) {
	if !e.hasPicture(slot) {
		e.Pictures = append(e.Pictures, artwork.Offer{
			Slot: slot, Source: source, FolderID: g.Folder.ID, Path: at.path, Stamp: at.ModifiedNS ^ at.Size,
		})
	}
}

// offerNamed proposes the first picture in d that has one of the stems.
func (g *grouping) offerNamed(e *Evidence, slot artwork.Slot, d *Directory, stems ...string) {
	if d == nil || len(d.Sidecars) == 0 {
		return
	}
	for _, stem := range stems {
		for _, extension := range pictureExtensions {
			if at, found := d.find(stem + "." + extension); found {
				g.offer(e, slot, artwork.Folder, at)
				return
			}
		}
	}
}

// offerFolderPictures proposes the cover and backdrop of a directory that is one title's own.
func (g *grouping) offerFolderPictures(e *Evidence, d *Directory) {
	g.offerNamed(e, artwork.Cover, d, coverNames...)
	g.offerNamed(e, artwork.Backdrop, d, backdropNames...)
}

func (g *grouping) offerSeasonPoster(e *Evidence, show *Directory, season int) {
	name := fmt.Sprintf("season%02d", season)
	if season == 0 {
		name = "season-specials"
	}
	g.offerNamed(e, artwork.Cover, show, name+"-poster", name)
}

// offerNamesakes proposes the pictures that are named after a file.
func (g *grouping) offerNamesakes(e *Evidence, file *File) {
	stem := lowerStem(file)
	g.offerNamed(e, artwork.Cover, g.Directory, stem+"-poster", stem+"-thumb", stem+"-cover", stem)
	g.offerNamed(e, artwork.Backdrop, g.Directory, stem+"-fanart", stem+"-backdrop")
}

// offerOwnPictures proposes those, then what the file embeds, then a frame of it.
func (g *grouping) offerOwnPictures(e *Evidence, file *File) {
	g.offerNamesakes(e, file)
	if file.Facts.HasCover {
		g.offer(e, artwork.Cover, artwork.Embedded, g.locate(file))
	}
	if file.Family == mediafile.Video {
		g.offer(e, artwork.Cover, artwork.Frame, g.locate(file))
	}
}

// offerAudioCover finds the cover of an album or audiobook. home is its own
// directory, or nil if it shares one with other titles.
func (g *grouping) offerAudioCover(e *Evidence, home *Directory, files []*File) {
	if home != nil {
		g.offerNamed(e, artwork.Cover, home, coverNames...)
		g.offerNamed(e, artwork.Cover, g.Directory, coverNames...)
	}
	g.offerNamesakes(e, files[0])
	if i := slices.IndexFunc(files, func(file *File) bool { return file.Facts.HasCover }); i >= 0 {
		g.offer(e, artwork.Cover, artwork.Embedded, g.locate(files[i]))
	}
	if home == nil {
		return
	}
	// Failing all that, a scan called "Artist - Album - Front", or the only picture there is.
	pictures := slices.DeleteFunc(slices.Clone(g.Sidecars), func(entry Entry) bool { return !isPicture(entry.Name) })
	for _, picture := range pictures {
		if len(pictures) == 1 || strings.Contains(strings.ToLower(picture.Name), "front") {
			g.offer(e, artwork.Cover, artwork.Folder, located{picture, path.Join(g.Path, picture.Name)})
		}
	}
}

func (g *grouping) locate(file *File) located {
	return located{cmp.Or(file.Pictured, file.entry()), path.Join(g.Path, file.Name)}
}
