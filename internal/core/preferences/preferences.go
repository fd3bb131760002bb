// Package preferences keeps the choices that follow a person to every device.
package preferences

import (
	"github.com/alcove-library/alcove/internal/core/household"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Preferences is all of one person's choices.
type Preferences struct {
	Hero      Hero      `json:"hero"`
	Languages Languages `json:"languages"`
	AutoSkip  AutoSkip  `json:"auto_skip"`
	Grids     []Grid    `json:"grids" doc:"Only those whose order has been chosen."`
}

// Hero narrows what the banner of Home may show.
type Hero struct {
	Enabled       bool `json:"enabled"`
	SlideCount    int  `json:"slide_count" minimum:"1" maximum:"5"`
	Watch         bool `json:"watch"`
	Read          bool `json:"read"`
	Listen        bool `json:"listen"`
	ContinuedOnly bool `json:"continued_only" doc:"Only titles that have been started."`
}

// Allows reports whether titles of an area may be shown.
func (h Hero) Allows(area household.Area) bool {
	return map[household.Area]bool{household.Watch: h.Watch, household.Read: h.Read, household.Listen: h.Listen}[area]
}

// Languages says which tracks a video starts with.
type Languages struct {
	Audio           string `json:"audio" pattern:"^([a-z]{2,3})?$" doc:"A language code, or empty for each video's own."`
	Subtitles       string `json:"subtitles" pattern:"^([a-z]{2,3})?$" doc:"A language code; off; or empty for only when they are needed."`
	HearingImpaired bool   `json:"hearing_impaired" doc:"Prefer subtitles that describe sounds."`
}

// AutoSkip says which segments of a video the player passes over without asking.
type AutoSkip struct {
	Intro   bool `json:"intro"`
	Recap   bool `json:"recap"`
	Credits bool `json:"credits"`
	Advert  bool `json:"advert"`
}

// Grid is the order last chosen on one grid.
type Grid struct {
	Grid string `json:"grid" enum:"watch,read,listen,my-list,liked"`
	Sort string `json:"sort" enum:"added,title,year,played"`
}

// Get returns the choices of the person that read belongs to.
func Get(read db.Reader) (p Preferences, err error) {
	if p.Hero, err = HeroOf(read); err != nil {
		return p, err
	}
	l := &p.Languages
	if _, err := read.Query(`SELECT audio, subtitles, hearing_impaired FROM profile_languages`).Find(&l.Audio, &l.Subtitles, &l.HearingImpaired); err != nil {
		return p, err
	}
	s := &p.AutoSkip
	if _, err := read.Query(`SELECT intro, recap, credits, advert FROM profile_skip_settings`).Find(&s.Intro, &s.Recap, &s.Credits, &s.Advert); err != nil {
		return p, err
	}
	p.Grids, err = db.Collect(read.Query(`SELECT grid_key, sort FROM profile_grid_preferences ORDER BY grid_key`),
		func(g *Grid) []any { return []any{&g.Grid, &g.Sort} })
	return p, err
}

// HeroOf returns that person's settings for the hero.
func HeroOf(read db.Reader) (Hero, error) {
	h := Hero{Enabled: true, SlideCount: 5, Watch: true, Read: true, Listen: true}
	_, err := read.Query(`SELECT hero_enabled, slide_count, allow_watch, allow_read, allow_listen, continued_only FROM profile_hero_settings`).
		Find(&h.Enabled, &h.SlideCount, &h.Watch, &h.Read, &h.Listen, &h.ContinuedOnly)
	return h, err
}

// PreferencesChange replaces the parts that it has.
type PreferencesChange struct { //nolint:revive // its name is also the API's
	Hero      *Hero      `json:"hero,omitempty"`
	Languages *Languages `json:"languages,omitempty"`
	AutoSkip  *AutoSkip  `json:"auto_skip,omitempty"`
	Grids     []Grid     `json:"grids,omitempty" maxItems:"5" doc:"The grids that are not named stay as they are."`
}

// Save makes a change.
func Save(tx *db.Tx, profile db.ID, change PreferencesChange) {
	if h := change.Hero; h != nil {
		tx.Exec(`INSERT OR REPLACE INTO profile_hero_settings VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			profile, h.Enabled, h.SlideCount, h.Watch, h.Read, h.Listen, h.ContinuedOnly, tx.Now)
	}
	if l := change.Languages; l != nil {
		tx.Exec(`INSERT OR REPLACE INTO profile_languages VALUES (?, ?, ?, ?, ?)`, profile, l.Audio, l.Subtitles, l.HearingImpaired, tx.Now)
	}
	if s := change.AutoSkip; s != nil {
		tx.Exec(`INSERT OR REPLACE INTO profile_skip_settings VALUES (?, ?, ?, ?, ?, ?)`, profile, s.Intro, s.Recap, s.Credits, s.Advert, tx.Now)
	}
	for _, g := range change.Grids {
		tx.Exec(`INSERT OR REPLACE INTO profile_grid_preferences VALUES (?, ?, ?, ?)`, profile, g.Grid, g.Sort, tx.Now)
	}
}
