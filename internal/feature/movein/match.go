package movein

import (
	"math"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// Two measures of one recording may differ by this much, or by this share if that is more.
const slackSeconds, slackShare = 3, 0.01

// candidate is a Work that an item may be. It has a file if that is what led to it.
type candidate struct {
	*work
	file *file
}

// candidates returns the Works that an item may be, by the surest evidence that finds any. Weaker evidence only settles a tie.
func (x *index) candidates(i *item) (found []candidate) {
	for _, way := range []func(*item) []candidate{x.byPath, x.byParts, x.byIdentifiers, x.byNumber, x.byTags} {
		if found = way(i); len(found) > 0 {
			break
		}
	}
	for _, agrees := range []func(candidate) bool{
		func(c candidate) bool { return c.file != nil && c.file.size == i.size },
		func(c candidate) bool { return sharesID(i, c.work) },
		func(c candidate) bool { return tagsAgree(i, c.work) },
		func(c candidate) bool {
			return i.kind == catalog.Track && i.number != nil && c.position != nil && *c.position == float64(*i.number) &&
				(i.group == nil || *i.group == max(c.disc, 1)) && fold.Key(i.album) == fold.Key(c.parentTitle)
		},
	} {
		if fewer := only(found, agrees); len(fewer) > 0 {
			found = fewer
		}
	}
	return distinct(found)
}

func only[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}

func distinct(found []candidate) []candidate {
	seen := map[db.ID]bool{}
	return only(found, func(c candidate) (first bool) {
		first, seen[c.id] = !seen[c.id], true
		return first
	})
}

// byPath finds the files whose paths end most like the item's. Many albums have a "Disc 1/01.mp3", so it takes either the same
// size, or the whole path within a library and no sign that it is another recording.
func (x *index) byPath(i *item) (found []candidate) {
	path, longest := foldedPath(i.path), 0
	if len(path) == 0 {
		return nil
	}
	seconds := i.seconds
	if i.fileSeconds > 0 {
		seconds = i.fileSeconds
	}
	for _, f := range x.byName[path[len(path)-1]] {
		shared := 1
		for shared < min(len(path), len(f.path)) && path[len(path)-1-shared] == f.path[len(f.path)-1-shared] {
			shared++
		}
		whole := shared > 1 && (shared >= f.depth || (i.depth > 0 && shared >= i.depth))
		if sure := f.size == i.size || (whole && !differ(seconds, f.seconds)); !sure || shared < longest {
			continue
		}
		if shared > longest {
			found, longest = nil, shared
		}
		found = append(found, candidate{x.work(f.work), f})
	}
	return found
}

// byParts finds the albums or shows that hold an item's files.
func (x *index) byParts(i *item) (found []candidate) {
	for _, part := range i.parts {
		for _, c := range x.byPath(part) {
			w := c.work
			for w.kind != i.kind && !w.parent.IsZero() {
				w = x.work(w.parent)
			}
			if w.kind == i.kind {
				found = append(found, candidate{work: w})
			}
		}
	}
	return distinct(found)
}

func (x *index) byIdentifiers(i *item) (found []candidate) {
	for kind, value := range i.ids {
		for _, id := range x.byID[identifier{kind, value}] {
			if w := x.work(id); w.kind == i.kind && !idsConflict(i, w) {
				found = append(found, candidate{work: w})
			}
		}
	}
	return found
}

// byNumber finds an episode within its show.
func (x *index) byNumber(i *item) (found []candidate) {
	if i.show == nil || i.group == nil || i.number == nil {
		return nil
	}
	shows := x.byIdentifiers(i.show)
	if len(shows) == 0 {
		shows = x.byTags(i.show)
	}
	for _, show := range shows {
		for _, w := range x.episodesNumbered(show.work, *i.group, *i.number) {
			found = append(found, candidate{work: w})
		}
	}
	return found
}

func (x *index) byTags(i *item) (found []candidate) {
	for _, id := range x.byTitle[fold.Key(i.title)] {
		if w := x.work(id); tagsAgree(i, w) && !idsConflict(i, w) {
			found = append(found, candidate{work: w})
		}
	}
	return found
}

// tagsAgree never goes by a title alone, but for a show whose year one side does not know.
func tagsAgree(i *item, w *work) bool {
	if w.kind != i.kind || fold.Key(w.title) != fold.Key(i.title) {
		return false
	}
	sameCreator := slices.ContainsFunc(i.creators, func(theirs string) bool {
		return theirs != "" && slices.ContainsFunc(w.creators, func(ours string) bool { return fold.Key(ours) == fold.Key(theirs) })
	})
	sameLength := i.seconds > 0 && w.seconds > 0 && !differ(i.seconds, w.seconds)
	undated := i.year == 0 || w.year == 0
	switch i.kind {
	case catalog.Track:
		return fold.Key(i.album) == fold.Key(w.parentTitle) && (sameCreator || len(i.creators) == 0) && sameLength
	case catalog.Album, catalog.Audiobook, catalog.Book:
		return sameCreator && (sameLength || !i.mayBePart)
	case catalog.Movie:
		return (i.year == w.year && !undated) || (undated && sameLength)
	case catalog.Show:
		return i.year == w.year || undated
	case catalog.Video:
		return sameLength
	}
	return false
}

func sharesID(i *item, w *work) bool {
	for kind, value := range i.ids {
		if w.ids[kind] == value {
			return true
		}
	}
	return false
}

// idsConflict leaves out the identifiers of editions, of which one title has many.
func idsConflict(i *item, w *work) bool {
	return slices.ContainsFunc([]format.IDType{format.IMDbID, format.TMDBID, format.TVDBID, format.MusicBrainzRecordingID}, func(kind format.IDType) bool {
		return i.ids[kind] != "" && w.ids[kind] != "" && i.ids[kind] != w.ids[kind]
	})
}

// differ reports whether two lengths are both known, and cannot be of one recording.
func differ(a, b float64) bool {
	return a > 0 && b > 0 && math.Abs(a-b) > max(slackSeconds, slackShare*a)
}
