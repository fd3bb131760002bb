package story

import (
	"regexp"

	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// LinkType is how two Works stand to each other.
type LinkType string

// The types. Unrelated is a person's word against a link that would be made.
const (
	SameStory  LinkType = "same_story"
	Adaptation LinkType = "adaptation"
	Unrelated  LinkType = "none"
)

// pair is two Works, the lower id first.
type pair [2]db.ID

func pairOf(a, b db.ID) pair {
	if b.Compare(a) < 0 {
		return pair{b, a}
	}
	return pair{a, b}
}

type link struct {
	work, other db.ID
	linkType    LinkType
	source      string
}

func (l link) store(tx *db.Tx) {
	Unlink(tx, l.work, l.other)
	tx.Exec(`INSERT INTO work_links VALUES (?, ?, ?, ?, ?)`, l.work, l.other, l.linkType, l.source, l.source == string(Person))
}

// Link stores a person's word on two Works. For an Adaptation, work adapts other.
func Link(tx *db.Tx, work, other db.ID, linkType LinkType) {
	link{work, other, linkType, string(Person)}.store(tx)
}

// Unlink forgets any link between two Works. Arrange makes it again if their sources say so.
func Unlink(tx *db.Tx, a, b db.ID) {
	tx.Exec(`DELETE FROM work_links WHERE (work_id = ?1 AND other_work_id = ?2) OR (work_id = ?2 AND other_work_id = ?1)`, a, b)
}

// links is those that should exist. The first word on a pair stands.
type links map[pair]link

func (ls links) add(l link) {
	key := pairOf(l.work, l.other)
	if l.linkType == SameStory {
		l.work, l.other = key[0], key[1]
	}
	if _, spoken := ls[key]; !spoken && l.work != l.other {
		ls[key] = l
	}
}

// relink makes work_links what its sources now say, and returns it.
func relink(tx *db.Tx, told []told) (links, error) {
	held, err := db.Collect(tx.Query(`SELECT work_id, other_work_id, link_type, source FROM work_links`),
		func(l *link) []any { return []any{&l.work, &l.other, &l.linkType, &l.source} })
	if err != nil {
		return nil, err
	}
	wanted, stands := links{}, map[link]bool{}
	for _, l := range held {
		if stands[l] = true; l.source == string(Person) {
			wanted[pairOf(l.work, l.other)] = l
		}
	}
	wanted.addByStory(told)
	if err := wanted.addByTags(tx); err != nil {
		return nil, err
	}
	for _, l := range held {
		if _, still := wanted[pairOf(l.work, l.other)]; !still {
			Unlink(tx, l.work, l.other)
		}
	}
	for _, l := range wanted {
		if !stands[l] {
			l.store(tx)
		}
	}
	return wanted, nil
}

func (ls links) addByStory(all []told) {
	tellers := map[string][]told{}
	for _, t := range all {
		tellers[t.QID] = append(tellers[t.QID], t)
	}
	for _, t := range all {
		for _, other := range tellers[t.QID] {
			if other.mediaType != t.mediaType {
				ls.add(link{t.Work, other.Work, SameStory, t.source.Sort()})
			}
		}
		for _, original := range t.BasedOn {
			for _, other := range tellers[original] {
				ls.add(link{t.Work, other.Work, Adaptation, t.source.Sort()})
			}
		}
	}
}

// editionWords is what a publisher adds to a title without its being another book.
var editionWords = regexp.MustCompile(`(?i)\s*(?:[(\[][^()\[\]]*[)\]]|[:,-]\s*(?:a novel|a memoir|(?:un)?abridged))\s*$`)

// subtitle follows a colon.
var subtitle = regexp.MustCompile(`\s*:.*$`)

// addByTags links an ebook and an audiobook of one title and author. A subtitle
// may be missing from one of them, but two different ones are two books, as are two places in a Series.
func (ls links) addByTags(read db.Reader) error {
	type book struct {
		id       db.ID
		audio    bool
		title    string
		authors  []string
		position *float64
	}
	books, err := db.Collect(read.Query(`
		SELECT id, work_type = 'audiobook', title, creators, position FROM works
		WHERE parent_id IS NULL AND +ready_at IS NOT NULL AND work_type IN ('book', 'audiobook')
			AND library_id IN (SELECT id FROM libraries WHERE area = 'read' OR kind = 'audiobooks')
			AND EXISTS (SELECT 1 FROM libraries WHERE kind = 'audiobooks')`),
		func(b *book) []any { return []any{&b.id, &b.audio, &b.title, db.JSON(&b.authors), &b.position} })
	alike := map[string][]book{}
	for _, b := range books {
		b.title = editionWords.ReplaceAllString(b.title, "")
		for _, author := range b.authors {
			key := fold.Key(subtitle.ReplaceAllString(b.title, "")) + "|" + fold.Key(author)
			for _, other := range alike[key] {
				sameTitle := fold.Key(b.title) == fold.Key(other.title)
				oneSubtitle := subtitle.MatchString(b.title) != subtitle.MatchString(other.title)
				samePlace := b.position == nil || other.position == nil || *b.position == *other.position
				if other.audio != b.audio && (sameTitle || oneSubtitle) && samePlace {
					ls.add(link{b.id, other.id, SameStory, "tags"})
				}
			}
			alike[key] = append(alike[key], b)
		}
	}
	return err
}
