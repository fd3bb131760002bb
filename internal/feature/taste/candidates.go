package taste

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// How many candidates each source gives at most.
const (
	eachSideOfSpot = 15
	ofUniverse     = 20
	linksAtMost    = 60
	newestAtMost   = 30
)

// welcome is a condition on the Work whose id some SQL gives.
type welcome func(id string) string

// untouched is true of a title that the person has neither begun nor marked.
func untouched(id string) string {
	return `NOT EXISTS (SELECT 1 FROM user_states WHERE work_id = ` + id + `) AND NOT EXISTS (SELECT 1 FROM user_marks WHERE work_id = ` + id + `)`
}

func notDisliked(id string) string {
	return `NOT EXISTS (SELECT 1 FROM user_marks WHERE work_id = ` + id + ` AND disliked_at IS NOT NULL)`
}

// stalled is true of the Series item i if the title before it is Not for me, or is only on My list so far.
const stalled = `(
	SELECT EXISTS (
		SELECT 1 FROM user_marks m WHERE m.work_id = earlier.work_id AND (m.disliked_at IS NOT NULL
			OR (coalesce(m.liked_at, m.rating) IS NULL AND NOT EXISTS (SELECT 1 FROM user_states WHERE work_id = earlier.work_id))))
	FROM main.collection_items earlier
	WHERE earlier.collection_id = i.collection_id AND earlier.sort_order < i.sort_order AND (SELECT true FROM works WHERE id = earlier.work_id)
	ORDER BY earlier.sort_order DESC LIMIT 1)`

// probe asks for the titles with a trait that are nearest in time to a spot.
type probe struct {
	Trait trait `json:"trait"`
	Spot  int64 `json:"spot"`
}

// search says where to look for candidates.
type search struct {
	welcome
	probes            []probe
	series, universes []db.ID
	newest            bool
	// from is the title that is being looked at, if one is. Its own Series carries on after it.
	from db.ID
	// linked are candidates as they are, wherever they stand in a Series.
	linked []db.ID
}

// run takes the same few queries, and reads a bounded number of titles, however large the library is.
// A Series is stood for by its first welcome title, and by none while it is stalled: nobody wants to begin with the seventh.
func (s search) run(read db.Reader) ([]*title, error) {
	near := func(side, direction string) string {
		return `SELECT w.id, w.collection_id FROM json_each(?1) probe CROSS JOIN main.works w ON w.id IN (
			SELECT found.work_id FROM listed_by_trait found
			WHERE found.trait = probe.value ->> 'trait' AND found.spot ` + side + ` probe.value ->> 'spot' AND ` + s.welcome("found.work_id") + `
			ORDER BY found.spot ` + direction + `, found.work_id ` + direction + ` LIMIT CAST(?2 AS INTEGER))`
	}
	var types []catalog.Type
	if s.newest {
		types = catalog.TopLevelTypes()
	}
	type found struct{ work, series db.ID }
	all, err := db.Collect(read.Query(near(">=", "ASC")+` UNION ALL `+near("<", "DESC")+`
		UNION ALL SELECT w.id, w.collection_id FROM json_each(?3) universe CROSS JOIN main.works w ON w.id IN (
			SELECT member.id FROM main.collection_items i CROSS JOIN works member ON member.id = i.work_id
			WHERE i.collection_id = unhex(universe.value) AND `+s.welcome("member.id")+` ORDER BY i.sort_order, i.work_id LIMIT CAST(?4 AS INTEGER))
		UNION ALL SELECT w.id, w.collection_id FROM main.works w WHERE w.id IN (
			SELECT added.id FROM listed_by_added added WHERE added.work_type IN (SELECT value FROM json_each(?5)) AND `+s.welcome("added.id")+`
			ORDER BY added.added_at DESC, added.id DESC LIMIT CAST(?6 AS INTEGER))`,
		db.JSON(append([]probe{}, s.probes...)), eachSideOfSpot, db.IDs(distinct(s.universes)), ofUniverse, db.JSON(append([]catalog.Type{}, types...)), newestAtMost),
		func(f *found) []any { return []any{&f.work, &f.series} })
	if err != nil {
		return nil, err
	}
	ids, series := slices.Clone(s.linked), slices.Clone(s.series)
	for _, f := range all {
		if f.series.IsZero() {
			ids = append(ids, f.work)
		} else {
			series = append(series, f.series)
		}
	}
	firsts, err := db.Column[db.ID](read.Query(`
		SELECT (
			SELECT iif(i.collection_id IS NOT here.collection_id AND `+stalled+`, NULL, member.id)
			FROM main.collection_items i CROSS JOIN works member ON member.id = i.work_id
			WHERE i.collection_id = unhex(run.value) AND `+s.welcome("member.id")+` AND (i.collection_id IS NOT here.collection_id
				OR (i.sort_order, member.year, member.sort_title) > (here.ordinal_sort, here.year, here.sort_title))
			ORDER BY i.sort_order, member.year, member.sort_title, member.id LIMIT 1)
		FROM json_each(?1) run LEFT JOIN main.works here ON here.id = ?2`, db.IDs(distinct(series)), s.from))
	if err != nil {
		return nil, err
	}
	return titlesWith(read, distinct(append(ids, firsts...)))
}

const newestOfType = 60

// newestTitles is a sample of what the reader sees.
func newestTitles(read db.Reader) ([]*title, error) {
	ids, err := db.Column[db.ID](read.Query(`
		SELECT w.id FROM json_each(?) wanted CROSS JOIN main.works w ON w.id IN (
			SELECT id FROM listed_by_added WHERE work_type = wanted.value ORDER BY added_at DESC, id DESC LIMIT CAST(? AS INTEGER))`,
		db.JSON(catalog.TopLevelTypes()), newestOfType))
	if err != nil {
		return nil, err
	}
	return titlesWith(read, ids)
}

// distinct leaves out the zero id too.
func distinct(ids []db.ID) []db.ID {
	return slices.DeleteFunc(slices.Compact(slices.SortedFunc(slices.Values(ids), db.ID.Compare)), db.ID.IsZero)
}

// link leads from a title to another that tells its story.
type link struct {
	from, to db.ID
	// relation is what the other is: same_story, original or adaptation.
	relation string
}

// linksFrom gives those of the earlier titles first. Each has a share, so that a long comic cannot take them all.
func linksFrom(read db.Reader, ids []db.ID, w welcome) ([]link, error) {
	const ofOneTitle = 4
	var links []link
	taken := map[db.ID]int{}
	err := read.Query(`
		SELECT unhex(l.value), w.id, l.relation FROM (
			SELECT wanted.key, wanted.value, other_work_id AS id, iif(link_type = 'adaptation', 'original', link_type) AS relation
			FROM json_each(?1) wanted CROSS JOIN main.work_links ON work_id = unhex(wanted.value)
			UNION ALL SELECT wanted.key, wanted.value, work_id, link_type
			FROM json_each(?1) wanted CROSS JOIN main.work_links ON other_work_id = unhex(wanted.value)) l
		CROSS JOIN works w ON w.id = l.id WHERE l.relation <> 'none' AND `+w("l.id")+`
		ORDER BY l.key, w.ordinal_sort, w.year, w.id`, db.IDs(ids)).Each(func(row db.Row) error {
		var l link
		err := row.Scan(&l.from, &l.to, &l.relation)
		if taken[l.from]++; taken[l.from] <= ofOneTitle && len(links) < linksAtMost {
			links = append(links, l)
		}
		return err
	})
	return links, err
}
