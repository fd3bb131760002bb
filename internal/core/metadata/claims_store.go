package metadata

import (
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const claimKey = `entity_id = ?1 AND field_key = ?2 AND source_id = ?3 AND origin_id = coalesce(?4, x'') AND value = ?5`

// Claims returns all that has been said of a Work.
func Claims(read db.Reader, work db.ID) ([]Claim, error) {
	return db.Collect(read.Query(`
		SELECT field_key, value, value_qid, source_language, source_id, confidence, is_user_lock, origin_id, ordinal, created_at, confirmed_at
		FROM metadata_claims WHERE entity_id = ?`, work),
		func(c *Claim) []any {
			return []any{
				&c.Field, &c.Value, &c.QID, &c.Language, &c.Source, &c.Confidence, &c.Locked,
				&c.Origin, &c.Ordinal, &c.CreatedAt, &c.ConfirmedAt,
			}
		})
}

// Own returns what a Work would be had no provider spoken. Without edits, it is what its files alone say.
// A name that Local AI has cleaned counts as an edit, so that the title is looked up by it.
func Own(read db.Reader, work db.ID, withEdits bool) (Values, error) {
	claims, err := Claims(read, work)
	claims = slices.DeleteFunc(claims, func(c Claim) bool {
		if c.Source == Person || (c.Source == LocalAI && (c.Field == Title || c.Field == Year)) {
			return !withEdits
		}
		return c.Source.Provider()
	})
	return Resolve(claims, "", Priorities{}, time.Time{}), err
}

// Origins lists the files and directories whose claims on a Work are on record.
func Origins(read db.Reader, work db.ID) ([]db.ID, error) {
	return db.Column[db.ID](read.Query(`SELECT DISTINCT origin_id FROM metadata_claims WHERE entity_id = ? AND origin_id <> x''`, work))
}

// record stores a statement. It returns the Work's claims as they now stand,
// and whether the cascade could come out differently.
func record(tx *db.Tx, work db.ID, held []Claim, statement Statement) (_ []Claim, changed bool) {
	stated := numbered(statement)
	held = slices.DeleteFunc(held, func(old Claim) bool {
		if !statement.replaces(&old) || indexOf(stated, &old) >= 0 {
			return false
		}
		tx.Exec(`DELETE FROM metadata_claims WHERE `+claimKey, work, old.Field, old.Source, old.Origin, old.Value)
		changed = true
		return true
	})
	for _, claim := range stated {
		i := indexOf(held, &claim)
		if i < 0 {
			claim.CreatedAt = tx.Now
			tx.Exec(`
				INSERT INTO metadata_claims
					(entity_id, field_key, source_id, origin_id, value, ordinal, confidence, is_user_lock, created_at, value_qid, source_language)
				VALUES (?, ?, ?, coalesce(?, x''), ?, ?, ?, ?, ?, ?, ?)`,
				work, claim.Field, claim.Source, claim.Origin, claim.Value, claim.Ordinal, claim.Confidence, claim.Locked, tx.Now,
				db.OrNull(claim.QID), db.OrNull(claim.Language))
			held, changed = append(held, claim), true
			continue
		}
		// A repeated claim adds no row. A provider's is fresh again; a file's never went stale.
		claim.CreatedAt, claim.ConfirmedAt = held[i].CreatedAt, held[i].ConfirmedAt
		if claim.Source.Provider() {
			if held[i].lastHeard().Equal(tx.Now) { // neither is the later word
				claim.Confidence, claim.Ordinal = max(claim.Confidence, held[i].Confidence), min(claim.Ordinal, held[i].Ordinal)
			}
			claim.ConfirmedAt = tx.Now
		}
		if claim != held[i] {
			tx.Exec(`
				UPDATE metadata_claims SET ordinal = ?6, confidence = ?7, is_user_lock = ?8, confirmed_at = ?9, value_qid = ?10, source_language = ?11
				WHERE `+claimKey,
				work, claim.Field, claim.Source, claim.Origin, claim.Value, claim.Ordinal, claim.Confidence, claim.Locked, claim.ConfirmedAt,
				db.OrNull(claim.QID), db.OrNull(claim.Language))
			held[i], changed = claim, true
		}
	}
	return held, changed
}

// numbered gives each claim its origin and ordinal, dropping the empty and the repeated.
func numbered(statement Statement) []Claim {
	claims := make([]Claim, 0, len(statement.Claims))
	for _, claim := range statement.Claims {
		claim.Origin, claim.Ordinal = statement.Origin, 0
		claim.Locked = claim.Locked && claim.Source == Person
		if (claim.Value == "" && !claim.Locked) || indexOf(claims, &claim) >= 0 {
			continue
		}
		for i := range claims {
			if claims[i].Field == claim.Field && claims[i].Source == claim.Source {
				claim.Ordinal++
			}
		}
		claims = append(claims, claim)
	}
	return claims
}

func (s Statement) replaces(old *Claim) bool {
	if !s.Origin.IsZero() {
		return old.Origin == s.Origin
	}
	if old.Source.Provider() {
		named := slices.Contains(s.Replacing, old.Source) || (old.Source != LocalAI && slices.Contains(s.Replacing, AnyProvider))
		return named && (len(s.Within) == 0 || slices.Contains(s.Within, old.Field))
	}
	return old.Source == Person &&
		slices.ContainsFunc(s.Claims, func(claim Claim) bool { return claim.Source == Person && claim.Field == old.Field })
}

func indexOf(claims []Claim, c *Claim) int {
	for i := range claims {
		if other := &claims[i]; other.Field == c.Field && other.Value == c.Value && other.Source == c.Source && other.Origin == c.Origin {
			return i
		}
	}
	return -1
}

// Lock returns the claims by which a person settles a field. No values keeps it blank.
func Lock(field Field, values ...string) []Claim {
	if len(values) == 0 {
		values = []string{""}
	}
	claims := make([]Claim, len(values))
	for i, value := range values {
		claims[i] = Claim{Field: field, Value: value, Source: Person, Confidence: 1, Locked: true}
	}
	return claims
}

// Unlock returns the claims by which a person hands fields back to the cascade.
func Unlock(fields ...Field) []Claim {
	claims := make([]Claim, len(fields))
	for i, field := range fields {
		claims[i] = Claim{Field: field, Source: Person}
	}
	return claims
}

// EditsOf returns the values of a Work's locked fields.
func EditsOf(read db.Reader, work db.ID) (catalog.Edits, error) {
	claims, err := Claims(read, work)
	slices.SortFunc(claims, func(a, b Claim) int { return firstStated(&a, &b) })
	edits := catalog.Edits{}
	for _, claim := range claims {
		if claim.Locked {
			edits[string(claim.Field)] = append(edits[string(claim.Field)], claim.Value)
		}
	}
	return edits, err
}
