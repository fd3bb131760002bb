package demo

import (
	"encoding/xml"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/alcove-library/alcove/internal/feature/demo/catalogue"
	"github.com/alcove-library/alcove/internal/feature/demo/jacket"
	"github.com/alcove-library/alcove/internal/feature/demo/scene"
	"github.com/alcove-library/alcove/internal/feature/demo/tune"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/synth"
)

const (
	// panPixels is how far the camera travels in each shot.
	panPixels = 80
	// backgroundRate is the sample rate of music that is not there for its own sake.
	backgroundRate = 12000
)

func filmFiles(film catalogue.Film) []file {
	name := nameAndYear(film.Work)
	folder := "Movies/" + name + "/"
	art := jacketOf(film.Work, film.Tagline)
	details := nfoOf("movie", film.Work, film.Tagline, film.Cast)
	details.Director, details.Writer = film.Creator, film.Writer
	seconds := float64(32 + art.Seed%5*4)
	return []file{
		pictureFile(folder+"poster.jpg", func() image.Image { return art.Poster(film.Cast) }),
		pictureFile(folder+"fanart.jpg", art.Backdrop),
		{folder + "movie.nfo", details.encode},
		textFile(folder+name+".en.srt", subtitles(film.Lines(), seconds)),
		{folder + name + ".mp4", func() ([]byte, error) {
			chapters := []string{"Opening", "The Open Country", "The Return", "Ending"}
			facts := factsOf(film.Work)
			facts.Chapters = evenChapters(chapters, seconds)
			facts.Credits = slices.Concat(credits(format.Director, film.Creator),
				credits(format.Screenwriter, film.Writer), credits(format.CastMember, film.Cast...))
			opening := art
			opening.Note = "A film by " + film.Creator
			return synth.MP4(facts, nil, shoot(opening, film.Score, 432, len(chapters), seconds)), nil
		}},
	}
}

func showFiles(show catalogue.Show) []file {
	folder := "TV/" + nameAndYear(show.Work) + "/"
	art := jacketOf(show.Work, show.Tagline)
	details := nfoOf("tvshow", show.Work, show.Tagline, show.Cast)
	details.Studio = show.Creator
	files := []file{
		pictureFile(folder+"poster.jpg", art.ShowPoster),
		pictureFile(folder+"fanart.jpg", art.Backdrop),
		{folder + "tvshow.nfo", details.encode},
	}
	for i, episodes := range show.Seasons {
		season, number := i+1, 1
		for _, episode := range episodes {
			facts := factsOf(show.Work)
			facts.Title, facts.Description, facts.Year = episode.Title, episode.Description, show.Year+i
			facts.Series, facts.Season, facts.Position = show.Title, &season, new(float64(number))
			facts.Credits = credits(format.CastMember, show.Cast...)
			code, seconds := fmt.Sprintf("S%02dE%02d", season, number), 24.0
			opening := art
			opening.Seed, opening.Note = seedOf(episode.Title), episode.Title
			opening.Light = later(art.Light, 3*i+number-1)
			if number++; episode.Double {
				code, seconds = fmt.Sprintf("%s-E%02d", code, number), 2*seconds
				number++
			}
			path := fmt.Sprintf("%sSeason %02d/%s - %s - %s.mp4", folder, season, fileName(show.Title), code, fileName(episode.Title))
			files = append(files, file{path, func() ([]byte, error) {
				still, err := encodeJPEG(opening.Frame(640, 360))
				return synth.MP4(facts, still, shoot(opening, show.Score, 360, int(seconds/8), seconds)), err
			}})
		}
	}
	return files
}

// subtitles spaces lines evenly through a film.
func subtitles(lines []string, seconds float64) string {
	at := func(line float64) string {
		return time.UnixMilli(int64(1000 * seconds * line / float64(len(lines)))).UTC().Format("15:04:05,000")
	}
	var document strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&document, "%d\n%s --> %s\n%s\n\n", i+1, at(float64(i)+0.1), at(float64(i+1)), line)
	}
	return document.String()
}

// shoot films a title card, then the same country at other hours, over music.
func shoot(art jacket.Jacket, score tune.Style, height, shots int, seconds float64) synth.Movie {
	movie := synth.Movie{Width: height * 16 / 9, Height: height, Sound: tune.Play(score, art.Seed, seconds, backgroundRate)}
	for i := range shots {
		view := art
		view.Seed, view.Light = art.Seed+uint64(i), later(art.Light, i)
		if i == 1 {
			view.Subject = nil
		}
		draw := view.Frame
		if i == 0 {
			draw = view.TitleFrame
		}
		movie.Shots = append(movie.Shots, synth.Shot{Picture: draw(movie.Width+panPixels, height), Seconds: seconds / float64(shots)})
	}
	return movie
}

// later returns the light some steps on in the day.
func later(light scene.Light, steps int) scene.Light {
	if steps == 0 {
		return light
	}
	day := []scene.Light{scene.Dawn, scene.Noon, scene.Gold, scene.Ember, scene.Twilight, scene.Moonlit, scene.Frost, scene.Mint}
	return day[(max(slices.Index(day, light), 1)+steps)%len(day)]
}

// nfo is a Kodi sidecar for a film or a show.
type nfo struct {
	XMLName  xml.Name
	Title    string     `xml:"title"`
	Year     int        `xml:"year"`
	Plot     string     `xml:"plot"`
	Tagline  string     `xml:"tagline"`
	Rating   string     `xml:"mpaa"`
	Genres   []string   `xml:"genre"`
	Studio   string     `xml:"studio,omitempty"`
	Director string     `xml:"director,omitempty"`
	Writer   string     `xml:"credits,omitempty"`
	Actors   []nfoActor `xml:"actor"`
}

type nfoActor struct {
	Name string `xml:"name"`
}

func nfoOf(root string, work catalogue.Work, tagline string, cast []string) nfo {
	details := nfo{
		XMLName: xml.Name{Local: root}, Title: work.Title, Year: work.Year, Plot: work.Description,
		Tagline: tagline, Rating: work.Rating, Genres: work.Genres,
	}
	for _, name := range cast {
		details.Actors = append(details.Actors, nfoActor{name})
	}
	return details
}

func (n nfo) encode() ([]byte, error) {
	body, err := xml.MarshalIndent(n, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, body), err
}
