// Package lore reads a lore file: a Universe written by hand, in JSON.
package lore

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/charset"
)

const (
	suffix   = ".lore.json"
	maxBytes = 4 << 20
)

// IsLoreFile goes by a file's name.
func IsLoreFile(name string) bool { return strings.HasSuffix(strings.ToLower(name), suffix) }

// File is a whole lore file. Every id that it refers to is one that it defines.
type File struct {
	Version  int      `json:"version"`
	Universe Universe `json:"universe"`
	Titles   []Title  `json:"titles"`
	Entities []Entity `json:"entities"`
}

// Universe is what the file is about.
type Universe struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Wikidata makes the file add to the Universe with that QID.
	Wikidata string `json:"wikidata"`
}

// Title picks out owned titles: those that fit all that it gives.
type Title struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Series  string   `json:"series"`
	Number  *float64 `json:"number"`
	Creator string   `json:"creator"`
	Year    int      `json:"year"`
	Types   []string `json:"types"`
	Adapts  string   `json:"adapts"`
}

// WholeSeries reports whether it picks out many stories rather than the formats of one.
func (t Title) WholeSeries() bool { return t.Title == "" && t.Number == nil }

// Entity is a character, place, group, event or object.
type Entity struct {
	ID          string       `json:"id"`
	Type        string       `json:"type"`
	Name        string       `json:"name"`
	Aliases     []string     `json:"aliases"`
	Description string       `json:"description"`
	When        string       `json:"when"`
	Order       *float64     `json:"order"`
	Appears     []Appearance `json:"appears"`
	Relations   []Relation   `json:"relations"`
}

// Appearance says where in a title an entity is first met.
type Appearance struct {
	In         string   `json:"in"`
	Role       string   `json:"role"`
	Percent    *float64 `json:"percent"`
	Season     *int     `json:"season"`
	Episode    *int     `json:"episode"`
	SpoilerFor string   `json:"spoiler_for"`
	PlayedBy   []Player `json:"played_by"`
}

// Player is someone who plays a character, perhaps at one time of their life.
type Player struct {
	Name string `json:"name"`
	Era  string `json:"era"`
}

// Relation reads "this entity's Type is To".
type Relation struct {
	Type       string `json:"type"`
	To         string `json:"to"`
	In         string `json:"in"`
	SpoilerFor string `json:"spoiler_for"`
	From       string `json:"from"`
	Until      string `json:"until"`
}

// Read returns the file, or an error that says where it is wrong.
func Read(contents []byte) (File, error) {
	if len(contents) > maxBytes {
		return File{}, format.OverLimit("a lore file may hold %d MB", maxBytes>>20)
	}
	contents = []byte(charset.Decode(contents))
	decoder := json.NewDecoder(bytes.NewReader(contents))
	decoder.DisallowUnknownFields()
	var file File
	if err := decoder.Decode(&file); err != nil {
		return File{}, explain(contents, err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return File{}, format.Damaged("there is more after its closing brace")
	}
	if err := file.check(); err != nil {
		return File{}, err
	}
	return file, nil
}

func explain(contents []byte, err error) error {
	line := func(offset int64) int {
		return 1 + bytes.Count(contents[:min(offset, int64(len(contents)))], []byte("\n"))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return format.Damaged("line %d is not JSON (%v)", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return format.Damaged("on line %d, %q cannot be a JSON %s", line(wrong.Offset), wrong.Field, wrong.Value)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return format.Damaged("it ends before its JSON does")
	}
	return format.Damaged("it has an %s", strings.TrimPrefix(err.Error(), "json: "))
}
