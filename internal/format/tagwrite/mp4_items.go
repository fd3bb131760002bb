package tagwrite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/alcove-library/alcove/internal/format/av"
	"github.com/alcove-library/alcove/internal/format/av/mp4"
)

// freeform is the box of an item whose name is a tagger's choice. Such a tag's name is this, a colon, and that name.
const freeform = "----"

func (m *mp4File) readItems() error {
	meta := m.index.find("udta", "meta")
	if meta == nil {
		return nil
	}
	if meta.find("keys") != nil {
		return Refusal("Its tags are QuickTime's numbered kind, which Alcove does not write.")
	}
	if list := meta.find("ilst"); list != nil {
		for _, item := range list.children {
			t := tag{item.name, mp4.FieldOfItem([4]byte([]byte(item.name))), item.head}
			if item.name == freeform {
				label := partOf(item.head, "name")
				name := string(label.Skip(4).Take(64))
				t.name, t.meaning = freeform+":"+name, av.FieldNamed(name)
			}
			m.items.tags = append(m.items.tags, t)
		}
	}
	return nil
}

// partOf returns the content of an item's first part of that name.
func partOf(item av.Fields, wanted string) av.Fields {
	for len(item) >= boxHeaderBytes {
		name, headerBytes, length, ok := boxHeader(item, int64(len(item)))
		if !ok {
			break
		}
		if part := item.Take(int(length)); name == wanted {
			return part[headerBytes:]
		}
	}
	return nil
}

// putItems makes items the list of tags, adding the boxes that lead to it where they are absent.
func putItems(index *box, items []tag) {
	within := func(parent *box, absent *box) *box {
		if parent.find(absent.name) == nil {
			parent.children = append(parent.children, absent)
		}
		return parent.find(absent.name)
	}
	handler := &box{name: "hdlr", head: slices.Concat(make([]byte, 8), []byte("mdirappl"), make([]byte, 9))}
	meta := within(within(index, &box{name: "udta"}), &box{name: "meta", head: make([]byte, 4), children: []*box{handler}})
	list := within(meta, &box{name: "ilst"})
	list.children = nil
	for _, item := range items {
		list.children = append(list.children, &box{name: item.name[:4], head: item.raw})
	}
}

type itemDialect struct{}

func (itemDialect) name(names naming) string {
	if names.mp4 == "" {
		return freeform + ":" + names.freeName()
	}
	return names.mp4
}

func (itemDialect) spell(like tag, values []string) []tag {
	const implicit, text, signed = 0, 1, 21
	part := func(name string, head, content []byte) []byte {
		return slices.Concat(bigEndian(4, int64(boxHeaderBytes+len(head)+len(content))), []byte(name), head, content)
	}
	data := func(kind byte, content []byte) []byte {
		return part("data", []byte{0, 0, 0, kind, 0, 0, 0, 0}, content)
	}
	number, notWhole := strconv.ParseUint(values[0], 10, 16)
	switch old := partOf(like.raw, "data"); like.name {
	case "gnre": // a number from ID3v1's list, which gives way to the text
		return nil
	case "trkn", "disk":
		pair := slices.Concat([]byte{0, 0}, bigEndian(2, int64(number)), bigEndian(2, int64(old.Skip(12).BE(2))))
		if like.name == "trkn" {
			pair = append(pair, 0, 0)
		}
		like.raw = data(implicit, pair)
	case "tvsn", "tves":
		like.raw = data(signed, bigEndian(4, int64(number)))
	default:
		var label []byte
		if name, isFree := strings.CutPrefix(like.name, freeform+":"); isFree {
			owner := partOf(like.raw, "mean")
			if owner == nil {
				owner = []byte("\x00\x00\x00\x00com.apple.iTunes")
			}
			label = append(part("mean", nil, owner), part("name", make([]byte, 4), []byte(name))...)
		}
		like.raw, notWhole = slices.Concat(label, data(text, []byte(joined(values)))), nil
	}
	if notWhole != nil {
		return nil
	}
	return []tag{like}
}
