package metadata

import (
	"slices"

	"github.com/alcove-library/alcove/internal/platform/db"
)

// storeValues writes each value to the one table for its sort of field.
func storeValues(tx *db.Tx, work db.ID, values Values) {
	for _, value := range values {
		switch {
		case value.Field.MultiValued():
			for ordinal, one := range value.Values {
				tx.Exec(`INSERT INTO canonical_value_arrays (entity_id, key, ordinal, value, value_qid, source_id) VALUES (?, ?, ?, ?, ?, ?)`,
					work, value.Field, ordinal, one, db.OrNull(value.qid(ordinal)), value.Source)
			}
		case value.Field.Bridge():
			tx.Exec(`
				INSERT INTO bridge_ids (entity_id, id_type, id_value, provider_id, created_at) VALUES (?1, ?2, ?3, ?4, ?5)
				ON CONFLICT DO UPDATE SET id_value = ?3, provider_id = ?4, created_at = iif(id_value = ?3, created_at, ?5)`,
				work, value.Field, value.Values[0], value.Source, tx.Now)
		default:
			tx.Exec(`
				INSERT INTO canonical_values (entity_id, field_key, value, source_id, confidence, resolved_at)
				VALUES (?, ?, ?, ?, ?, ?)`, work, value.Field, value.Values[0], value.Source, value.Confidence, tx.Now)
		}
	}
}

// clearValues makes room for values, keeping only the bridge ids that they still have.
func clearValues(tx *db.Tx, work db.ID, values Values) {
	fields := make([]Field, len(values))
	for i, value := range values {
		fields[i] = value.Field
	}
	tx.Exec(`DELETE FROM canonical_values WHERE entity_id = ?`, work)
	tx.Exec(`DELETE FROM canonical_value_arrays WHERE entity_id = ?`, work)
	tx.Exec(`DELETE FROM bridge_ids WHERE entity_id = ? AND id_type NOT IN (SELECT value FROM json_each(?))`, work, db.JSON(fields))
}

// Stored returns a Work's canonical values and bridge ids. Confidence is left out.
func Stored(read db.Reader, work db.ID) (Values, error) {
	var values Values
	err := read.Query(`
		SELECT field_key, 0, value, NULL, source_id FROM canonical_values WHERE entity_id = ?1
		UNION ALL SELECT key, ordinal, value, value_qid, source_id FROM canonical_value_arrays WHERE entity_id = ?1
		UNION ALL SELECT id_type, 0, id_value, NULL, provider_id FROM bridge_ids WHERE entity_id = ?1
		ORDER BY 1, 2`, work).Each(func(row db.Row) error {
		var value Value
		var ordinal int
		var text, qid string
		if err := row.Scan(&value.Field, &ordinal, &text, &qid, &value.Source); err != nil {
			return err
		}
		if ordinal == 0 {
			values = append(values, value)
		}
		last := &values[len(values)-1]
		last.Values, last.QIDs = append(last.Values, text), append(last.QIDs, qid)
		return nil
	})
	return values, err
}

func (v Value) qid(i int) string {
	if v.QIDs == nil {
		return ""
	}
	return v.QIDs[i]
}

func (v Value) same(other Value) bool {
	if v.Field != other.Field || !slices.Equal(v.Values, other.Values) {
		return false
	}
	for i := range v.Values {
		if v.qid(i) != other.qid(i) {
			return false
		}
	}
	return true
}
