package titles

import (
	"cmp"
	"strings"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
	"github.com/alcove-library/alcove/internal/format/sidecar"
)

// addVideo adds a YouTube or plain video. Its Series is its channel, or else its
// top folder, of which a sub-folder is a section.
func (g *grouping) addVideo(file *File) {
	name, stem := filename.Video(g.pathOf(file.Name, false)), lowerStem(file)
	holding := Holding{File: file}
	info := g.described(g.Directory, sidecar.InfoJSON, stem+".info.json")
	if holding.sayAll(metadata.Sidecar, info); info != nil && len(file.Facts.Chapters) == 0 {
		file.Facts.Chapters = info.Chapters
	}
	for _, kind := range []sidecar.Kind{sidecar.Movie, sidecar.Episode} {
		holding.sayAll(metadata.Sidecar, nth(g.nfo(g.Directory, kind, stem+".nfo"), 0))
	}
	holding.sayAll(metadata.Tags, videoTags(file))
	holding.say(metadata.FileName, metadata.Title, cmp.Or(name.Title, text(file.entry().Stem())))
	holding.sayIDs(metadata.FileName, name.IDs)
	if name.AirDate != "" {
		holding.say(metadata.FileName, metadata.Year, name.AirDate[:4])
	}
	if file.Kind == library.AdultContent {
		holding.Claims = withRating(holding.Claims, "Adult")
	}

	if info != nil && file.Kind == library.YouTube {
		holding.saySeries(metadata.Sidecar, info.Series, nil)
	}
	if top, below, _ := strings.Cut(g.Path, "/"); g.Parent != nil && holding.value(metadata.Series) == "" {
		holding.saySeries(metadata.FileName, text(top), name.Position)
		if section, _, _ := strings.Cut(below, "/"); section != "" {
			holding.say(metadata.FileName, metadata.Volume, number(filename.Video(section+".mp4").Position))
		}
	}
	g.offerOwnPictures(&holding.Evidence, file)

	key := holding.value(metadata.Field(format.YouTubeID))
	if key == "" {
		key = g.placeKey(g.locationOf(stem))
		if file.Kind == library.YouTube {
			file.Unmatched = catalog.NoYouTubeID
		}
	}
	file.Edition.Order = -file.Facts.Width
	video, _ := g.title(nil, file.Kind, catalog.Video, key)
	video.Holdings = append(video.Holdings, holding)
}

// withRating overrules whatever rating a file gives itself.
func withRating(claims []metadata.Claim, rating string) []metadata.Claim {
	var kept Evidence
	for _, claim := range claims {
		if claim.Field != metadata.ContentRating {
			kept.Claims = append(kept.Claims, claim)
		}
	}
	kept.say(metadata.FileName, metadata.ContentRating, rating)
	return kept.Claims
}
