package identify

import (
	"slices"

	"github.com/alcove-library/alcove/internal/core/story"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/provider"
)

// Wikidata's properties, by what they say.
const (
	pBasedOn         = "P144"
	pCast            = "P161"
	pCharacterRole   = "P453"
	pCharacters      = "P674"
	pDerivative      = "P4969"
	pEditionOf       = "P629"
	pFirstAppearance = "P4584"
	pFranchise       = "P8345"
	pFromUniverse    = "P1080"
	pHasPart         = "P527"
	pOrdinal         = "P1545"
	pPartOf          = "P361"
	pPresentIn       = "P1441"
	pPseudonym       = "P742"
	pSeason          = "P4908"
	pSeries          = "P179"
	pSetIn           = "P840"
	pSpoilerFor      = "P7528"
	pUniverse        = "P1434"
	pVoice           = "P725"
	pStart, pEnd     = "P580", "P582"
	pMoment          = "P585"
	pFictionalTime   = "P4895"
)

// And its classes.
const (
	qHuman     = "Q5"
	qUniverse  = "Q559618"
	qFranchise = "Q196600"
	qList      = "Q13406463"
)

// classesOf lists what an item must be an instance of to be a title of that kind.
func classesOf(kind provider.Kind) []string {
	books := []string{"Q7725634", "Q571", "Q8261", "Q47461344", "Q49084"}
	return map[provider.Kind][]string{
		provider.Book: books, provider.Audiobook: books,
		provider.Film:  {"Q11424", "Q24869", "Q24862", "Q202866", "Q506240"},
		provider.Show:  {"Q5398426", "Q15416", "Q1259759", "Q117467246", "Q63952888"},
		provider.Album: {"Q482994", "Q208569", "Q169930", "Q209939", "Q222910"},
		provider.Comic: slices.Concat([]string{"Q1760610", "Q725377"}, comicSeriesClasses()),
	}[kind]
}

// seriesClasses is those of a series of books, of novels, of films, and of creative works; and of a trilogy of either.
func seriesClasses() []string {
	return []string{"Q277759", "Q1667921", "Q24856", "Q7725310", "Q13593966", "Q13593818"}
}

func comicSeriesClasses() []string { return []string{"Q14406742", "Q21198342", "Q3297186"} }

// bridge is an identifier that Wikidata keeps too.
type bridge struct {
	id       format.IDType
	property string
}

// bridgesOf lists a kind's, the most telling first.
func bridgesOf(kind provider.Kind) []bridge {
	books := []bridge{{format.ISBN, "P212"}, {format.ASIN, "P5749"}, {format.AppleID, "P6395"}, {format.GoodreadsID, "P2969"}, {format.OpenLibraryID, "P648"}}
	return map[provider.Kind][]bridge{
		provider.Book: books, provider.Audiobook: slices.Concat(books[1:2], books[:1], books[3:]),
		provider.Film:  {{format.TMDBID, "P4947"}, {format.IMDbID, "P345"}},
		provider.Show:  {{format.TMDBID, "P4983"}, {format.TVDBID, "P4835"}, {format.IMDbID, "P345"}},
		provider.Album: {{format.MusicBrainzReleaseGroup, "P436"}, {format.MusicBrainzReleaseID, "P5813"}, {format.AppleID, "P2281"}},
		provider.Comic: {{format.ComicVineID, "P5905"}},
	}[kind]
}

// credited is the properties that give a role.
type credited struct {
	role       format.Role
	properties []string
}

// creditsOf lists the roles that Wikidata is believed on, the lead first.
func creditsOf(kind provider.Kind) []credited {
	author, cast := credited{format.Author, []string{"P50"}}, credited{format.CastMember, []string{pCast, pVoice}}
	return map[provider.Kind][]credited{
		provider.Book: {author}, provider.Audiobook: {author},
		provider.Comic: {{format.Author, []string{"P50", "P58"}}, {format.Illustrator, []string{"P110"}}},
		provider.Film:  {{format.Director, []string{"P57"}}, {format.Screenwriter, []string{"P58"}}, {format.Composer, []string{"P86"}}, cast},
		provider.Show:  {cast},
		provider.Album: {{format.AlbumArtist, []string{"P175"}}},
	}[kind]
}

// occupationsOf lists those that fit someone who is credited in that role.
func occupationsOf(role format.Role) []string {
	return map[format.Role][]string{
		format.Author:      {"Q36180", "Q6625963", "Q482980", "Q49757", "Q4853732", "Q18844224", "Q11892507"},
		format.Director:    {"Q2526255", "Q2059704"},
		format.Illustrator: {"Q644687", "Q715301"},
		format.Narrator:    {"Q2405480", "Q33999"},
		format.AlbumArtist: {"Q177220", "Q639669", "Q488205", "Q36834"},
	}[role]
}

// relation is a property that relates two entities of a story, with our word for it and the Kind that it most often leads to.
type relation struct {
	property, name string
	leadsTo        story.Kind
}

func relations() []relation {
	const who, where, group, event = story.Character, story.Location, story.Organization, story.Event
	return []relation{
		{"P22", "father", who}, {"P25", "mother", who}, {"P26", "spouse", who}, {"P40", "child", who}, {"P3373", "sibling", who},
		{"P451", "partner", who}, {"P7047", "enemy", who}, {"P1066", "student_of", who}, {"P3342", "significant_person", who},
		{"P463", "member_of", group}, {"P945", "allegiance", group}, {"P1416", "affiliation", group}, {"P69", "educated_at", group},
		{"P39", "position", story.Object}, {"P551", "residence", where}, {"P170", "creator", who}, {"P131", "located_in", where},
		{pPartOf, "part_of", ""}, {pHasPart, "has_part", ""}, {"P169", "head", who}, {"P749", "parent_organisation", group},
		{"P607", "conflict", event}, {"P276", "occurs_at", where}, {"P710", "participant", who}, {"P828", "caused_by", event}, {"P1542", "causes", event},
	}
}

// marksOf gives the classes of a fictional Kind, and the properties that only it has.
func marksOf(kind story.Kind) (classes, properties []string) {
	switch kind {
	case story.Character:
		return []string{"Q95074", "Q15632617", "Q15773347", "Q3658341", "Q15773317", "Q1114461", "Q15711870"}, []string{"P21", "P175", "P22", "P25"}
	case story.Location:
		return []string{"Q3895768", "Q1964689", "Q1145276", "Q2775969"}, []string{"P131", "P706"}
	case story.Organization:
		return []string{"Q14623646", "Q14514600", "Q15331236"}, []string{"P169", "P749", "P159"}
	case story.Event:
		return []string{"Q14136353", "Q17198419", "Q17198620"}, []string{"P710", pMoment}
	default:
		return []string{"Q15706911"}, nil
	}
}
