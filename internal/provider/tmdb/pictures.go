package tmdb

import (
	"context"
	"net/url"
	"slices"

	"github.com/alcove-library/alcove/internal/provider"
)

const (
	coverSize, backdropSize = "w780", "w1280"
	maxPictures             = 20
	// wordless is the language of a picture with no lettering.
	wordless = ""
)

// Pictures lists a title's posters, led by those in the lookup language, and its backdrops, led by those without words.
func (c Client) Pictures(ctx context.Context, kind provider.Kind, key string) (provider.Pictures, error) {
	var reply gallery
	terms := url.Values{"include_image_language": {c.Line.Language + ",en,null"}}
	if err := c.askAbout(ctx, sectionOf(kind), key, "/images", terms, &reply); err != nil {
		return provider.Pictures{}, err
	}
	return provider.Pictures{
		Covers:    best(reply.Posters, coverSize, c.Line.Language),
		Backdrops: best(reply.Backdrops, backdropSize, wordless),
	}, nil
}

type gallery struct{ Posters, Backdrops []picture }

func (g *gallery) Check() error {
	return provider.Expect(g.Posters != nil && g.Backdrops != nil, "list of pictures")
}

type picture struct {
	File     string `json:"file_path"`
	Language string `json:"iso_639_1"`
}

// best otherwise keeps the service's order, which is by votes.
func best(pictures []picture, size, preferredLanguage string) []string {
	var preferred, others []string
	for _, p := range pictures {
		switch address := pictureURL(size, p.File); {
		case address == "":
		case p.Language == preferredLanguage:
			preferred = append(preferred, address)
		default:
			others = append(others, address)
		}
	}
	all := slices.Concat(preferred, others)
	return all[:min(len(all), maxPictures)]
}
