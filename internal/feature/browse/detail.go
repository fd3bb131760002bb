package browse

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/progress"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// WorkDetail is all that a title's page shows.
type WorkDetail struct {
	shelf.Work
	OriginalTitle     *string         `json:"original_title"`
	AlternateTitles   []string        `json:"alternate_titles"`
	AudienceScore     *float64        `json:"audience_score" doc:"Out of ten."`
	Description       *string         `json:"description"`
	Tagline           *string         `json:"tagline"`
	Genres            []string        `json:"genres"`
	ContentRating     *string         `json:"content_rating"`
	Language          *string         `json:"language"`
	Publisher         *string         `json:"publisher"`
	RightToLeft       bool            `json:"right_to_left"`
	Credits           []Credit        `json:"credits"`
	Identifiers       []Identifier    `json:"identifiers"`
	Sources           []Source        `json:"sources" doc:"The providers to credit."`
	DescriptionSource *Source         `json:"description_source,omitempty" doc:"If the description is a provider's."`
	Universe          *shelf.Universe `json:"universe,omitempty"`
	Links             []Link          `json:"links"`
	Unrelated         []shelf.Work    `json:"unrelated" doc:"For curators: the titles that someone has said are not linked to it."`
	Insights
	shelf.Contents
	Resume *shelf.Work `json:"resume,omitempty" doc:"In a show, season or album, the part to carry on with."`
	Next   *shelf.Work `json:"next,omitempty" doc:"The next episode, or the next title of its Series."`
}

// Credit is one person's part in a title.
type Credit struct {
	PersonID db.ID       `json:"person_id"`
	Name     string      `json:"name"`
	Role     format.Role `json:"role" enum:"author,narrator,translator,illustrator,artist,album_artist,composer,director,screenwriter,producer,cast_member"`
}

// Identifier is a title's id in an outside catalogue.
type Identifier struct {
	Type  string `json:"type" example:"isbn"`
	Value string `json:"value"`
}

func (b browser) getWork(ctx context.Context, call *access.Call, in *access.ByID) (d WorkDetail, err error) {
	read := call.WithUnmatched().Read(ctx)
	if d.Work, err = shelf.Get(read, in.ID); err != nil {
		return d, err
	}
	values, err := metadata.Stored(read, d.ID)
	if err != nil {
		return d, err
	}
	d.describe(values)
	if err := cmp.Or(d.credit(read, values, b.providerNames), d.connect(call.Read(ctx), call.Curates())); err != nil {
		return d, err
	}
	d.Credits, err = db.Collect(read.Query(`
		SELECT p.id, p.name, r.role FROM person_roles r CROSS JOIN main.persons p ON p.id = r.person_id
		WHERE r.work_id = ? ORDER BY r.ordinal`, d.ID),
		func(c *Credit) []any { return []any{&c.PersonID, &c.Name, &c.Role} })
	if err != nil {
		return d, err
	}
	if d.Contents, err = shelf.ContentsOf(read, d.ID); err != nil {
		return d, err
	}
	side, err := call.Beside(ctx, d.ID)
	if err != nil {
		return d, err
	}
	switch read = side.Read(ctx); {
	case d.Type.Container():
		d.Resume, err = resumeIn(read, &d.Work)
	case d.Show != nil:
		d.Next, err = shelf.Next(read, shelf.Query{Parent: d.Show.ID, Types: []catalog.Type{catalog.Episode}}, d.ID)
	case d.Series != nil:
		d.Next, err = shelf.Next(read, shelf.Query{Series: d.Series.ID}, d.ID)
	}
	return d, err
}

func (d *WorkDetail) describe(values metadata.Values) {
	text := func(field metadata.Field) *string {
		if value := values.One(field); value != "" {
			return &value
		}
		return nil
	}
	d.Description, d.Tagline, d.ContentRating = text(metadata.Description), text(metadata.Tagline), text(metadata.ContentRating)
	d.Language, d.Publisher = text(metadata.Language), text(metadata.Publisher)
	d.OriginalTitle, d.AudienceScore = text(metadata.OriginalTitle), values.Number(metadata.Rating)
	d.AlternateTitles = append([]string{}, values.All(metadata.AlternateTitle)...)
	d.Genres = append([]string{}, values.All(metadata.Genre)...)
	d.RightToLeft = values.One(metadata.ReadingDirection) == metadata.RightToLeft
	d.Insights = insightsOf(values)
	d.Identifiers = []Identifier{}
	for _, value := range values {
		if value.Field.Bridge() {
			d.Identifiers = append(d.Identifiers, Identifier{string(value.Field), value.Values[0]})
		}
	}
}

// resumeIn starts over when there is nothing left to carry on with.
func resumeIn(read db.Reader, container *shelf.Work) (*shelf.Work, error) {
	resume, err := progress.ResumeIn(read, []db.ID{container.ID})
	if part, found := resume[container.ID]; found {
		return shelf.One(read, part)
	} else if err != nil {
		return nil, err
	}
	parts := shelf.Query{Parent: container.ID}
	if container.Type == catalog.Show {
		parts.Types = []catalog.Type{catalog.Episode}
	}
	first, err := shelf.First(read, parts, 1)
	if len(first) == 0 {
		return nil, err
	}
	return &first[0], err
}
