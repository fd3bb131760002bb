package filing

import (
	"regexp"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
)

// Token is a word in braces in a template.
type Token string

// The tokens. Tokens says which a kind of library has.
const (
	Title        Token = "Title"
	Year         Token = "Year"
	Genre        Token = "Genre"
	Director     Token = "Director"
	Series       Token = "Series"
	SeriesNumber Token = "SeriesNumber"
	Season       Token = "Season"
	EpisodeCode  Token = "EpisodeCode"
	EpisodeTitle Token = "EpisodeTitle"
	Author       Token = "Author"
	Narrator     Token = "Narrator"
	BookTitle    Token = "BookTitle"
	TrackNumber  Token = "TrackNumber"
	TrackTitle   Token = "TrackTitle"
	IssueNumber  Token = "IssueNumber"
	Publisher    Token = "Publisher"
	AlbumArtist  Token = "AlbumArtist"
	Artist       Token = "Artist"
	Album        Token = "Album"
)

// Fields is what the tokens stand for, for one file.
type Fields map[Token]string

const maxTemplateBytes = 300

// ErrOwnLayout refuses a template for a kind that has none.
var ErrOwnLayout = problem.Invalid("This kind of library keeps its own layout, since its folders are what groups it.")

// scheme is how one kind of library is named.
type scheme struct {
	byDefault string
	tokens    []Token
	// inFolder must be in a directory's name and inName in the file's, or a scan could not tell titles apart.
	inFolder, inName Token
}

func schemeOf(kind library.Kind) scheme {
	switch kind {
	case library.Movies:
		return scheme{"{Title} ({Year?})/{Title} ({Year?})", []Token{Title, Year, Director, Genre, Series}, "", Title}
	case library.TV:
		return scheme{
			"{Series} ({Year?})/Season {Season}/{Series} - {EpisodeCode?} - {EpisodeTitle?}",
			[]Token{Series, Year, Season, EpisodeCode, EpisodeTitle, Genre}, Series, EpisodeCode,
		}
	case library.Music:
		return scheme{
			"{AlbumArtist}/{Album} ({Year?})/{TrackNumber?} - {Title}",
			[]Token{AlbumArtist, Album, Year, TrackNumber, Title, Artist, Genre}, Album, Title,
		}
	case library.Audiobooks:
		return scheme{
			"{Author}/{BookTitle} ({Year?})/{TrackNumber?} {TrackTitle}",
			[]Token{Author, BookTitle, Year, TrackNumber, TrackTitle, Narrator, Series, SeriesNumber, Genre}, BookTitle, TrackNumber,
		}
	case library.Books:
		return scheme{"{Author}/{Title} ({Year?})/{Title} ({Year?})", []Token{Author, Title, Year, Series, SeriesNumber, Publisher, Genre}, "", Title}
	case library.Comics:
		return scheme{"{Series}/{Series} - {IssueNumber?} ({Year?})", []Token{Series, IssueNumber, Year, Title, Publisher}, "", IssueNumber}
	default:
		return scheme{}
	}
}

// DefaultTemplate is empty for a kind that keeps its own layout, since its directories are what groups it.
func DefaultTemplate(kind library.Kind) string { return schemeOf(kind).byDefault }

// Tokens lists what a kind's template may use.
func Tokens(kind library.Kind) []Token { return schemeOf(kind).tokens }

// Template says where in its folder a file belongs.
type Template struct {
	Kind library.Kind
	Text string
	// names holds the pieces of each directory's name, and last of the file's.
	names [][]piece
}

// piece is a token, or else literal text.
type piece struct {
	text     string
	token    Token
	optional bool
}

var braced = regexp.MustCompile(`\{([^{}]*)\}`)

// ParseTemplate reads a template, or says what is wrong with it.
func ParseTemplate(kind library.Kind, text string) (Template, error) {
	s, t := schemeOf(kind), Template{Kind: kind, Text: strings.TrimSpace(text)}
	switch {
	case s.byDefault == "":
		return t, ErrOwnLayout
	case t.Text == "" || len(t.Text) > maxTemplateBytes:
		return t, problem.Invalid("A template needs 1 to %d characters.", maxTemplateBytes)
	}
	for name := range strings.SplitSeq(t.Text, "/") {
		pieces, err := s.parseName(name)
		if err != nil {
			return t, err
		}
		t.names = append(t.names, pieces)
	}
	if last := len(t.names) - 1; !has(t.names[last], s.inName) {
		return t, problem.Invalid("The file's name, after the last /, needs {%s}.", s.inName)
	} else if s.inFolder != "" && !has(slices.Concat(t.names[:last]...), s.inFolder) {
		return t, problem.Invalid("A folder's name, before the last /, needs {%s}.", s.inFolder)
	}
	return t, nil
}

func has(pieces []piece, token Token) bool {
	return slices.ContainsFunc(pieces, func(p piece) bool { return p.token == token })
}

func (s scheme) parseName(name string) (pieces []piece, err error) {
	if strings.Trim(name, ". ") == "" {
		return nil, problem.Invalid("Every / needs a name on both sides, and the path stays inside the folder.")
	}
	if literal := braced.ReplaceAllString(name, ""); strings.ContainsAny(literal, "{}") {
		return nil, problem.Invalid("A brace in %q has no partner.", name)
	} else if i := strings.IndexAny(literal, `<>:"\|?*`); i >= 0 {
		return nil, problem.Invalid("Windows and shared drives allow no %c in a name.", literal[i])
	}
	at := 0
	for _, match := range braced.FindAllStringSubmatchIndex(name, -1) {
		word, optional := strings.CutSuffix(name[match[2]:match[3]], "?")
		i := slices.IndexFunc(s.tokens, func(t Token) bool { return strings.EqualFold(string(t), word) })
		if i < 0 {
			var known []string
			for _, token := range s.tokens {
				known = append(known, "{"+string(token)+"}")
			}
			return nil, problem.Invalid("{%s} is not a token here. Use %s.", word, strings.Join(known, ", "))
		}
		pieces, at = append(pieces, piece{text: name[at:match[0]]}, piece{token: s.tokens[i], optional: optional}), match[1]
	}
	return append(pieces, piece{text: name[at:]}), nil
}

// Path returns where a file belongs within its folder. extension includes its dot.
func (t Template) Path(fields Fields, extension string) string {
	return strings.Join(t.render(fields), "/") + extension
}

// render returns each name on the path. A directory's is left out if nothing remains of it.
func (t Template) render(fields Fields) (names []string) {
	for i, pieces := range t.names {
		if name := renderName(pieces, fields); name != "" {
			names = append(names, Legal(name))
		} else if i == len(t.names)-1 {
			names = append(names, unknown)
		}
	}
	return names
}

const unknown = "Unknown"

// renderName drops an optional token that is empty, with the brackets round it and the dash after it or, at the end, before it.
func renderName(pieces []piece, fields Fields) string {
	var name string
	var vanished bool
	for i, p := range pieces {
		value := strings.TrimSpace(fields[p.token])
		switch {
		case p.token == "" && vanished:
			text := p.text
			for _, pair := range []string{"()", "[]"} {
				if strings.HasSuffix(name, pair[:1]) && strings.HasPrefix(text, pair[1:]) {
					name, text = name[:len(name)-1], text[1:]
				}
			}
			rest, dashed := strings.CutPrefix(strings.TrimLeft(text, " "), "-")
			if before := strings.TrimRight(name, " "); dashed && (before == "" || strings.HasSuffix(before, "-")) {
				text = rest
			} else if !dashed && (strings.TrimSpace(text) != "" || i == len(pieces)-1) {
				name = strings.TrimSuffix(before, " -") + name[len(before):]
			}
			name += text
		case p.token == "":
			name += p.text
		case value == "" && !p.optional:
			name += unknown
		default:
			name += value
		}
		vanished = p.token != "" && p.optional && value == ""
	}
	return strings.TrimSpace(name)
}

// TemplateOf returns a library's template. ok is false if its kind keeps its own layout.
func TemplateOf(read db.Reader, libraryID db.ID) (t Template, ok bool, err error) {
	var kind library.Kind
	var text string
	_, err = read.Query(`SELECT l.kind, t.template FROM libraries l LEFT JOIN naming_templates t ON t.library_id = l.id WHERE l.id = ?`,
		libraryID).Find(&kind, &text)
	if err != nil || DefaultTemplate(kind) == "" {
		return t, false, err
	}
	if text == "" {
		text = DefaultTemplate(kind)
	}
	t, err = ParseTemplate(kind, text)
	return t, err == nil, err
}

// SetTemplate stores a library's template. It moves nothing.
func SetTemplate(tx *db.Tx, libraryID db.ID, t Template) {
	tx.Exec(`DELETE FROM naming_templates WHERE library_id = ?`, libraryID)
	if t.Text != DefaultTemplate(t.Kind) {
		tx.Exec(`INSERT INTO naming_templates VALUES (?, ?)`, libraryID, t.Text)
	}
}
