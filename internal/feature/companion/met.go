package companion

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/feature/companion/names"
	"github.com/alcove-library/alcove/internal/feature/companion/textindex"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/fold"
)

// titlesOfEach bounds the other titles of a character, and of a performer.
const titlesOfEach = 6

const finishedFrom = 99.5

// Met is someone or something that the story has come to.
type Met struct {
	ID          db.ID      `json:"id" doc:"The entity's, unless it is name_only."`
	Type        string     `json:"type" enum:"character,place,group,object"`
	Name        string     `json:"name" doc:"No more of it than has been said."`
	NameOnly    bool       `json:"name_only" doc:"Who is meant has yet to be shown, so nothing more is told."`
	JustNamed   bool       `json:"just_named" doc:"In the last 45 seconds; or on this page, or in this chapter."`
	Line        string     `json:"line,omitempty" doc:"In which they have just been named."`
	LineSeconds *float64   `json:"line_seconds,omitempty"`
	Role        string     `json:"role,omitempty"`
	Description string     `json:"description,omitempty" doc:"It stops before any sentence with a name that has not been said."`
	Performers  []Actor    `json:"performers"`
	AlsoIn      []TitleRef `json:"also_in" doc:"Some of your other titles that they are in."`

	member  *textindex.Member
	recency float64
}

// Actor is someone who plays a character in this title.
type Actor struct {
	Name       string     `json:"name"`
	PersonID   *db.ID     `json:"person_id,omitempty" doc:"If a title credits them."`
	PortraitID *db.ID     `json:"portrait_id,omitempty"`
	AlsoIn     []TitleRef `json:"also_in" doc:"Some of your other titles that credit them."`
}

// TitleRef is a title in as few words as a cover needs.
type TitleRef struct {
	shelf.WorkRef
	ArtworkID db.ID `json:"artwork_id"`
}

// Tie reads "the subject's father is the object". It has no dates, which could tell how it ends.
type Tie struct {
	SubjectID db.ID  `json:"subject_id"`
	Type      string `json:"type" enum:"father,mother,spouse,child,sibling,partner,enemy,student_of,significant_person,member_of,allegiance,affiliation,educated_at,position,residence,creator,located_in,part_of,has_part,head,parent_organisation,conflict,occurs_at,participant,caused_by,causes"`
	ObjectID  db.ID  `json:"object_id"`
	Source    string `json:"source" enum:"wikidata,lore,person"`
}

// introduction works out what a profile may be told at one point of a title.
type introduction struct {
	read db.Reader
	top  db.ID
	reach
	// everything is true for a profile that does not hide spoilers.
	everything bool
	// stories holds this title's, and finished those that the profile has finished in another title, or by now in this one.
	stories, finished map[string]bool
	// elsewhere is the other titles of each entity, and known those of them that are finished.
	elsewhere, known map[db.ID][]db.ID
}

func (c Config) introduce(read db.Reader, s *Scene, top db.ID, cast textindex.Cast, r reach) error {
	boundary, err := story.BoundaryOf(read)
	if err != nil {
		return err
	}
	in := introduction{read: read, top: top, reach: r, everything: boundary == story.Everything}
	if err := in.survey(c, s.Universe); err != nil {
		return err
	}
	mentions := map[db.ID][]textindex.Mention{}
	for _, m := range r.mentions {
		mentions[m.Entity] = append(mentions[m.Entity], m)
	}
	told := []string{s.Work.Title, orZero(s.Work.Show).Title}
	for i := range cast {
		s.Cast = append(s.Cast, in.meet(&cast[i], mentions[cast[i].ID])...)
	}
	slices.SortFunc(s.Cast, func(a, b Met) int {
		return cmp.Or(cmp.Compare(b.recency, a.recency), cmp.Compare(fold.SortKey(a.Name), fold.SortKey(b.Name)), a.ID.Compare(b.ID))
	})
	for _, met := range s.Cast {
		told = append(told, met.Name)
	}
	for _, m := range r.mentions {
		told = append(told, m.Written)
	}
	var secrets names.Secrets
	if !in.everything {
		secrets = names.NewSecrets(cast.Bearers(), told)
	}
	for i := range s.Cast {
		met := &s.Cast[i]
		met.Description, met.Role = secrets.Censor(met.Description), secrets.Censor(met.Role)
		if !met.NameOnly && !in.everything {
			guises := met.member.Guises()
			met.Description, met.Role = guises.Censor(met.Description), guises.Censor(met.Role)
		}
	}
	for i := orZero(s.ChapterIndex) + 1; i < len(s.Chapters) && r.status == textindex.Ready; i++ {
		s.Chapters[i] = secrets.Mask(s.Chapters[i])
	}
	if s.Previous != nil && r.status == textindex.Ready {
		s.Previous.Description = secrets.Censor(s.Previous.Description)
	}
	if s.Ties, err = in.ties(s.Cast); err != nil {
		return err
	}
	return in.addTitles(s.Cast, secrets)
}

// survey looks over the titles of the Universe. Having finished this one before tells nothing here: the place alone counts.
func (in *introduction) survey(c Config, universe *shelf.Universe) error {
	type telling struct {
		work  db.ID
		story string
	}
	tellings, err := db.Collect(in.read.Query(`
		SELECT w.id, told.value FROM (SELECT ?1 AS id UNION SELECT work_id FROM collection_items WHERE collection_id = ?2) wanted
		CROSS JOIN works w ON w.id = wanted.id CROSS JOIN `+textindex.StoriesOfWork+`
		ORDER BY w.year, w.work_type, w.ordinal_sort, w.sort_title, w.id`, in.top, orZero(universe).ID),
		func(t *telling) []any { return []any{&t.work, &t.story} })
	if err != nil {
		return err
	}
	var works []db.ID
	var stories []string
	for _, t := range tellings {
		works, stories = append(works, t.work), append(stories, t.story)
	}
	finished, err := c.Finished(in.read, slices.Compact(works))
	if err != nil {
		return err
	}
	in.stories, in.finished, in.elsewhere, in.known = map[string]bool{}, map[string]bool{}, map[db.ID][]db.ID{}, map[db.ID][]db.ID{}
	for _, t := range tellings {
		in.stories[t.story] = in.stories[t.story] || t.work == in.top
		in.finished[t.story] = in.finished[t.story] || (finished[t.work] && t.work != in.top) || (t.work == in.top && in.percent >= finishedFrom)
	}
	// These stories are those of visible Works, so their rows are read unscoped.
	return in.read.Query(`
		SELECT told.key, l.entity_id, l.spoiler_for_work_qid FROM json_each(?) told
		CROSS JOIN main.fictional_entity_work_links l ON l.work_qid = told.value AND NOT l.is_supplemental ORDER BY told.key`, db.JSON(stories)).
		Each(func(row db.Row) error {
			var i int
			var entity db.ID
			var spoilerFor string
			err := row.Scan(&i, &entity, &spoilerFor)
			if work := tellings[i].work; work != in.top && !in.spoils(spoilerFor) && !slices.Contains(in.elsewhere[entity], work) {
				if in.elsewhere[entity] = append(in.elsewhere[entity], work); finished[work] {
					in.known[entity] = append(in.known[entity], work)
				}
			}
			return err
		})
}

func (in *introduction) spoils(qid string) bool {
	return qid != "" && !in.everything && !in.finished[qid]
}

// standing is what the Universe alone says of someone at this point. Greater is more open.
type standing int

const (
	secret standing = iota
	toCome
	unplaced
	reached
	// metBefore is in an earlier episode whose subtitles cannot say how they were named.
	metBefore
)

func (in *introduction) standingOf(m *textindex.Member) (best standing, role string) {
	if len(m.Appearances) == 0 {
		return unplaced, ""
	}
	for _, a := range m.Appearances {
		s := unplaced
		switch {
		case in.spoils(a.SpoilerFor):
			s = secret
		case a.Season != nil && a.Episode != nil && *a.Season > 0:
			s = []standing{toCome, reached, metBefore}[1+cmp.Or(cmp.Compare(in.season, float64(*a.Season)), cmp.Compare(in.episode, float64(*a.Episode)))]
			if s == metBefore && slices.Contains(in.subtitled, textindex.Episode{Season: float64(*a.Season), Number: float64(*a.Episode)}) {
				s = reached
			}
		case a.Season != nil, a.Percent != nil && (in.percent < *a.Percent || in.percent == 0) && *a.Percent > 0:
			s = toCome
		case a.Percent != nil && (in.percent > 0 || in.season > 0):
			s = reached
		}
		if best = max(best, s); s > secret {
			role = cmp.Or(role, a.Role)
		}
	}
	return best, role
}

// meet returns what is told of one member: perhaps nothing, and perhaps a guise beside, or instead of, who they are.
func (in *introduction) meet(m *textindex.Member, mentions []textindex.Mention) (cards []Met) {
	standing, role := in.standingOf(m)
	if standing == secret {
		return nil
	}
	familiar := in.everything || len(in.known[m.ID]) > 0
	// byName has the member under "", and each guise under its own name.
	byName := map[string]*Met{}
	var fullest names.Form
	for _, mention := range mentions {
		form, stillTheirs := m.FormOf(mention.Written)
		if !stillTheirs {
			continue
		}
		key := ""
		if form.Sort == names.Guise && !in.everything {
			key = form.Text
		} else if cmp.Or(cmp.Compare(form.Sort, fullest.Sort), cmp.Compare(len(form.Text), len(fullest.Text))) > 0 {
			fullest = form
		}
		if byName[key] == nil {
			byName[key] = &Met{Name: key, NameOnly: true}
		}
		if card := byName[key]; mention.Recency > card.recency {
			if card.recency, card.JustNamed = mention.Recency, mention.Just; mention.Just && mention.Line != "" {
				card.Line, card.LineSeconds = mention.Line, &mention.Seconds
			}
		}
	}
	byUniverse := in.status == textindex.NoText || in.status == textindex.Unreadable
	self, named := byName[""]
	if !named && !m.Guest && (in.everything || standing == metBefore || (byUniverse && standing >= unplaced)) {
		self = &Met{}
		byName[""] = self
	}
	if self != nil {
		if self.Name = fullest.Text; !named || familiar || standing == metBefore {
			self.Name = m.Label
		}
		// Only a mention places someone of whom the Universe does not say where they come in. All that
		// it says of someone who is not in this title at all is from one that has yet to be finished.
		self.NameOnly = !familiar && (standing == toCome || (standing == unplaced && !named) || len(m.Appearances) == 0)
	}
	for _, key := range slices.Sorted(maps.Keys(byName)) {
		card := *byName[key]
		card.Type = map[story.Kind]string{story.Character: "character", story.Location: "place", story.Organization: "group", story.Object: "object"}[m.Kind]
		card.Performers, card.AlsoIn = []Actor{}, []TitleRef{}
		sum := sha256.Sum256([]byte(m.ID.String() + key))
		if card.ID = db.ID(sum[:16]); !card.NameOnly {
			card.ID, card.Role, card.Description = m.ID, role, m.Description
		}
		// A cast list is no secret, but who plays a guise, or one who has yet to come, would be.
		if key == "" && (standing != toCome || familiar) {
			card.member = m
		}
		cards = append(cards, card)
	}
	return cards
}

// ties holds back Wikidata's, which do not say when a story reveals them, until a title with both of the two is finished.
func (in *introduction) ties(cast []Met) ([]Tie, error) {
	ids, ties := map[string]db.ID{}, []Tie{}
	for _, met := range cast {
		if !met.NameOnly {
			ids[met.member.QID] = met.ID
		}
	}
	err := in.read.Query(`
		SELECT r.subject_qid, r.relationship_type, r.object_qid, r.context_work_qid, r.spoiler_for_work_qid, r.source_provider
		FROM json_each(?) met CROSS JOIN main.entity_relationships r ON r.subject_qid = met.value ORDER BY r.statement_key`,
		db.JSON(append([]string{}, slices.Collect(maps.Keys(ids))...))).Each(func(row db.Row) error {
		var t Tie
		var subject, object, onlyIn, spoilerFor string
		var source story.Source
		err := row.Scan(&subject, &t.Type, &object, &onlyIn, &spoilerFor, &source)
		t.SubjectID, t.ObjectID, t.Source = ids[subject], ids[object], source.Sort()
		revealed := source != story.Wikidata || in.everything || in.percent >= finishedFrom ||
			slices.ContainsFunc(in.known[t.SubjectID], func(work db.ID) bool { return slices.Contains(in.known[t.ObjectID], work) })
		if revealed && !t.ObjectID.IsZero() && t.ObjectID != t.SubjectID && !in.spoils(spoilerFor) && (onlyIn == "" || in.stories[onlyIn]) {
			ties = append(ties, t)
		}
		return err
	})
	return ties, err
}

// addTitles gives each their performers and other titles, but none whose own name has a secret in it.
func (in *introduction) addTitles(cast []Met, secrets names.Secrets) error {
	var stories []string
	for qid, own := range in.stories {
		if own {
			stories = append(stories, qid)
		}
	}
	type part struct {
		Actor
		character db.ID
		works     []db.ID
	}
	parts, err := db.Collect(in.read.Query(`
		SELECT l.character_id, l.performer_name, p.id, p.artwork_id, (
			SELECT json_group_array(lower(hex(id))) FROM (
				SELECT DISTINCT w.id FROM person_roles r CROSS JOIN works w ON w.id = r.work_id
				WHERE r.person_id = p.id AND w.parent_id IS NULL AND w.id <> ?2 ORDER BY w.year DESC, w.id LIMIT CAST(?3 AS INTEGER)))
		FROM json_each(?1) told CROSS JOIN main.character_performer_links l ON l.work_qid = told.value
		LEFT JOIN main.persons p ON p.id = coalesce(
			(SELECT id FROM persons WHERE wikidata_qid = l.performer_qid),
			(SELECT id FROM persons WHERE match_key = l.performer_key AND (wikidata_qid IS NULL OR l.performer_qid IS NULL)))
		GROUP BY l.character_id, l.performer_key ORDER BY l.era_qualifier, l.performer_name`, db.JSON(stories), in.top, titlesOfEach),
		func(p *part) []any {
			return []any{&p.character, &p.Name, &p.PersonID, &p.PortraitID, db.JSON(&p.works)}
		})
	if err != nil {
		return err
	}
	var wanted []db.ID
	for _, p := range parts {
		wanted = append(wanted, p.works...)
	}
	for _, met := range cast {
		wanted = append(wanted, in.elsewhere[met.ID][:min(len(in.elsewhere[met.ID]), titlesOfEach)]...)
	}
	slices.SortFunc(wanted, db.ID.Compare)
	works, err := shelf.Works(in.read, slices.Compact(wanted))
	refs := func(ids []db.ID) []TitleRef {
		found := []TitleRef{}
		for _, id := range ids[:min(len(ids), titlesOfEach)] {
			if i, known := slices.BinarySearchFunc(works, id, func(w shelf.Work, id db.ID) int { return w.ID.Compare(id) }); known && !secrets.In(works[i].Title) {
				found = append(found, TitleRef{shelf.WorkRef{ID: id, Type: works[i].Type, Title: works[i].Title, Position: works[i].Position}, works[i].ArtworkID})
			}
		}
		return found
	}
	for i := range cast {
		met := &cast[i]
		met.AlsoIn = refs(in.elsewhere[met.ID])
		for _, p := range parts {
			if met.member != nil && p.character == met.member.ID {
				p.AlsoIn = refs(p.works)
				met.Performers = append(met.Performers, p.Actor)
			}
		}
	}
	return err
}
