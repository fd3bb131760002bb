package universe

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// arrange makes a change to the facts, and works out what follows from it.
func (u *Universes) arrange(ctx context.Context, call *access.Call, works []db.ID, change func(*db.Tx) error) error {
	return call.Curate(ctx, works, func(tx *db.Tx) error {
		if err := cmp.Or(topLevel(tx, works), change(tx)); err != nil {
			return err
		}
		return cmp.Or(story.Arrange(tx, u.catalog), u.changed(ctx, tx))
	})
}

func topLevel(read db.Reader, works []db.ID) error {
	for _, id := range works {
		work, _, err := catalog.Get(read, id)
		if err != nil || !work.Ready || !slices.Contains(catalog.TopLevelTypes(), work.Type) {
			return cmp.Or(err, problem.Invalid("%s is not a whole title that is on the shelves. Choose its show or album instead.", work.Title))
		}
	}
	return nil
}

// UniverseWords name and describe a Universe.
type UniverseWords struct { //nolint:revive // its name in the API
	Title       string `json:"title" maxLength:"200" doc:"Empty goes back to its source's."`
	Description string `json:"description,omitempty" maxLength:"5000" doc:"Empty goes back to its source's."`
}

// NewUniverse needs a title or more, since a Universe is seen only through its titles.
type NewUniverse struct {
	UniverseWords
	WorkIDs []db.ID `json:"work_ids" minItems:"1" maxItems:"500"`
}

var errNoName = problem.Invalid("It needs a name.")

func (u *Universes) create(ctx context.Context, call *access.Call, in *struct{ Body NewUniverse }) (UniverseDetail, error) {
	root := story.Root{QID: story.Local(db.NewID().String()), Label: oneLine(in.Body.Title), Description: strings.TrimSpace(in.Body.Description), Level: story.Universe}
	if root.Label == "" {
		return UniverseDetail{}, errNoName
	}
	err := u.arrange(ctx, call, in.Body.WorkIDs, func(tx *db.Tx) error {
		story.SaveRoot(tx, story.Person, root)
		for _, work := range in.Body.WorkIDs {
			story.Place(tx, work, root.QID)
		}
		return nil
	})
	var made access.ByID
	if err == nil {
		err = call.Read(ctx).Query(`SELECT id FROM collections WHERE universe_qid = ?`, root.QID).Scan(&made.ID)
	}
	if err != nil {
		return UniverseDetail{}, err
	}
	return getUniverse(ctx, call, &made)
}

func (u *Universes) describe(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body UniverseWords
}) error {
	d, err := find(call.Read(ctx), in.ID)
	title, description := oneLine(in.Body.Title), strings.TrimSpace(in.Body.Description)
	if err != nil || (title == "" && d.Source == string(story.Person)) {
		return cmp.Or(err, errNoName)
	}
	return u.arrange(ctx, call, nil, func(tx *db.Tx) error {
		if d.Source == string(story.Person) {
			story.SaveRoot(tx, story.Person, story.Root{QID: d.qid, Label: title, Description: description, Level: story.Universe})
		} else {
			story.OverrideRoot(tx, d.qid, title, description)
		}
		return nil
	})
}

func (u *Universes) delete(ctx context.Context, call *access.Call, in *access.ByID) error {
	d, err := find(call.Read(ctx), in.ID)
	if err != nil || d.Source != string(story.Person) {
		return cmp.Or(err, problem.Conflict("This Universe comes from Wikidata or a lore file, and would come back. Take its titles out instead."))
	}
	return u.arrange(ctx, call, nil, func(tx *db.Tx) error {
		story.DeleteRoot(tx, d.qid)
		return nil
	})
}

// Membership changes which titles a Universe holds. Nothing automatic changes it back.
type Membership struct {
	Add    []db.ID `json:"add,omitempty" maxItems:"500" doc:"They leave any other Universe."`
	Remove []db.ID `json:"remove,omitempty" maxItems:"500"`
}

func (u *Universes) changeWorks(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body Membership
}) error {
	d, err := find(call.Read(ctx), in.ID)
	held, failure := worksIn(call.Read(ctx), in.ID)
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	staying := slices.ContainsFunc(held, func(id db.ID) bool { return !slices.Contains(in.Body.Remove, id) })
	if !staying && len(in.Body.Add) == 0 && d.Source == string(story.Person) {
		return problem.Conflict("A Universe needs a title. To be rid of it, delete it.")
	}
	return u.arrange(ctx, call, slices.Concat(in.Body.Add, in.Body.Remove), func(tx *db.Tx) error {
		for _, work := range in.Body.Remove {
			if slices.Contains(held, work) {
				story.Place(tx, work, "")
			}
		}
		for _, work := range in.Body.Add {
			story.Place(tx, work, d.qid)
		}
		return nil
	})
}

func (u *Universes) handBack(ctx context.Context, call *access.Call, in *access.ByID) error {
	return u.arrange(ctx, call, []db.ID{in.ID}, func(tx *db.Tx) error {
		story.Unplace(tx, in.ID)
		return nil
	})
}

// Linking is a person's word on how another title stands to this one.
type Linking struct {
	WorkID db.ID  `json:"work_id"`
	Type   string `json:"type" enum:"same_story,original,adaptation,none,automatic" doc:"The other title is the same story in another format; what this one adapts; an adaptation of this one; unrelated; or for Alcove to judge."`
}

func (u *Universes) link(ctx context.Context, call *access.Call, in *struct {
	ID   db.ID `path:"id"`
	Body Linking
}) error {
	return u.arrange(ctx, call, []db.ID{in.ID, in.Body.WorkID}, func(tx *db.Tx) error {
		switch this, other := in.ID, in.Body.WorkID; {
		case this == other:
			return problem.Invalid("A title cannot be linked to itself.")
		case in.Body.Type == "automatic":
			story.Unlink(tx, this, other)
		case in.Body.Type == "original":
			story.Link(tx, this, other, story.Adaptation)
		default:
			story.Link(tx, other, this, story.LinkType(in.Body.Type))
		}
		return nil
	})
}
