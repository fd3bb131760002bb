package wikidata

import (
	"slices"
)

// Entity is what Alcove keeps of an item.
type Entity struct {
	ID       string
	Revision int64
	// Label is in the lookup language, or else "mul" or English. LabelLanguage says which.
	Label, LabelLanguage, Description string
	// Aliases are of those three languages, and include their other labels.
	Aliases []string
	// Article is its title on the Wikipedia of the lookup language.
	Article string
	// Statements are by property, preferred ones first. None is deprecated, valueless or a web address.
	Statements map[string][]Statement
}

// Statement is one value of a property.
type Statement struct {
	// Value is a QID, text, an amount, or a time cut to its precision: "1965-08", "-0700".
	Value string
	// Language is that of monolingual text.
	Language   string              `json:",omitempty"`
	Qualifiers map[string][]string `json:",omitempty"`
}

// Values returns those of a property, each once.
func (e Entity) Values(property string) []string {
	var values []string
	for _, statement := range e.Statements[property] {
		values = append(values, statement.Value)
	}
	return distinct(values)
}

// First returns the best value of a property, or nothing.
func (e Entity) First(property string) string {
	if statements := e.Statements[property]; len(statements) > 0 {
		return statements[0].Value
	}
	return ""
}

// Is reports whether it is directly an instance of any of classes.
func (e Entity) Is(classes ...string) bool {
	return slices.ContainsFunc(e.Statements["P31"], func(s Statement) bool { return slices.Contains(classes, s.Value) })
}

// Qualifier returns the first value of one of its qualifiers, or nothing.
func (s Statement) Qualifier(property string) string {
	if values := s.Qualifiers[property]; len(values) > 0 {
		return values[0]
	}
	return ""
}
