// Package wikitext reads a MediaWiki article from its source: its links, its first paragraph, and the templates around that,
// of which one is usually an infobox. No template is expanded, so what one would have written is left out.
package wikitext

import (
	"html"
	"regexp"
	"strings"

	"github.com/alcove-library/alcove/internal/format/field"
)

// maxBytes is far more than the top of any article. The rest is not read.
const maxBytes = 256 << 10

// Lead is what comes before an article's first heading.
type Lead struct {
	// Paragraph is the first one, as plain text.
	Paragraph string
	// Templates are those that are inside no other.
	Templates []Template
}

// Template is one use of a template. Its name, and those of its parameters, are in small letters, with spaces for underscores.
type Template struct {
	Name string
	// Links holds, for each named parameter, the articles that its value links to.
	Links map[string][]string
}

var (
	// Anyone may edit a wiki. What is never closed runs to the end, or stops at the next opener, so that no stretch is searched twice.
	unseen = regexp.MustCompile(`(?is)<!--.*?(?:-->|$)|<ref\b[^>]*/>|<ref\b.*?(?:</ref\s*>|$)|<gallery\b.*?(?:</gallery\s*>|$)|` +
		`<includeonly>.*?(?:</includeonly>|$)|__[A-Z]+__`)
	// The last is a link to the web, which shows only its words.
	marks     = regexp.MustCompile(`'{2,5}|</?[a-zA-Z][^<>]*>|\[(?:https?:)?//[^\s\[\]]*\s*([^\[\]]*)\]`)
	lineBreak = regexp.MustCompile(`(?i)<br\s*/?>`)
	// A bracket is left empty, or starting with a comma, by the templates for pronunciations and dates.
	emptied = regexp.MustCompile(`\s*\([\s,;–—-]*\)|(\()[\s,;]+`)
	heading = regexp.MustCompile(`(?m)^=.*=\s*$`)
)

// ReadLead reads an article, or its first section alone.
func ReadLead(source string) Lead {
	source = unseen.ReplaceAllString(field.UnixLines(source[:min(len(source), maxBytes)]), "")
	var lead Lead
	source = replaceSpans(source, "{{", "}}", func(inner string) string {
		lead.Templates = append(lead.Templates, readTemplate(inner))
		return ""
	})
	if at := heading.FindStringIndex(source); at != nil {
		source = source[:at[0]]
	}
	source = replaceSpans(source, "{|", "|}", func(string) string { return "" })
	source = replaceSpans(source, "[[", "]]", func(inner string) string {
		_, words := readLink(inner)
		return words
	})
	lead.Paragraph = firstParagraph(source)
	return lead
}

// Links returns the articles that a whole article's own text links to, in order, but for those in its footnotes and captions.
func Links(source string) []string { return linksIn(unseen.ReplaceAllString(source, "")) }

func linksIn(text string) (articles []string) {
	replaceSpans(text, "[[", "]]", func(link string) string {
		if article, _ := readLink(link); IsTitle(article) {
			articles = append(articles, article)
		}
		return ""
	})
	return articles
}

// IsTitle reports whether an article could be called so. A bar would ask a wiki for two.
func IsTitle(title string) bool {
	const maxTitleBytes = 255
	return title != "" && len(title) <= maxTitleBytes && !strings.ContainsAny(title, "#<>[]|{}")
}

// firstParagraph passes over lists, and the indented lines in which wikis put quotations and notes to the reader.
func firstParagraph(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		prose := !strings.ContainsAny(line[:1], ":*#;")
		line = marks.ReplaceAllString(lineBreak.ReplaceAllString(line, " "), "$1")
		if line = field.Line(html.UnescapeString(line)); prose && line != "" {
			lines = append(lines, line)
		} else if len(lines) > 0 {
			break
		}
	}
	return strings.TrimSpace(emptied.ReplaceAllString(strings.Join(lines, " "), "$1"))
}

// replaceSpans puts something in place of each outermost span. One that is never closed takes the rest of the text with it.
func replaceSpans(text, opener, closer string, with func(inner string) string) string {
	var kept strings.Builder
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], opener):
			if depth++; depth == 1 {
				start = i + len(opener)
			}
			i += len(opener) - 1
		case depth > 0 && strings.HasPrefix(text[i:], closer):
			if depth--; depth == 0 {
				kept.WriteString(with(text[start:i]))
			}
			i += len(closer) - 1
		case depth == 0:
			kept.WriteByte(text[i])
		}
	}
	return kept.String()
}

var notAnArticle = regexp.MustCompile(`^\s*(?:(?i:file|image|category|media)|[a-z]{2,3}(?:-[a-z]+)?)\s*:`)

// readLink returns the article that a link leads to, and its words. A picture, a category or another language has neither.
func readLink(inner string) (article, words string) {
	target, words, worded := strings.Cut(inner, "|")
	if notAnArticle.MatchString(target) || strings.ContainsAny(words, "|[") {
		return "", ""
	}
	if target = strings.TrimPrefix(target, ":"); !worded {
		words = target
	}
	article, _, _ = strings.Cut(target, "#")
	return field.Line(strings.ReplaceAll(article, "_", " ")), words
}

func readTemplate(inner string) Template {
	parts := splitAtBars(inner)
	t := Template{Name: plainName(parts[0]), Links: map[string][]string{}}
	for _, part := range parts[1:] {
		if name, value, named := strings.Cut(part, "="); named {
			if links := linksIn(value); links != nil {
				t.Links[plainName(name)] = links
			}
		}
	}
	return t
}

func plainName(name string) string {
	return strings.ToLower(field.Line(strings.ReplaceAll(name, "_", " ")))
}

// splitAtBars leaves alone those within a link or another template.
func splitAtBars(text string) (parts []string) {
	depth, start := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		case '|':
			if depth == 0 {
				parts, start = append(parts, text[start:i]), i+1
			}
		}
	}
	return append(parts, text[start:])
}
