package wikidata

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/alcove-library/alcove/internal/provider"
)

// item is an entity as the service writes it.
type item struct {
	ID                   string
	Missing              *string
	Redirects            struct{ From string }
	LastRevID            int64
	Labels, Descriptions provider.WikiMap[term]
	Aliases              provider.WikiMap[[]term]
	Sitelinks            provider.WikiMap[struct{ Title string }]
	Claims               provider.WikiMap[[]claim]
}

type term struct{ Value string }

type claim struct {
	Rank       string
	MainSnak   snak
	Qualifiers provider.WikiMap[[]snak]
}

type snak struct {
	DataType  string
	DataValue struct {
		Type  string
		Value json.RawMessage
	}
}

// languages lists those in which names are wanted, best first. "mul" is the name in every language.
func languages(lookup string) []string { return distinct([]string{lookup, "mul", "en"}) }

func (i item) entity(lookupLanguage string) Entity {
	e := Entity{ID: i.ID, Revision: i.LastRevID, Article: provider.Text(i.Sitelinks[lookupLanguage+"wiki"].Title)}
	var names []string
	for _, code := range languages(lookupLanguage) {
		label := provider.Text(i.Labels[code].Value)
		if e.Label == "" && label != "" {
			e.Label, e.LabelLanguage = label, code
		}
		e.Description = cmp.Or(e.Description, provider.Text(i.Descriptions[code].Value))
		names = append(names, label)
		for _, alias := range i.Aliases[code] {
			names = append(names, provider.Text(alias.Value))
		}
	}
	for _, name := range distinct(names) {
		if name != "" && name != e.Label {
			e.Aliases = append(e.Aliases, name)
		}
	}
	e.Statements = byProperty(i.Claims, statements)
	return e
}

// byProperty reads the list under each property, and leaves out those that come to nothing.
func byProperty[Raw, Read any](lists map[string][]Raw, read func([]Raw) []Read) map[string][]Read {
	var kept map[string][]Read
	for property, list := range lists {
		if values := read(list); len(values) > 0 {
			if kept == nil {
				kept = map[string][]Read{}
			}
			kept[property] = values
		}
	}
	return kept
}

func statements(claims []claim) []Statement {
	var preferred, normal []Statement
	for _, c := range claims {
		value, code := c.MainSnak.read()
		switch statement := (Statement{value, code, byProperty(c.Qualifiers, qualifiers)}); {
		case value == "", c.Rank == "deprecated":
		case c.Rank == "preferred":
			preferred = append(preferred, statement)
		default:
			normal = append(normal, statement)
		}
	}
	return append(preferred, normal...)
}

func qualifiers(snaks []snak) []string {
	var values []string
	for _, s := range snaks {
		if value, _ := s.read(); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// read gives nothing for a value that is unknown, of no use, or an address, which anyone may have put there.
func (s snak) read() (value, languageCode string) {
	if s.DataType == "url" {
		return "", ""
	}
	if s.DataValue.Type == "string" && json.Unmarshal(s.DataValue.Value, &value) == nil {
		return provider.Text(value), ""
	}
	var v struct {
		EntityType                       string `json:"entity-type"`
		NumericID                        int64  `json:"numeric-id"`
		ID, Text, Language, Amount, Time string
		Precision                        json.Number
	}
	if json.Unmarshal(s.DataValue.Value, &v) != nil {
		return "", ""
	}
	switch s.DataValue.Type {
	case "wikibase-entityid":
		if v.ID == "" && v.EntityType == "item" {
			v.ID = "Q" + provider.Serial(v.NumericID)
		}
		if IsQID(v.ID) {
			return v.ID, ""
		}
	case "monolingualtext":
		return provider.Text(v.Text), provider.Text(v.Language)
	case "quantity":
		return provider.Text(strings.TrimPrefix(v.Amount, "+")), ""
	case "time":
		precision, _ := v.Precision.Int64() // without one, only the year is trusted
		return cutTime(v.Time, precision), ""
	}
	return "", ""
}

var timePattern = regexp.MustCompile(`^(?:\+|(-))0*(\d{4,16})(-\d\d)(-\d\d)T`)

func cutTime(timestamp string, precision int64) string {
	const toMonth, toDay = 10, 11
	parts := timePattern.FindStringSubmatch(timestamp)
	if parts == nil {
		return ""
	}
	switch year, month, day := parts[1]+parts[2], parts[3], parts[4]; {
	case precision < toMonth || month == "-00":
		return year
	case precision < toDay || day == "-00":
		return year + month
	default:
		return year + month + day
	}
}
