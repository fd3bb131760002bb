package taste

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/platform/db"
)

const (
	// added is the least weight of what a person has added to their taste, and likedPerson that of someone whom they like.
	added       = 0.4
	likedPerson = 0.8
	// synergy is for leaning.judge.
	synergy = 3
	// loyalty is how much more it says that someone keeps coming back to a person than that two titles share one.
	loyalty = 3
	// likedPeopleAtMost are counted, the latest first.
	likedPeopleAtMost = 100
	// askedOfGroup is how many that they asked for are looked for, besides those that were learned.
	askedOfGroup = 8
)

// probesOf says how many of a group's best liked traits are looked for in each strand.
func probesOf(group Group) int {
	return map[Group]int{Genre: 4, Mood: 2, Era: 1, Creator: 8, Performer: 2}[group]
}

// favourite is a title in the history that was liked.
type favourite struct {
	*title
	standing
}

// outlook is all that is known of what one person wants.
type outlook struct {
	leaning
	// favourites has the best liked first.
	favourites []favourite
	// asked holds what they said in so many words: traits that they added, and people whom they like.
	asked map[trait]bool
	// retold leads from a title to the favourite whose story it tells.
	retold map[db.ID]favourite
}

// ForYou returns titles that the Viewer has not touched, and that suit their taste as of now.
func ForYou(ctx context.Context, viewer *access.Viewer, now time.Time) ([]Recommendation, error) {
	l, err := learnedBy(ctx, viewer, now)
	if err != nil {
		return nil, err
	}
	read := viewer.Read(ctx)
	o := outlook{leaning: leaning{}, asked: map[trait]bool{}, retold: map[db.ID]favourite{}}
	for group, weights := range l.byGroup() {
		for name, weight := range *weights {
			if group.personal() {
				weight *= loyalty
			}
			o.leaning[traitOf(group, name)] = weight
		}
	}
	if err := cmp.Or(o.discountCommon(read, l.strands), o.heedVerdicts(read, l.verdicts), o.heedPeople(read), o.heedOverrides(read)); err != nil || len(o.leaning) == 0 {
		return nil, err
	}
	candidates, err := o.search().run(read)
	if err != nil {
		return nil, err
	}
	// An album whose songs they have only marked has no row of its own.
	candidates = slices.DeleteFunc(candidates, func(t *title) bool {
		return slices.ContainsFunc(l.verdicts, func(v verdict) bool { return v.ID == t.id })
	})
	o.discountProlific(candidates)
	return present(read, o.choose(candidates, synergy), o.explain)
}

// discountCommon takes off half of what chance alone would have given each genre, mood and era: in a library of
// dramas, having watched some says little. The newest visible titles stand for the library.
func (o *outlook) discountCommon(read db.Reader, strands map[strand]float64) error {
	if len(strands) == 0 {
		return nil
	}
	sample, err := newestTitles(read)
	sizes, byChance := map[strand]float64{}, map[trait]float64{}
	for _, t := range sample {
		sizes[strandOf(t.workType)]++
	}
	for _, t := range sample {
		for _, n := range t.traits {
			if within := strandOf(t.workType); n.group().broad() {
				byChance[n.trait] += strands[within] / max(sizes[within], newestOfType)
			}
		}
	}
	for t, sum := range byChance {
		o.leaning[t] -= confidence(t.group(), sum/2)
	}
	return err
}

// discountProlific counts a person for less, the more of their titles have been passed over.
func (o *outlook) discountProlific(candidates []*title) {
	left := map[trait]float64{}
	for _, t := range candidates {
		for _, n := range t.traits {
			if n.group().personal() && o.leaning[n.trait] > 0 && !o.asked[n.trait] {
				left[n.trait]++
			}
		}
	}
	for t, count := range left {
		o.leaning[t] /= 1 + count/10
	}
}

// heedVerdicts follows the best and worst liked titles to their Series, Universes and other forms.
// Those are read afresh, since they change without the title's changing.
func (o *outlook) heedVerdicts(read db.Reader, verdicts []verdict) error {
	ids, byID := make([]db.ID, len(verdicts)), map[db.ID]verdict{}
	for i, v := range verdicts {
		ids[i], byID[v.ID] = v.ID, v
	}
	titles, err := titlesWith(read, ids)
	links, failure := linksFrom(read, ids, untouched)
	sums := map[trait]float64{}
	for _, t := range titles {
		v := byID[t.id]
		if v.Score > 0 {
			o.favourites = append(o.favourites, favourite{t, v.Standing})
		}
		for _, n := range t.traits {
			if n.group() == Series || n.group() == Universe {
				sums[n.trait] += v.Score
			}
		}
		for _, l := range links {
			if _, taken := o.retold[l.to]; l.from != t.id || taken {
				continue
			}
			score := v.Score
			if score > 0 {
				o.retold[l.to] = favourite{t, v.Standing}
			}
			if score > 0 && l.relation == "same_story" { // the same words again are less of a find than the film of them
				score /= 3
			}
			sums[traitOfID(Story, l.to)] += score
		}
	}
	for t, sum := range sums {
		o.leaning[t] = confidence(t.group(), sum)
	}
	return cmp.Or(err, failure)
}

// heedPeople takes in the authors, artists and actors whom the person has liked or rated.
func (o *outlook) heedPeople(read db.Reader) error {
	return read.Query(`
		SELECT p.name, m.liked_at IS NOT NULL, m.rating FROM person_marks m CROSS JOIN main.persons p ON p.id = m.person_id
		ORDER BY m.liked_at DESC, m.person_id LIMIT CAST(? AS INTEGER)`, likedPeopleAtMost).Each(func(row db.Row) error {
		var name string
		var m marks
		err := row.Scan(&name, &m.liked, &m.stars)
		for _, t := range []trait{traitOf(Creator, name), traitOf(Performer, name)} {
			if opinion := m.opinion(); opinion > 1 {
				o.leaning[t], o.asked[t] = max(o.leaning[t], likedPerson), true
			} else if opinion < 0 {
				o.leaning[t] = -likedPerson
			}
		}
		return err
	})
}

func (o *outlook) heedOverrides(read db.Reader) error {
	all, err := overrides(read)
	for _, one := range all {
		if t := one.trait(); one.Action == Added {
			o.leaning[t], o.asked[t] = max(o.leaning[t], added), true
		} else {
			delete(o.leaning, t)
		}
	}
	return err
}

// search looks for each of the best liked traits around the best liked title that has it, or else among the latest.
func (o *outlook) search() search {
	s := search{welcome: untouched, newest: true}
	for id := range o.retold {
		s.linked = append(s.linked, id)
	}
	for _, f := range o.favourites {
		s.series, s.universes = append(s.series, f.series), append(s.universes, f.universe)
	}
	var wanted []trait
	for t, weight := range o.leaning {
		if weight > 0 {
			wanted = append(wanted, t)
		}
	}
	slices.SortFunc(wanted, func(a, b trait) int { return cmp.Or(cmp.Compare(o.leaning[b], o.leaning[a]), cmp.Compare(a, b)) })
	type share struct {
		Group
		strand
		asked bool
	}
	taken := map[share]int{}
	for _, t := range wanted {
		strands := []strand{""}
		if t.group() == Era {
			strands = []strand{watching, reading, music}
		}
		for _, within := range strands {
			p, of := probe{t, latest}, share{t.group(), within, o.asked[t]}
			if f := o.firstWith(t, within); f != nil {
				p.Spot, of.strand = f.spot(), strandOf(f.workType)
			} else if within != "" && !of.asked {
				continue
			}
			if within != "" {
				p.Trait = within.during(t.key())
			}
			if taken[of]++; taken[of] <= probesOf(of.Group) || (of.asked && taken[of] <= askedOfGroup) {
				s.probes = append(s.probes, p)
			}
		}
	}
	return s
}

// latest is the spot after every year's.
const latest = math.MaxInt32 * spotsInYear

// firstWith returns the best liked title that has a trait, or nil. No strand means any.
func (o *outlook) firstWith(t trait, within strand) *title {
	for _, f := range o.favourites {
		if f.has(t) && (within == "" || within == strandOf(f.workType)) {
			return f.title
		}
	}
	return nil
}

// nearest returns the favourite with the pick's leading trait that shares the most with it, or nil.
// A decade alone does not make an album like a book.
func (o *outlook) nearest(p pick) (best *title) {
	most := 0.0
	for _, f := range o.favourites {
		shared := 0.0
		for _, n := range p.traits {
			if weight, _ := n.group().emphasis(); f.has(n.trait) {
				shared += weight
			}
		}
		if shared > most && f.has(p.lead.trait) && (p.lead.group() != Era || strandOf(f.workType) == strandOf(p.workType)) {
			best, most = f.title, shared
		}
	}
	return best
}

func (o *outlook) explain(p pick) string {
	name, asked, like := p.lead.name, o.asked[p.lead.trait], o.nearest(p)
	switch group := p.lead.group(); {
	case group == Story:
		return o.retold[p.id].recalled()
	case group == Series:
		return "More of " + name
	case group == Universe:
		return "In the Universe of " + like.name
	case group.personal() && asked:
		return "You like " + name
	case group == Creator:
		return "More by " + name
	case group == Performer:
		return "More with " + name
	case group == Era && asked:
		return "You asked for the " + name
	case asked:
		return "You asked for " + name
	case like == nil && group == Era:
		return "More from the " + name
	case like == nil:
		return "More " + name
	case group == Era:
		return "From the " + name + ", like " + like.name
	default:
		return capitalised(name) + ", like " + like.name
	}
}

// recalled says what the person did with a favourite, to someone who is looking at its story in another form.
func (f favourite) recalled() string {
	noun := string(f.workType)
	if f.workType == catalog.Movie {
		noun = "film"
	}
	return map[standing]string{liked: "You liked the ", finished: "You finished the ", begun: "You have begun the ", marked: "You picked out the "}[f.standing] + noun
}
