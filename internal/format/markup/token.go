package markup

import (
	"html"
	"iter"
	"strings"
)

type tokenKind int

const (
	escapedText tokenKind = iota
	literalText
	startTag
	emptyTag
	endTag
	// ignored is a comment, a processing instruction or a document type.
	ignored
)

// A token is a piece of a document, as slices of it.
type token struct {
	kind tokenKind
	// name is a tag's name in lower case, without its namespace prefix.
	name string
	// body is the characters of text, or the attributes of a tag.
	body       string
	start, end int
}

const whiteSpace = " \t\r\n"

// tokens cuts any text into tokens in one pass. A "<" that starts no tag is text.
func tokens(document string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for offset := 0; offset < len(document); {
			next, length := nextToken(document[offset:])
			next.start, next.end = offset, offset+length
			offset += length
			if !yield(next) {
				return
			}
		}
	}
}

func nextToken(rest string) (next token, length int) {
	switch {
	case rest[0] != '<':
	case strings.HasPrefix(rest, "<!--"):
		return token{kind: ignored}, lengthThrough(rest, "-->")
	case len(rest) >= len(cdataStart) && strings.EqualFold(rest[:len(cdataStart)], cdataStart):
		length = lengthThrough(rest, "]]>")
		return token{kind: literalText, body: strings.TrimSuffix(rest[len(cdataStart):length], "]]>")}, length
	case strings.HasPrefix(rest, "<?"), strings.HasPrefix(rest, "<!"):
		return token{kind: ignored}, lengthThrough(rest, ">")
	default:
		if next, length = tag(rest); length > 0 {
			return next, length
		}
	}
	if length = strings.IndexByte(rest[1:], '<') + 1; length == 0 {
		length = len(rest)
	}
	return token{kind: escapedText, body: rest[:length]}, length
}

const cdataStart = "<![CDATA["

func lengthThrough(text, end string) int {
	if i := strings.Index(text, end); i >= 0 {
		return i + len(end)
	}
	return len(text)
}

// tag reads the tag with which rest begins, or gives a length of zero.
func tag(rest string) (next token, length int) {
	next.kind = startTag
	nameStart := 1
	if strings.HasPrefix(rest, "</") {
		next.kind, nameStart = endTag, 2
	}
	nameEnd := nameStart
	for nameEnd < len(rest) && isNameByte(rest[nameEnd], nameEnd == nameStart) {
		nameEnd++
	}
	if nameEnd == nameStart || nameEnd == len(rest) || strings.IndexByte(whiteSpace+"/>", rest[nameEnd]) < 0 {
		return token{}, 0
	}
	end := tagEnd(rest, nameEnd)
	if end < 0 {
		return token{}, 0
	}
	next.name, next.body = localName(rest[nameStart:nameEnd]), rest[nameEnd:end]
	if body, empty := strings.CutSuffix(next.body, "/"); empty && next.kind == startTag {
		next.kind, next.body = emptyTag, body
	}
	return next, end + 1
}

// tagEnd finds the ">" that ends a tag. It never looks past the next "<", which
// keeps reading linear, and it forgives a quote that is never closed.
func tagEnd(rest string, from int) int {
	var quote byte
	first := -1
	for i := from; i < len(rest) && rest[i] != '<'; i++ {
		switch c := rest[i]; {
		case c == '>' && quote == 0:
			return i
		case c == '>' && first < 0:
			first = i
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
	}
	return first
}

func isNameByte(c byte, first bool) bool {
	letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_'
	return letter || !first && (c >= '0' && c <= '9' || c == '-' || c == '.' || c == ':')
}

func localName(name string) string {
	return strings.ToLower(name[strings.LastIndexByte(name, ':')+1:])
}

// attribute returns the value of the attribute with the given local name.
func attribute(attributes, name string) string {
	for key, value := range eachAttribute(attributes) {
		if key == name {
			return Unescape(value)
		}
	}
	return ""
}

// eachAttribute yields local names, and values that are still escaped.
func eachAttribute(attributes string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) { yieldAttributes(attributes, yield) }
}

func yieldAttributes(attributes string, yield func(string, string) bool) {
	for {
		key, rest, found := strings.Cut(attributes, "=")
		if !found {
			return
		}
		key = strings.TrimRight(key, whiteSpace)
		key = key[strings.LastIndexAny(key, whiteSpace)+1:]
		var value string
		if rest = strings.TrimLeft(rest, whiteSpace); rest != "" && (rest[0] == '"' || rest[0] == '\'') {
			value, attributes, _ = strings.Cut(rest[1:], rest[:1])
		} else if end := strings.IndexAny(rest, whiteSpace); end >= 0 {
			value, attributes = rest[:end], rest[end:]
		} else {
			value, attributes = rest, ""
		}
		if !strings.HasPrefix(key, "xmlns:") && !yield(localName(key), value) {
			return
		}
	}
}

// Unescape replaces character references and HTML's named entities. Anything
// else that follows an ampersand stays as typed, "Rock&reggae" included.
func Unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	const longestEntity = 34
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, "&")
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		replacement := "&"
		if end := strings.IndexByte(after[:min(len(after), longestEntity)], ';'); end > 0 && !strings.ContainsAny(after[:end], "& ") {
			entity := text[len(before) : len(before)+end+2]
			// A semicolon that is left over shows that only a prefix of the name was known.
			if character := html.UnescapeString(entity); character == ";" || !strings.HasSuffix(character, ";") {
				replacement, after = character, after[end+1:]
			}
		}
		plain.WriteString(replacement)
		text = after
	}
}
