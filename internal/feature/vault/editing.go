package vault

import (
	"context"
	"strings"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/artwork"
	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/internal/provider/stashbox"
)

const releaseDate metadata.Field = "release_date"

// Field is one of the things about a title that a server or a person can give.
type Field string

const (
	titleField       Field = "title"
	descriptionField Field = "description"
	dateField        Field = "release_date"
	coverField       Field = "cover"
	studioField      Field = "studio"
	performersField  Field = "performers"
	tagsField        Field = "tags"
)

// claimed lists the claims' fields that make up a Field. A cover has none.
func (f Field) claimed(t catalog.Type) []metadata.Field {
	return map[Field][]metadata.Field{
		titleField: {metadata.Title}, descriptionField: {metadata.Description}, dateField: {releaseDate, metadata.Year},
		studioField: studios.fields(t), performersField: performers.fields(t), tagsField: tags.fields(t),
	}[f]
}

// locks returns the claims that make values the whole of a Field, whatever the files say.
func (f Field) locks(t catalog.Type, values []string) (claims []metadata.Claim) {
	for i, field := range f.claimed(t) {
		switch {
		case i == 0:
			claims = metadata.Lock(field, values...)
		case field == metadata.Year && len(values) > 0:
			claims = append(claims, metadata.Lock(field, values[0][:4])...)
		default:
			claims = append(claims, metadata.Lock(field)...)
		}
	}
	return claims
}

// settle locks fields, and puts a title that has been given a name on the shelves.
func (v *Vault) settle(tx *db.Tx, work *catalog.Entry, given map[Field][]string) error {
	var said metadata.Statement
	for field, values := range given {
		said.Claims = append(said.Claims, field.locks(work.Type, values)...)
	}
	if err := v.Resolver.Hear(tx, work, said); err != nil || work.Ready || len(given[titleField]) == 0 {
		return err
	}
	return v.Keeper.Accept(tx, work)
}

// VaultEdit sets fields by hand. What is absent stays, and what is empty is kept blank.
type VaultEdit struct { //nolint:revive // its name in the API
	Title       *string  `json:"title,omitempty" maxLength:"500"`
	Description *string  `json:"description,omitempty" maxLength:"10000"`
	ReleaseDate *string  `json:"release_date,omitempty" maxLength:"20"`
	Studios     []string `json:"studios,omitempty" maxItems:"20"`
	Performers  []string `json:"performers,omitempty" maxItems:"200"`
	Tags        []string `json:"tags,omitempty" maxItems:"200"`
}

func (e VaultEdit) fields() (map[Field][]string, error) {
	given := map[Field][]string{}
	for field, text := range map[Field]*string{titleField: e.Title, descriptionField: e.Description, dateField: e.ReleaseDate} {
		if text == nil {
			continue
		}
		if given[field] = lines(*text); field == descriptionField && len(given[field]) > 0 {
			given[field] = []string{strings.TrimSpace(*text)}
		}
	}
	for field, names := range map[Field][]string{studioField: e.Studios, performersField: e.Performers, tagsField: e.Tags} {
		if names != nil {
			given[field] = lines(names...)
		}
	}
	switch date := given[dateField]; {
	case e.Title != nil && len(given[titleField]) == 0:
		return nil, problem.Invalid("A title needs a name.")
	case len(date) > 0 && !stashbox.IsDate(date[0]):
		return nil, problem.Invalid("Write the date as 2020, 2020-05 or 2020-05-17.")
	}
	return given, nil
}

// lines keeps those of texts that are not blank, each on one line.
func lines(texts ...string) (kept []string) {
	for _, text := range texts {
		if text = provider.Text(text); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

func (v *Vault) edit(ctx context.Context, inside *access.Viewer, in *struct {
	ID   db.ID `path:"id"`
	Body VaultEdit
}) error {
	given, err := in.Body.fields()
	if err != nil {
		return err
	}
	return change(ctx, inside, in.ID, func(tx *db.Tx, work *catalog.Entry) error {
		for field := range given {
			forgetSource(tx, work.ID, field)
		}
		return v.settle(tx, work, given)
	})
}

func forgetSource(tx *db.Tx, work db.ID, field Field) {
	tx.Exec(`DELETE FROM vault_field_sources WHERE work_id = ? AND field = ?`, work, field)
}

// setCover gives a title a cover or, with nil, takes it away.
func setCover(tx *db.Tx, work db.ID, image []byte) {
	forgetSource(tx, work, coverField)
	if tx.Exec(`DELETE FROM vault_artwork WHERE work_id = ?`, work); image != nil {
		tx.Exec(`INSERT INTO vault_artwork (id, work_id, image) VALUES (?, ?, ?)`, db.NewID(), work, image)
	}
}

func (v *Vault) uploadCover(ctx context.Context, inside *access.Viewer, in *struct {
	ID      db.ID  `path:"id"`
	RawBody []byte `contentType:"application/octet-stream"`
}) error {
	image, err := v.Pictures.Resized(ctx, in.RawBody, artwork.Medium)
	if err != nil {
		return artwork.ExplainUpload(err)
	}
	return replaceCover(ctx, inside, in.ID, image)
}

func removeCover(ctx context.Context, inside *access.Viewer, in *access.ByID) error {
	return replaceCover(ctx, inside, in.ID, nil)
}

func replaceCover(ctx context.Context, inside *access.Viewer, id db.ID, image []byte) error {
	return change(ctx, inside, id, func(tx *db.Tx, _ *catalog.Entry) error {
		setCover(tx, id, image)
		return nil
	})
}
