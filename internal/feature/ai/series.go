package ai

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/provider/chat"
)

const (
	// unnumbered leaves out videos, whose Series is a channel or a folder, and a title that is alone in its Series.
	unnumbered = `+w.work_type IN ('book', 'audiobook', 'comic', 'movie') AND w.position IS NULL
		AND EXISTS (SELECT 1 FROM collection_items WHERE collection_id = w.collection_id AND work_id <> w.id)`
	// longestSeries is as many titles as a small model can keep in mind.
	longestSeries = 26
)

// lacksNumber is false of a title in a provider's Series, which only that provider numbers.
func (t title) lacksNumber() bool {
	return !t.hasWord(metadata.SeriesPosition) && !t.hasWord(metadata.Volume) && !t.hasWord(metadata.SeriesKey)
}

func askOrder(read db.Reader, t title) (*question, error) {
	if !t.lacksNumber() {
		return nil, nil
	}
	// Only those that are seen by just the same people, so that no number tells of a hidden title.
	members, err := db.Column[db.ID](read.Query(`
		SELECT id FROM works WHERE collection_id = ? AND +library_id = ? AND +rating_age = ? AND +ready_at IS NOT NULL ORDER BY +id LIMIT ?`,
		t.SeriesID, t.LibraryID, t.RatingAge, longestSeries+1))
	if len(members) < 2 || len(members) > longestSeries {
		return nil, err
	}
	q := &question{}
	var series, list string
	taken, lettered, numbers := map[float64]bool{}, map[string]db.ID{}, map[string]*chat.Schema{}
	for _, id := range members {
		member, err := loadTitle(read, id)
		if err != nil || !member.isNamed() {
			return nil, err
		}
		if series == "" {
			series = member.sendable.One(metadata.Series)
		}
		if member.lacksNumber() {
			letter := string(rune('A' + len(lettered)))
			q.about, lettered[letter], numbers[letter] = append(q.about, id), id, chat.Whole(999)
			list += "\n" + letter + ": " + member.heading()
		} else if number := member.sendable.Number(metadata.SeriesPosition); number != nil {
			taken[*number] = true
			list += fmt.Sprintf("\nNumber %v: %s", *number, member.heading())
		}
	}
	q.Question = chat.Question{
		Instructions: "You are given some titles of one series. Those with a letter have no number yet. Give each letter its number in the whole series, " +
			"from 1, going by what you know of the series, or else by the years. No two titles share a number. Give 0 where you cannot tell.",
		Text: "Series: " + cut(series, 200) + list, MaxTokens: 50 + 15*len(numbers), Schema: chat.Object(numbers),
	}
	q.claims = func(text json.RawMessage) (map[db.ID][]metadata.Claim, error) {
		claims := map[db.ID][]metadata.Claim{}
		return claims, reading(func(answer map[string]int) error {
			for letter, number := range answer {
				if taken[float64(number)] && number != 0 {
					clear(claims)
					return chat.Dropped("it gave two titles one number")
				} else if taken[float64(number)] = true; number != 0 {
					claims[lettered[letter]] = claiming(metadata.SeriesPosition, strconv.Itoa(number))
				}
			}
			return nil
		})(text)
	}
	return q, nil
}
