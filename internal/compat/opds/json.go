package opds

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/shelf"
)

const jsonType = "application/opds+json"

type jsonFeed struct {
	Metadata struct {
		Title    string `json:"title"`
		Modified string `json:"modified"`
	} `json:"metadata"`
	Links        []jsonLink        `json:"links"`
	Navigation   []jsonLink        `json:"navigation,omitempty"`
	Publications []jsonPublication `json:"publications,omitempty"`
}

type jsonLink struct {
	link
	Templated  bool `json:"templated,omitempty"`
	Properties struct {
		NumberOfItems int `json:"numberOfItems"`
	} `json:"properties,omitzero"`
}

type jsonPublication struct {
	Metadata jsonMetadata `json:"metadata"`
	Links    []link       `json:"links"`
	Images   []link       `json:"images,omitempty"`
}

type jsonMetadata struct {
	Type               string     `json:"@type"`
	Identifier         string     `json:"identifier"`
	OtherIdentifiers   []string   `json:"altIdentifier,omitempty"`
	Title              string     `json:"title"`
	Authors            []jsonName `json:"author,omitempty"`
	Description        string     `json:"description,omitempty"`
	Languages          []string   `json:"language,omitempty"`
	Publishers         []jsonName `json:"publisher,omitempty"`
	Published          string     `json:"published,omitempty"`
	Modified           string     `json:"modified"`
	Subjects           []jsonName `json:"subject,omitempty"`
	Pages              int        `json:"numberOfPages,omitempty"`
	ReadingProgression string     `json:"readingProgression,omitempty"`
	BelongsTo          struct {
		Series []jsonName `json:"series"`
	} `json:"belongsTo,omitzero"`
}

type jsonName struct {
	Name     string   `json:"name"`
	Position *float64 `json:"position,omitempty"`
	Links    []link   `json:"links,omitempty"`
}

func jsonLinkTo(address, rel string, to target) link {
	return link{Rel: rel, Href: address + jsonRoot + to.path, Type: jsonType}
}

func writeJSON(w http.ResponseWriter, address string, f feed) error {
	var out jsonFeed
	out.Metadata.Title, out.Metadata.Modified = f.title, timestamp(f.updated)
	for _, r := range f.relations() {
		out.Links = append(out.Links, jsonLink{link: jsonLinkTo(address, r.rel, r.to)})
	}
	out.Links = append(out.Links, jsonLink{link: jsonLinkTo(address, "search", target{acquisition, searchPath + "{?query}"}), Templated: true})
	// OPDS 2.0 has no empty feed.
	if len(f.signposts)+len(f.publications) == 0 {
		f.signposts = []signpost{{title: "Nothing here. Back to the start", to: startTarget(), rel: "start"}}
	}
	for _, s := range f.signposts {
		to := jsonLink{link: jsonLinkTo(address, s.relation(), s.to)}
		to.Title, to.Properties.NumberOfItems = s.title, s.count
		out.Navigation = append(out.Navigation, to)
	}
	for _, p := range f.publications {
		out.Publications = append(out.Publications, jsonPublication{
			Metadata: jsonMetadataOf(address, p), Links: downloadLinks(address, p.Files), Images: pictureLinks(address, p.ArtworkID),
		})
	}
	encoded, err := json.Marshal(out)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", jsonType)
	_, _ = w.Write(encoded) // fails only if the caller has gone
	return nil
}

func jsonMetadataOf(address string, p shelf.Publication) jsonMetadata {
	paged, _ := streamed(p)
	m := jsonMetadata{
		Type: "http://schema.org/Book", Identifier: "urn:uuid:" + p.ID.String(), Title: p.Title, Modified: timestamp(p.AddedAt),
		Authors: jsonNames(p.Creators), Subjects: jsonNames(p.Genres),
		Description: p.Description, Languages: p.Languages, Publishers: jsonNames(p.Publishers), Pages: paged.Pages,
	}
	if p.Type == catalog.Comic {
		m.Type = "http://schema.org/ComicStory"
	}
	if p.ISBN != "" {
		m.OtherIdentifiers = []string{"urn:isbn:" + p.ISBN}
	}
	if p.Year != nil && *p.Year > 0 {
		m.Published = fmt.Sprintf("%04d-01-01", *p.Year) // it must be a whole date, and only the year is known
	}
	if p.RightToLeft {
		m.ReadingProgression = "rtl"
	}
	if p.Series != nil {
		m.BelongsTo.Series = []jsonName{{p.Series.Title, p.Position, []link{jsonLinkTo(address, "", seriesTarget(p.Series.ID))}}}
	}
	return m
}

func jsonNames(names []string) (all []jsonName) {
	for _, name := range names {
		all = append(all, jsonName{Name: name})
	}
	return all
}
