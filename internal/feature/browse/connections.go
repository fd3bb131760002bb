package browse

import (
	"cmp"
	"slices"

	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/wikidata"
)

const linksAtMost = 50

// Link is another owned title that tells the same story.
type Link struct {
	Work   shelf.Work `json:"work"`
	Type   string     `json:"type" enum:"same_story,original,adaptation" doc:"It is this story in another format, what this one adapts, or an adaptation of this one."`
	Source string     `json:"source" enum:"tags,wikidata,lore,person"`
}

// Source is a provider to credit.
type Source struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	URL  string `json:"url,omitempty" doc:"Its page about this."`
}

func (d *WorkDetail) connect(read db.Reader, curates bool) (err error) {
	if d.Universe, err = shelf.UniverseOf(read, d.top()); err != nil {
		return err
	}
	refused, err := db.Column[db.ID](read.Query(`
		SELECT other_work_id FROM main.work_links WHERE work_id = ?1 AND link_type = 'none' AND ?2
		UNION SELECT work_id FROM main.work_links WHERE other_work_id = ?1 AND link_type = 'none' AND ?2`, d.ID, curates))
	if err == nil {
		d.Unrelated, err = shelf.Works(read, refused)
	}
	if err != nil {
		return err
	}
	d.Links, err = db.Collect(read.Query(`
		SELECT w.id, l.type, l.source FROM (
			SELECT other_work_id AS id, iif(link_type = 'adaptation', 'original', link_type) AS type, source FROM main.work_links WHERE work_id = ?1
			UNION ALL SELECT work_id, link_type, source FROM main.work_links WHERE other_work_id = ?1) l
		CROSS JOIN works w ON w.id = l.id WHERE l.type <> 'none'
		ORDER BY l.type DESC, w.year, w.ordinal_sort, w.work_type DESC, w.id LIMIT CAST(?2 AS INTEGER)`, d.ID, linksAtMost),
		func(l *Link) []any { return []any{&l.Work.ID, &l.Type, &l.Source} })
	return cmp.Or(err, shelf.Fill(read, d.Links, func(l *Link) *shelf.Work { return &l.Work }))
}

// top is the show or album that a Work is part of, or else the Work itself.
func (d *WorkDetail) top() db.ID { return cmp.Or(d.Show, d.Parent, &shelf.WorkRef{ID: d.ID}).ID }

// credit lists each provider whose word or picture is on the page.
func (d *WorkDetail) credit(read db.Reader, values metadata.Values, names map[string]string) error {
	var matched Source
	if _, err := read.Query(`SELECT provider_id, page_url FROM identity_jobs WHERE work_id = ?`, d.top()).Find(&matched.ID, &matched.URL); err != nil {
		return err
	}
	used, err := db.Column[string](read.Query(`SELECT provider_id FROM entity_assets WHERE id IN (?, ?) AND provider_id IS NOT NULL`, d.ArtworkID, d.BackdropID))
	for _, value := range values {
		if value.Source.Provider() {
			used = append(used, string(value.Source))
		}
	}
	pages := map[string]string{matched.ID: matched.URL}
	if qid := values.One(metadata.Field(format.WikidataID)); wikidata.IsQID(qid) {
		pages[wikidata.ID] = wikidata.PageURL(qid)
	}
	if page := values.Of(metadata.DescriptionURL); page.Source != "" {
		pages[string(page.Source)] = page.Values[0]
	}
	slices.Sort(used)
	d.Sources = []Source{}
	for _, id := range slices.Compact(used) {
		plugin, failure := metadata.Source(id).PluginName(read)
		if failure != nil {
			return failure
		}
		source := Source{id, cmp.Or(names[id], plugin, id), pages[id]}
		if d.Sources = append(d.Sources, source); id == string(values.Of(metadata.Description).Source) {
			d.DescriptionSource = &source
		}
	}
	return err
}
