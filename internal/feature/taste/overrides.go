package taste

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

const overridesAtMost = 200

// Action is what a person has done to a part of their taste.
type Action string

// The actions. None takes either of the others back.
const (
	Added   Action = "added"
	Removed Action = "removed"
	None    Action = "none"
)

// TasteOverride is a person's own word on a genre, a mood or an era. What is learned is never changed by it.
type TasteOverride struct { //nolint:revive // the API names its schemas after their types alone
	Group  Group  `json:"group" enum:"genre,mood,era"`
	Name   string `json:"name" maxLength:"200" doc:"An era is a decade, such as 1980s."`
	Action Action `json:"action" enum:"added,removed,none" doc:"What is removed no longer counts for or against a title. None takes either back."`
}

func (o TasteOverride) trait() trait { return traitOf(o.Group, o.Name) }

// overrides returns the reader's own, the latest first. An import may have brought more than are allowed.
func overrides(read db.Reader) ([]TasteOverride, error) {
	return db.Collect(read.Query(`
		SELECT taste_group, name, action FROM profile_taste_overrides ORDER BY updated_at DESC, taste_group, value LIMIT CAST(? AS INTEGER)`, overridesAtMost),
		func(o *TasteOverride) []any { return []any{&o.Group, &o.Name, &o.Action} })
}

var decade = regexp.MustCompile(`^(?i:the )?([1-9]\d{2,3})(?:['’]?[sS])?$`)

// meant returns the names, as titles are known by them, that the override stands for.
func (o TasteOverride) meant() ([]string, error) {
	name := strings.TrimSpace(o.Name)
	switch year := decade.FindStringSubmatch(name); {
	case name == "" || strings.ContainsFunc(name, unicode.IsControl):
		return nil, problem.Invalid("Give the %s a name, on one line.", o.Group)
	case o.Group == Era && year == nil:
		return nil, problem.Invalid("An era is a decade, such as 1980s.")
	case o.Group == Era:
		return []string{year[1][:len(year[1])-1] + "0s"}, nil
	case o.Group == Genre && genresIn(name) == nil:
		return nil, problem.Invalid("%q says too little about a title to go by. Choose a narrower genre.", name)
	case o.Group == Genre:
		return genresIn(name), nil
	default:
		return []string{name}, nil
	}
}

func (o TasteOverride) save(tx *db.Tx, profile db.ID) error {
	names, err := o.meant()
	for _, name := range names {
		key := traitOf(o.Group, name).key()
		tx.Exec(`DELETE FROM profile_taste_overrides WHERE profile_id = ? AND taste_group = ? AND value = ?`, profile, o.Group, key)
		if o.Action != None {
			tx.Exec(`INSERT INTO profile_taste_overrides VALUES (?, ?, ?, ?, ?, ?)`, profile, o.Group, key, name, o.Action, tx.Now)
		}
	}
	var count int
	if err = cmp.Or(err, tx.Query(`SELECT count(*) FROM profile_taste_overrides`).Scan(&count)); err == nil && count > overridesAtMost && o.Action != None {
		return problem.Invalid("You can add and remove %d things in all. Take one back first.", overridesAtMost)
	}
	return err
}
