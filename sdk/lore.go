package sdk

// LoreSources says that an administrator may name, for each Universe, an address from which the plugin reads lore.
// The plugin may reach that address's host while it does, and at no other time.
type LoreSources struct {
	// Hint is shown under the field for the address.
	Hint string `json:"hint,omitempty"`
	// Sends says what the source is sent, in words that follow "It sends".
	Sends string `json:"sends"`
}

// The limits on Lore. What is beyond them is left out.
const (
	MaxLoreWorks       = 200
	MaxLoreEntities    = 1000
	MaxLoreRelations   = 50
	MaxLoreDescription = 1000
)

// LoreRequest asks for all that one source says of a Universe.
type LoreRequest struct {
	Universe string `json:"universe"`
	Address  string `json:"address"`
	// Works are the Universe's titles, oldest first.
	Works []Work `json:"works"`
}

// Lore replaces what the source said before. It is shown over the Universe, labelled, and moves no title.
type Lore struct {
	// Name and URL are the source's own.
	Name       string       `json:"name"`
	URL        string       `json:"url,omitempty"`
	Licence    string       `json:"licence,omitempty"`
	LicenceURL string       `json:"licence_url,omitempty"`
	Entities   []LoreEntity `json:"entities"`
}

// LoreEntity is someone or something in a story. One that appears in none of the request's Works is left out.
type LoreEntity struct {
	// Key stays the same from one reading to the next.
	Key string `json:"key"`
	// Type is character, place, group, event or object.
	Type string `json:"type"`
	Name string `json:"name"`
	// Description, Relations and URL may give any of its Appearances away, so each person is shown them once they have reached all.
	Description string           `json:"description,omitempty"`
	URL         string           `json:"url,omitempty"`
	Relations   []LoreRelation   `json:"relations,omitempty"`
	Appearances []LoreAppearance `json:"appearances"`
}

// LoreAppearance puts an entity in a Work.
type LoreAppearance struct {
	WorkID string `json:"work_id"`
	// Percent, or Season and Episode, say where it is first met, if that is known.
	Percent *float64 `json:"percent,omitempty"`
	Season  *int     `json:"season,omitempty"`
	Episode *int     `json:"episode,omitempty"`
	// Spoiler hides even that it is in the Work, until that is finished.
	Spoiler bool `json:"spoiler,omitempty"`
}

// LoreRelation reads "its Type is To". The types are those of a lore file, and To is another entity's Key.
type LoreRelation struct {
	Type string `json:"type"`
	To   string `json:"to"`
}
