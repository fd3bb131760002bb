package filing

import (
	"slices"
	"strconv"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/titles"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Subject is what is known of a file that is to be named.
type Subject struct {
	// Path is where it is now, within its folder.
	Path string
	// Own is its Work's values, and Top those of the show or album that holds it, else the same.
	Own, Top metadata.Values
	Season   string
	Episodes []int
	Edition  catalog.Edition
	// Part counts from 1 among the Parts that play one after another.
	Part, Parts int
	PartTitle   string
	// Disc is zero unless its album or audiobook has several.
	Disc int
	// Cut is true of a file that a cue sheet names.
	Cut bool
	// Pinned is true if a person has said which Work it is, whatever its name says.
	Pinned bool
}

// Subjects reads them from the catalogue. It remembers what the files of a title share, so use one for each title.
type Subjects struct {
	read   db.Reader
	values map[db.ID]metadata.Values
	parts  map[db.ID][]part
	discs  map[db.ID]bool
}

type part struct {
	id    db.ID
	order int
}

// NewSubjects returns Subjects.
func NewSubjects(read db.Reader) *Subjects {
	return &Subjects{read, map[db.ID]metadata.Values{}, map[db.ID][]part{}, map[db.ID]bool{}}
}

func remembered[T any](known map[db.ID]T, id db.ID, err *error, find func() (T, error)) T {
	value, found := known[id]
	if !found && *err == nil {
		value, *err = find()
		known[id] = value
	}
	return value
}

// Of returns what the catalogue knows of a file.
func (all *Subjects) Of(asset db.ID) (s Subject, err error) {
	var work, top, edition db.ID
	var workType catalog.Type
	var season, number *float64
	var covered []float64
	var order int
	err = all.read.Query(`
		SELECT iif(d.path = '.', '', d.path || '/') || a.file_name, w.id, coalesce(p.parent_id, p.id, w.id), w.work_type, p.position, w.position, w.disc,
			e.id, e.match_key, e.title, e.is_extra, a.part_order, a.part_title, a.placement_locked,
			EXISTS (SELECT 1 FROM media_asset_coverage WHERE asset_id = a.id AND source = 'cue_sheet'),
			iif(w.work_type = 'episode', (
				SELECT json_group_array(o.position ORDER BY c.position) FROM media_asset_coverage c CROSS JOIN works o ON o.id = c.work_id
				WHERE c.asset_id = a.id AND o.position IS NOT NULL), NULL)
		FROM media_assets a CROSS JOIN library_directories d ON d.id = a.directory_id CROSS JOIN editions e ON e.id = a.edition_id
		CROSS JOIN works w ON w.id = e.work_id LEFT JOIN works p ON p.id = w.parent_id WHERE a.id = ?`, asset).Scan(
		&s.Path, &work, &top, &workType, &season, &number, &s.Disc,
		&edition, &s.Edition.Key, &s.Edition.Title, &s.Edition.Extra, &order, &s.PartTitle, &s.Pinned, &s.Cut, db.JSON(&covered))
	s.Own = remembered(all.values, work, &err, func() (metadata.Values, error) { return metadata.Unguessed(all.read, work) })
	s.Top = remembered(all.values, top, &err, func() (metadata.Values, error) { return metadata.Unguessed(all.read, top) })
	var several bool
	if s.Edition.Key != "" {
		parts := remembered(all.parts, edition, &err, func() ([]part, error) {
			return db.Collect(all.read.Query(`SELECT id, part_order FROM media_assets WHERE edition_id = ? ORDER BY part_order, id`, edition),
				func(p *part) []any { return []any{&p.id, &p.order} })
		})
		s.Part, s.Parts = slices.Index(parts, part{asset, order})+1, len(parts)
		if workType == catalog.Audiobook && err == nil {
			s.Disc, several = order/titles.PartsPerDisc, parts[len(parts)-1].order/titles.PartsPerDisc > 1
		} else {
			s.Part = order
		}
	}
	if workType == catalog.Track {
		several = remembered(all.discs, top, &err, func() (bool, error) {
			return all.read.Query(`SELECT 1 FROM works WHERE parent_id = ? AND disc > 1`, top).Exists()
		})
	}
	if !several {
		s.Disc = 0
	}
	if workType == catalog.Episode && season != nil {
		if s.Season = strconv.Itoa(int(*season)); len(covered) == 0 && number != nil {
			covered = []float64{*number}
		}
		for _, n := range covered {
			s.Episodes = append(s.Episodes, int(n))
		}
	}
	return s, err
}

// NameOfTitle returns the name of a file that has only been read. top is from titles.Group, and
// path is where the file is, as that was told.
func NameOfTitle(t Template, top *titles.Title, file *titles.File, path string) Name {
	s := Subject{Path: path, Edition: file.Edition, Part: file.PartOrder, PartTitle: file.PartTitle, Top: valuesOf(top)}
	var visit func(title, parent *titles.Title)
	visit = func(title, parent *titles.Title) {
		for _, holding := range title.Holdings {
			if holding.File != file {
				continue
			}
			values := valuesOf(title)
			if holding.Hosts() {
				s.Own, s.Cut = values, holding.Stretch != nil && title.Type == catalog.Track
			}
			if title.Type == catalog.Episode {
				s.Season = parent.Key
				if n, err := strconv.Atoi(values.One(metadata.EpisodeNumber)); err == nil {
					s.Episodes = append(s.Episodes, n)
				}
			}
		}
		for _, child := range title.Children {
			visit(child, title)
		}
	}
	visit(top, nil)
	s.Disc, _ = strconv.Atoi(s.Own.One(metadata.DiscNumber))
	if top.Type == catalog.Audiobook {
		s.Disc, s.Part, s.Parts = file.PartOrder/titles.PartsPerDisc, file.PartOrder%titles.PartsPerDisc+1, len(top.Holdings)
	}
	if s.Disc == 1 { // it is not known to have others
		s.Disc = 0
	}
	return t.Name(s, 1)
}

func valuesOf(title *titles.Title) metadata.Values {
	claims := slices.Clone(title.Claims)
	for _, holding := range title.Holdings {
		claims = append(claims, holding.Claims...)
	}
	for i := range claims {
		claims[i].Ordinal = i
	}
	return metadata.Resolve(claims, title.Type, metadata.Priorities{}, time.Time{})
}
