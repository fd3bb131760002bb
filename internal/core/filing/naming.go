package filing

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/filename"
)

// Name is where a file belongs within its folder.
type Name struct {
	Path string
	// Home is the directory that is its title's alone. It is empty if the template gives titles none.
	Home string
	// Refusal, if not empty, says why the file had better stay where it is.
	Refusal string
}

// Name names a file. nth numbers its title's directory, from 1, where another title has that.
//
// What only the old path said is added to the template's name where a scan would read it back,
// as an edition or an identifier is. Failing that the file keeps its own name, or is refused.
func (t Template) Name(s Subject, nth int) Name {
	fields := t.fieldsOf(s)
	var dirs []string
	var name Name
	last := len(t.names) - 1
	for _, pieces := range t.names[:last] {
		dir := renderName(pieces, fields)
		if isHome := name.Home == "" && has(pieces, homeToken(t.Kind)); isHome {
			if dir = Legal(dir + t.marksOfTitle(s)); nth > 1 {
				dir += fmt.Sprintf(" (%d)", nth)
			}
			name.Home = path.Join(append(dirs, dir)...)
			dirs = append(dirs, dir)
		} else if dir != "" {
			dirs = append(dirs, Legal(dir))
		}
	}
	stem, dir, own := cmp.Or(renderName(t.names[last], fields), unknown), path.Join(dirs...), path.Base(s.Path)
	if name.Home == "" {
		stem += t.marksOfTitle(s)
	}
	if !s.Cut { // a sheet finds it only by the name that it has
		own = Legal(stemOf(own)) + path.Ext(own)
	}
	stem = Legal(stem) + t.marksOfFile(s)
	keepsOwn := s.Cut || (t.Kind == library.TV && len(s.Episodes) == 0)
	switch isVideo := t.Kind == library.Movies || t.Kind == library.TV; {
	case isVideo && isDiscImage(s.Path):
		return Name{Path: s.Path, Refusal: "A disc's own files keep their names."}
	case t.Kind == library.Comics && fields[IssueNumber] != "" && s.Own.One(metadata.Series) == "":
		return Name{Path: s.Path, Refusal: "It has a number, but nothing says of which series."}
	case s.Edition.Extra && name.Home == "":
		return Name{Path: s.Path, Refusal: "An extra needs a folder of its title's own, which the template does not give."}
	case s.Edition.Extra:
		if dir, keepsOwn = path.Join(name.Home, extrasDirectory(s.Path)), true; t.loses(s, path.Join(dir, own)) != "" {
			dir = path.Join(name.Home, "Extras")
		}
	case s.Disc > 0:
		dir = path.Join(dir, "Disc "+strconv.Itoa(s.Disc))
	}
	var lost string
	if !keepsOwn {
		name.Path = path.Join(dir, stem+strings.ToLower(path.Ext(own)))
		if lost = t.loses(s, name.Path); lost == "" {
			return name
		}
	}
	name.Path = path.Join(dir, own)
	if also := t.loses(s, name.Path); also != "" {
		name.Refusal = fmt.Sprintf("Only its present name gives its %s, and the new one would not.", cmp.Or(lost, also))
	}
	return name
}

func homeToken(kind library.Kind) Token {
	if kind == library.Comics {
		return "/" // no token: issues share their series' directory
	}
	return cmp.Or(schemeOf(kind).inFolder, Title)
}

func isDiscImage(file string) bool {
	return strings.EqualFold(path.Ext(file), ".vob") || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool {
		return strings.EqualFold(dir, "BDMV") || strings.EqualFold(dir, "VIDEO_TS")
	})
}

// extrasDirectory keeps a "Trailers" or "Featurettes". It is empty for an extra that its own name marks as one.
func extrasDirectory(file string) string {
	if dir := path.Base(path.Dir(file)); filename.Film("Title (2000)/" + dir + "/Plain.mkv").Extra {
		return Legal(dir)
	}
	return ""
}

var (
	leadingNumber = regexp.MustCompile(`^\d+(?:[ ._-]+|$)`)
	// homeNumber is what a scan makes of the number on an album's directory.
	homeNumber   = regexp.MustCompile(`(^|, )\d{1,3}$`)
	plainEpisode = regexp.MustCompile(`^Episode \d+$`)
)

func (t Template) fieldsOf(s Subject) Fields {
	credit := func(values metadata.Values, role format.Role) string { return values.One(metadata.Field(role)) }
	title, top := s.Own.One(metadata.Title), s.Top.One(metadata.Title)
	f := Fields{
		Title: title, Year: s.Top.One(metadata.Year), Genre: s.Top.One(metadata.Genre), Publisher: s.Top.One(metadata.Publisher),
		Series: s.Top.One(metadata.Series), SeriesNumber: padded(s.Top.One(metadata.SeriesPosition), 2),
		Director: credit(s.Top, format.Director), Author: credit(s.Top, format.Author), Narrator: credit(s.Top, format.Narrator),
	}
	if author := metadata.Field(format.Author); fromName(s.Top, author) {
		f[Author] = strings.Join(s.Top.All(author), " & ")
	}
	switch t.Kind {
	case library.TV:
		f[Series], f[Season] = top, padded(s.Season, 2)
		if len(s.Episodes) < 2 && !plainEpisode.MatchString(title) {
			f[EpisodeTitle] = title
		}
		for i, n := range s.Episodes {
			if i == 0 {
				f[EpisodeCode] = fmt.Sprintf("s%se%02d", f[Season], n)
			} else if i == len(s.Episodes)-1 {
				f[EpisodeCode] += fmt.Sprintf("-e%02d", n)
			}
		}
	case library.Music:
		f[Album], f[Artist], f[TrackNumber] = top, credit(s.Own, format.Artist), padded(s.Own.One(metadata.TrackNumber), 2)
		f[AlbumArtist] = cmp.Or(credit(s.Top, format.AlbumArtist), f[Artist])
		if fromName(s.Own, metadata.Field(format.Artist)) && f[Artist] != f[AlbumArtist] && !has(t.names[len(t.names)-1], Artist) {
			f[Title] = f[Artist] + " - " + title
		}
	case library.Audiobooks:
		f[BookTitle], f[TrackTitle] = title, title
		if s.Parts > 1 {
			f[TrackNumber] = padded(strconv.Itoa(s.Part), max(2, len(strconv.Itoa(s.Parts))))
			f[TrackTitle] = cmp.Or(leadingNumber.ReplaceAllString(s.PartTitle, ""), title)
		}
	case library.Comics:
		f[Series], f[IssueNumber] = cmp.Or(f[Series], title), padded(s.Own.One(metadata.SeriesPosition), 3)
		if volume := s.Own.One(metadata.Volume); volume != "" && (f[IssueNumber] == "" || fromName(s.Own, metadata.Volume)) {
			f[IssueNumber] = strings.TrimSuffix("v"+padded(volume, 2)+" #"+f[IssueNumber], " #")
		}
	default:
	}
	return f
}

// padded puts zeros before a number's whole part, so that names sort.
func padded(number string, digits int) string {
	whole, _, _ := strings.Cut(number, ".")
	if _, err := strconv.ParseUint(whole, 10, 32); err != nil {
		return number
	}
	return strings.Repeat("0", max(0, digits-len(whole))) + number
}

func fromName(values metadata.Values, field metadata.Field) bool {
	return values.Of(field).Source == metadata.FileName
}

// marksOfTitle spells what only its names say of a title, as a scan reads it.
func (t Template) marksOfTitle(s Subject) (marks string) {
	add := func(field metadata.Field, layout string, more ...any) {
		if fromName(s.Top, field) {
			marks += fmt.Sprintf(layout, append([]any{strings.Join(s.Top.All(field), " & ")}, more...)...)
		}
	}
	if t.Kind == library.Books || t.Kind == library.Audiobooks {
		if position := s.Top.One(metadata.SeriesPosition); position != "" && !has(slices.Concat(t.names...), SeriesNumber) {
			add(metadata.Series, " [%s #%s]", position)
		}
		add(metadata.Field(format.Narrator), " {%s}")
		add(metadata.Field(format.ISBN), " [%s]")
		add(metadata.Field(format.ASIN), " [%s]")
	}
	if edition := homeNumber.ReplaceAllString(s.Top.One(metadata.Edition), ""); t.Kind == library.Music && edition != "" && fromName(s.Top, metadata.Edition) {
		marks += " [" + edition + "]"
	}
	add(metadata.Field(format.IMDbID), " {imdb-%s}")
	add(metadata.Field(format.TMDBID), " {tmdb-%s}")
	add(metadata.Field(format.TVDBID), " {tvdb-%s}")
	return marks
}

// marksOfFile tells a video's editions and parts apart.
func (t Template) marksOfFile(s Subject) (marks string) {
	const longestEdition = 32
	if t.Kind != library.Movies && t.Kind != library.TV {
		return ""
	}
	if s.Edition.Title != "" {
		marks = " {edition-" + cut(Legal(s.Edition.Title), longestEdition) + "}"
	}
	if s.Edition.Key != "" {
		marks += " - cd" + strconv.Itoa(s.Part)
	}
	return marks
}
