package sdk

// Slot is a place in Alcove's own screens that a plugin may put words in.
type Slot string

// The slots.
const (
	// HomeHero is a line on the Home slide of a top-level title, whenever it has one.
	HomeHero Slot = "home_hero"
	// HomeHeroCandidate nominates a top-level title for a Home slide, and says why.
	HomeHeroCandidate Slot = "home_hero_candidate"
	// ItemChip is a few words at the head of a title's page.
	ItemChip Slot = "item_chip"
	// ItemSection is a titled block on a title's page.
	ItemSection Slot = "item_section"
	// TileBadge is a word or two on a title's cover, on shelves and in grids.
	TileBadge Slot = "tile_badge"
	// SettingsStatus is a line under Settings › Status. It is about no title, and is left out while the plugin has the Vault.
	SettingsStatus Slot = "settings_status"
)

// The limits on Contributions. Lengths are in characters.
const (
	MaxContributionKey   = 64
	MaxContributionTitle = 80
	MaxContributionText  = 280
	MaxContributionIcon  = 40
	// MaxContributions is for each plugin. Past it, those that were shown longest ago go.
	MaxContributions = 2000
	// MaxContributionsInCall is for one call of Show.
	MaxContributionsInCall = 200
)

// Contribution is plain text that Alcove keeps and draws, without asking the plugin again.
type Contribution struct {
	Slot   Slot   `json:"slot"`
	WorkID string `json:"work_id,omitempty"`
	// Key is the plugin's own name for it. Another with the same Slot, WorkID and Key replaces it.
	Key   string `json:"key"`
	Title string `json:"title,omitempty"`
	Text  string `json:"text"`
	// Icon is award, book, calendar, check, clock, film, flame, heart, info, music, star, tag or warning. Any other draws none.
	Icon string `json:"icon,omitempty"`
	// Strength, from 0 to 100, orders the Contributions in one place.
	Strength int `json:"strength,omitempty"`
	// FromLocalAI marks words that a model wrote. Alcove sets it for the rest of a run in which Infer has answered.
	FromLocalAI bool `json:"from_local_ai,omitempty"`
}

// ShowRequest is what Show sends.
type ShowRequest struct {
	Contributions []Contribution `json:"contributions"`
}

// Withdrawal picks some of a plugin's Contributions. A field that is empty does not narrow it.
type Withdrawal struct {
	Slot   Slot   `json:"slot,omitempty"`
	WorkID string `json:"work_id,omitempty"`
	Key    string `json:"key,omitempty"`
}

// Show keeps all of the Contributions or, if any is at fault, none. Like Withdraw, it needs DisplaySlots.
func (h *Host) Show(contributions ...Contribution) error {
	return h.Call("display.show", ShowRequest{contributions}, nil)
}

// Withdraw takes Contributions away.
func (h *Host) Withdraw(w Withdrawal) error { return h.Call("display.withdraw", w, nil) }
