package markup

// ParseFirst parses the first element of the given name and nothing after it,
// which spares a long document the cost of a tree. It returns nil if there is none.
func ParseFirst(document, name string) (*Element, error) {
	for next := range tokens(document) {
		if next.kind == endTag && next.name == name {
			document = document[:next.end]
			break
		}
	}
	root, err := ParseText(document)
	return root.Find(name), err
}

// ContentByID returns, as written, what lies between the tags of the element
// with the given name and id. It builds no tree.
func ContentByID(document, name, id string) string {
	start := -1
	for next := range tokens(document) {
		switch {
		case next.name != name:
		case start >= 0:
			return document[start:next.start]
		case next.kind == startTag && id != "" && attribute(next.body, "id") == id:
			start = next.end
		}
	}
	return ""
}
