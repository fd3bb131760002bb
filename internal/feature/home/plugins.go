package home

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/preferences"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const linesOnSlide = 2

// wanted is true of a plugin, p, that the person has not switched off.
const wanted = `NOT EXISTS (SELECT 1 FROM profile_hero_plugin_switches s WHERE s.plugin_id = p.id)`

// nominations returns each plugin's strongest that passes the hero's own filter, strongest first.
func nominations(read db.Reader, types []catalog.Type) ([]Slide, error) {
	var ids []db.ID
	reasons := map[db.ID]shelf.PluginContribution{}
	err := read.Query(`
		SELECT d.subject_id, `+shelf.ContributionJSON+` FROM usable_plugins p CROSS JOIN main.plugin_display_contributions d ON d.id = (
			SELECT n.id FROM main.plugin_display_contributions n CROSS JOIN works w ON w.id = n.subject_id
			CROSS JOIN entity_assets a ON a.id = w.artwork_id AND a.source <> 'generated'
			WHERE n.plugin_id = p.id AND n.slot = 'home_hero_candidate' AND +w.work_type IN (SELECT value FROM json_each(?))
			ORDER BY n.strength DESC, n.id DESC LIMIT 1)
		WHERE `+wanted+` ORDER BY `+shelf.StrongestFirst, db.JSON(types)).Each(func(row db.Row) error {
		var id db.ID
		var reason shelf.PluginContribution
		err := row.Scan(&id, db.JSON(&reason))
		if !slices.Contains(ids, id) {
			ids, reasons[id] = append(ids, id), reason
		}
		return err
	})
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	works, err := shelf.Works(read, ids)
	if err != nil {
		return nil, err
	}
	slides, err := withResume(read, works)
	if err != nil {
		return nil, err
	}
	for i := range slides {
		reason := reasons[slides[i].Work.ID]
		slides[i].NominatedBy, slides[i].Lines = reason.PluginName, []shelf.PluginContribution{reason}
	}
	return illustrated(read, slides)
}

// admit gives nominees the last places, half of them at most. The other slides keep their order, and neither the first
// nor one that has been started gives way. A nominee that has a slide already keeps it.
func admit(slides, nominees, started []Slide, count int) []Slide {
	room := count / 2
	for _, nominee := range nominees {
		if at := indexOf(slides, nominee); at >= 0 {
			slides[at] = nominee
			continue
		}
		for last := len(slides) - 1; room > 0 && len(slides) == count && last > 0; last-- {
			if slides[last].NominatedBy == "" && indexOf(started, slides[last]) < 0 {
				slides = slices.Delete(slides, last, last+1)
			}
		}
		if room > 0 && len(slides) < count {
			slides, room = append(slides, nominee), room-1
		}
	}
	return slides
}

func indexOf(slides []Slide, of Slide) int {
	return slices.IndexFunc(slides, func(s Slide) bool { return s.Work.ID == of.Work.ID })
}

// withPlugins adds what plugins have left for the hero.
func withPlugins(read db.Reader, slides, started []Slide, types []catalog.Type, settings preferences.Hero) ([]Slide, error) {
	if !settings.ContinuedOnly {
		nominees, err := nominations(read, types)
		if err != nil {
			return nil, err
		}
		slides = admit(slides, nominees, started, settings.SlideCount)
	}
	err := read.Query(`
		SELECT slide.key, `+shelf.ContributionJSON+` FROM json_each(?) slide
		CROSS JOIN main.plugin_display_contributions d ON d.subject_id = unhex(slide.value) AND d.slot = 'home_hero'
		CROSS JOIN usable_plugins p ON p.id = d.plugin_id
		WHERE `+wanted+` ORDER BY `+shelf.StrongestFirst, db.IDs(idsOf(slides))).Each(func(row db.Row) error {
		var i int
		var line shelf.PluginContribution
		err := row.Scan(&i, db.JSON(&line))
		if len(slides[i].Lines) < linesOnSlide {
			slides[i].Lines = append(slides[i].Lines, line)
		}
		return err
	})
	return slides, err
}
