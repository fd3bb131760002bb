// Package library is where titles come from: libraries, the folders that feed
// them, and the one way in which a file inside a folder is opened.
package library

import (
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Kind says what a library holds, and so how its files are read and grouped.
type Kind string

// The library kinds. Mixed is no library's kind: it is a folder whose files are
// sorted by what they are.
const (
	Mixed          Kind = ""
	Movies         Kind = "movies"
	TV             Kind = "tv"
	YouTube        Kind = "youtube"
	OtherVideos    Kind = "other_videos"
	AdultContent   Kind = "adult_content"
	Music          Kind = "music"
	Audiobooks     Kind = "audiobooks"
	OtherAudio     Kind = "other_audio"
	Books          Kind = "books"
	Comics         Kind = "comics"
	OtherReading   Kind = "other_reading"
	Photos         Kind = "photos"
	PersonalVideos Kind = "personal_videos"
	Documents      Kind = "documents"
)

type kindInfo struct {
	kind        Kind
	area        household.Area
	defaultName string
	folderNames []string
}

var kinds = []kindInfo{
	{Movies, household.Watch, "Films", []string{"movies", "films"}},
	{TV, household.Watch, "TV", []string{"tv", "shows", "tv shows", "tv series"}},
	{YouTube, household.Watch, "YouTube", []string{"youtube"}},
	{OtherVideos, household.Watch, "Videos", nil},
	{AdultContent, household.Watch, "Adult", nil},
	{Music, household.Listen, "Music", []string{"music"}},
	{Audiobooks, household.Listen, "Audiobooks", []string{"audiobooks", "audio books"}},
	{OtherAudio, household.Listen, "Other audio", nil},
	{Books, household.Read, "Books", []string{"books", "ebooks"}},
	{Comics, household.Read, "Comics", []string{"comics", "manga"}},
	{OtherReading, household.Read, "Other reading", nil},
	{Photos, household.View, "Photos", []string{"photos", "pictures"}},
	{PersonalVideos, household.View, "Home videos", []string{"home videos"}},
	{Documents, household.View, "Documents", []string{"documents"}},
}

// ParseKind accepts a kind's name, or "" for Mixed.
func ParseKind(name string) (Kind, error) {
	if kind := Kind(name); kind == Mixed || kind.order() >= 0 {
		return kind, nil
	}
	names := make([]string, len(kinds))
	for i, info := range kinds {
		names[i] = string(info.kind)
	}
	return Mixed, problem.Invalid("%q is not a kind of library. The kinds are %s.", name, strings.Join(names, ", "))
}

// KindOfFolder returns the kind that a familiar folder name suggests, else Mixed.
func KindOfFolder(name string) Kind {
	for _, info := range kinds {
		if slices.ContainsFunc(info.folderNames, func(familiar string) bool { return strings.EqualFold(familiar, name) }) {
			return info.kind
		}
	}
	return Mixed
}

// Area returns the part of Alcove in which the kind is found; "" for Mixed.
func (k Kind) Area() household.Area { return k.info().area }

// Personal reports whether the kind is one person's own rather than the
// catalogue's. A scan never reads such a folder, lest it be shown to everyone.
func (k Kind) Personal() bool { return k.Area() == household.View }

// LookedUpKinds lists the kinds whose titles providers are asked about. The rest are plain.
func LookedUpKinds() []Kind { return []Kind{Movies, TV, YouTube, Music, Audiobooks, Books, Comics} }

func (k Kind) order() int {
	return slices.IndexFunc(kinds, func(info kindInfo) bool { return info.kind == k })
}

func (k Kind) info() kindInfo {
	if i := k.order(); i >= 0 {
		return kinds[i]
	}
	return kindInfo{}
}
