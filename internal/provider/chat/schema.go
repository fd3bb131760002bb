package chat

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"
)

const (
	maxDepth = 8
	// maxRepeats is well within what llama.cpp will unroll into a grammar.
	maxRepeats = 1000
)

// Schema is the part of JSON Schema that llama.cpp can turn into a grammar. It skips other keywords silently, so they are refused here.
// An object takes no property that it does not name.
type Schema struct {
	Type                 string             `json:"type"`
	Description          string             `json:"description,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	MinLength            *int               `json:"minLength,omitempty"`
	MaxLength            *int               `json:"maxLength,omitempty"`
	Minimum              *int               `json:"minimum,omitempty"`
	Maximum              *int               `json:"maximum,omitempty"`
	Items                *Schema            `json:"items,omitempty"`
	MinItems             *int               `json:"minItems,omitempty"`
	MaxItems             *int               `json:"maxItems,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitempty"`
	Required             []string           `json:"required,omitempty"`
	AdditionalProperties *bool              `json:"additionalProperties,omitempty"`
}

// Object has all of these properties.
func Object(properties map[string]*Schema) *Schema {
	return &Schema{Type: "object", Properties: properties, Required: slices.Sorted(maps.Keys(properties)), AdditionalProperties: new(false)}
}

// List has from least to most items.
func List(items *Schema, least, most int) *Schema {
	return &Schema{Type: "array", Items: items, MinItems: &least, MaxItems: &most}
}

// Text has at most that many characters.
func Text(most int) *Schema { return &Schema{Type: "string", MaxLength: &most} }

// OneOf is one of some words.
func OneOf(words ...string) *Schema { return &Schema{Type: "string", Enum: words} }

// Whole is a whole number from 0 to most.
func Whole(most int) *Schema { return &Schema{Type: "integer", Minimum: new(0), Maximum: &most} }

// YesOrNo is a boolean.
func YesOrNo() *Schema { return &Schema{Type: "boolean"} }

// ParseSchema reads a schema that someone else has written, or says which part of it a server could not hold a model to.
func ParseSchema(text []byte) (*Schema, error) {
	var schema *Schema
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&schema); err != nil {
		return nil, fmt.Errorf("the schema cannot be used: %w", err)
	}
	return schema, schema.settle(0)
}

func (s *Schema) settle(depth int) error {
	if s == nil || !slices.Contains([]string{"object", "array", "string", "integer", "number", "boolean"}, s.Type) {
		return errors.New("each part of a schema needs a type: object, array, string, integer, number or boolean")
	}
	for owner, used := range map[string]bool{
		"string":  s.Enum != nil || s.MinLength != nil || s.MaxLength != nil,
		"integer": s.Minimum != nil || s.Maximum != nil,
		"array":   s.Items != nil || s.MinItems != nil || s.MaxItems != nil,
		"object":  s.Properties != nil || s.Required != nil || s.AdditionalProperties != nil,
	} {
		if used && s.Type != owner {
			return fmt.Errorf("a schema of the type %s has a keyword that is only for another", s.Type)
		}
	}
	for _, count := range []*int{s.MinLength, s.MaxLength, s.MinItems, s.MaxItems} {
		if count != nil && (*count < 0 || *count > maxRepeats) {
			return fmt.Errorf("a length in a schema is from 0 to %d", maxRepeats)
		}
	}
	switch {
	case depth > maxDepth:
		return fmt.Errorf("a schema is at most %d levels deep", maxDepth)
	case s.Type == "array":
		return s.Items.settle(depth + 1)
	case s.Type != "object":
		return nil
	case s.AdditionalProperties != nil && *s.AdditionalProperties,
		slices.ContainsFunc(s.Required, func(name string) bool { return s.Properties[name] == nil }):
		return errors.New("an object in a schema must name all of its properties")
	}
	s.AdditionalProperties = new(false)
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if err := s.Properties[name].settle(depth + 1); err != nil {
			return err
		}
	}
	return nil
}

// Validate says how an answer fails to fit, in words that quote none of it.
func (s *Schema) Validate(answer []byte) error {
	var value any
	if json.Unmarshal(answer, &value) != nil {
		return errors.New("it was not JSON")
	}
	if fault := s.fault(value); fault != "" {
		return errors.New("it had " + fault)
	}
	return nil
}

func (s *Schema) fault(value any) string {
	const wrongType = "a value of the wrong type"
	switch value := value.(type) {
	case bool:
		return unless(s.Type == "boolean", wrongType)
	case float64:
		if s.Type != "number" && (s.Type != "integer" || value != math.Trunc(value)) {
			return wrongType
		}
		return unless(between(value, s.Minimum, s.Maximum), "a number out of range")
	case string:
		if s.Type != "string" {
			return wrongType
		} else if len(s.Enum) > 0 && !slices.Contains(s.Enum, value) {
			return "a word that was not on offer"
		}
		return unless(between(float64(utf8.RuneCountInString(value)), s.MinLength, s.MaxLength), "a text of the wrong length")
	case []any:
		if s.Type != "array" {
			return wrongType
		}
		for _, item := range value {
			if fault := s.Items.fault(item); fault != "" {
				return fault
			}
		}
		return unless(between(float64(len(value)), s.MinItems, s.MaxItems), "a list of the wrong length")
	case map[string]any:
		if s.Type != "object" {
			return wrongType
		}
		return s.faultOfObject(value)
	}
	return wrongType
}

func (s *Schema) faultOfObject(object map[string]any) string {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if s.Properties[name] == nil {
			return "a part that was not asked for"
		} else if fault := s.Properties[name].fault(object[name]); fault != "" {
			return fault
		}
	}
	return unless(!slices.ContainsFunc(s.Required, func(name string) bool { return object[name] == nil }), "a part missing")
}

func between(number float64, least, most *int) bool {
	return (least == nil || number >= float64(*least)) && (most == nil || number <= float64(*most))
}

func unless(fits bool, fault string) string {
	if fits {
		return ""
	}
	return fault
}
