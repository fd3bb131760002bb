package browse

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// PersonDetail is a person's page.
type PersonDetail struct {
	shelf.Person
	WikidataID        string          `json:"wikidata_id,omitempty"`
	Description       string          `json:"description,omitempty"`
	DescriptionURL    string          `json:"description_url,omitempty" doc:"The Wikipedia article that it is quoted from, under CC BY-SA."`
	BirthDate         string          `json:"birth_date,omitempty" doc:"To the year, month or day."`
	BirthPlace        string          `json:"birth_place,omitempty"`
	DeathDate         string          `json:"death_date,omitempty"`
	DeathPlace        string          `json:"death_place,omitempty"`
	Nationality       string          `json:"nationality,omitempty"`
	PortraitCredit    string          `json:"portrait_credit,omitempty"`
	PortraitCreditURL string          `json:"portrait_credit_url,omitempty"`
	Aliases           []PersonAlias   `json:"aliases"`
	Related           []RelatedPerson `json:"related" doc:"Those who are credited in a title too."`
	Credits           []CreditCount   `json:"credits" doc:"What they have done, across media."`
	Liked             bool            `json:"liked"`
	Rating            int             `json:"rating" doc:"Your 1 to 5 stars, or 0 for none."`
}

// PersonAlias is another name of someone's.
type PersonAlias struct {
	Name string `json:"name"`
	Type string `json:"type" enum:"pseudonym,birth_name,wikidata_alias,spelling"`
}

// RelatedPerson is someone's pen name, the writer behind one, their group, or its member.
type RelatedPerson struct {
	ID       db.ID  `json:"id"`
	Name     string `json:"name"`
	Relation string `json:"relation" enum:"pen_name,pen_name_of,member_of,has_member"`
}

// CreditCount is how many titles of one type credit someone in one role.
type CreditCount struct {
	Role  format.Role  `json:"role"`
	Type  catalog.Type `json:"type"`
	Count int          `json:"count"`
}

func getPerson(ctx context.Context, call *access.Call, in *access.ByID) (d PersonDetail, err error) {
	read := call.Read(ctx)
	if d.Person, err = only(shelf.People(read, []db.ID{in.ID})); err != nil {
		return d, err
	}
	err = read.Query(`
		SELECT p.wikidata_qid, p.description, p.description_url, p.birth_date, p.birth_place, p.death_date, p.death_place, p.nationality, a.credit, a.credit_url,
			m.liked_at IS NOT NULL, m.rating
		FROM persons p LEFT JOIN person_marks m ON m.person_id = p.id LEFT JOIN main.entity_assets a ON a.id = p.artwork_id WHERE p.id = ?`, d.ID).
		Scan(&d.WikidataID, &d.Description, &d.DescriptionURL, &d.BirthDate, &d.BirthPlace, &d.DeathDate, &d.DeathPlace, &d.Nationality,
			&d.PortraitCredit, &d.PortraitCreditURL, &d.Liked, &d.Rating)
	if err != nil {
		return d, err
	}
	// With min, the other columns are those of the most telling type.
	d.Aliases, err = db.Collect(read.Query(`
		SELECT alias, alias_type FROM (
			SELECT alias, alias_type, min(instr('pseudonym birth_name wikidata_alias spelling', alias_type)) AS rank
			FROM person_aliases WHERE person_id = ? AND match_key <> ? GROUP BY match_key) ORDER BY rank, alias`, d.ID, fold.Key(d.Name)),
		func(a *PersonAlias) []any { return []any{&a.Name, &a.Type} })
	if err != nil {
		return d, err
	}
	d.Related, err = db.Collect(read.Query(`
		SELECT p.id, p.name, kin.relation FROM (
			SELECT other.id, 'pen_name' AS relation FROM main.person_aliases a CROSS JOIN main.persons other ON other.match_key = a.match_key
				WHERE a.person_id = ?1 AND a.alias_type = 'pseudonym'
			UNION SELECT a.person_id, 'pen_name_of' FROM main.persons me CROSS JOIN main.person_aliases a ON a.match_key = me.match_key
				WHERE me.id = ?1 AND a.alias_type = 'pseudonym'
			UNION SELECT other.id, g.relation FROM main.person_groups g CROSS JOIN main.persons other ON other.wikidata_qid = g.other_qid
				WHERE g.person_id = ?1) kin
		CROSS JOIN persons p ON p.id = kin.id WHERE p.id <> ?1 ORDER BY kin.relation, p.name`, d.ID),
		func(r *RelatedPerson) []any { return []any{&r.ID, &r.Name, &r.Relation} })
	if err != nil {
		return d, err
	}
	d.Credits, err = db.Collect(read.Query(`
		SELECT r.role, w.work_type, count(*) FROM main.person_roles r CROSS JOIN works w ON w.id = r.work_id
		WHERE r.person_id = ? GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2`, d.ID),
		func(c *CreditCount) []any { return []any{&c.Role, &c.Type, &c.Count} })
	return d, err
}
