package tagwrite

import (
	"bytes"
	"encoding/binary"

	"github.com/alcove-library/alcove/internal/format/av"
)

// comments is the NAME=value tags of FLAC and Ogg.
type comments struct {
	vendor []byte
	list   tagList
	// rest is what follows them: Vorbis's framing bit, or padding.
	rest []byte
}

func parseComments(b av.Fields) (c comments, err error) {
	next := func() []byte {
		whole := len(b) >= 4
		length := b.LE(4)
		if !whole || length > uint64(len(b)) {
			err = errDamagedTags
		}
		return b.Take(int(length))
	}
	c.vendor = next()
	for count := b.LE(4); count > 0 && err == nil; count-- {
		raw := next()
		name, _, _ := bytes.Cut(raw[:min(len(raw), 64)], []byte("="))
		c.list.tags = append(c.list.tags, tag{string(name), av.FieldNamed(name), raw})
	}
	c.rest = b
	return c, err
}

func (c comments) edited(edit Edit) []byte {
	counted := func(to, b []byte) []byte { return append(binary.LittleEndian.AppendUint32(to, uint32(len(b))), b...) }
	tags := c.list.edited(edit, c)
	written := binary.LittleEndian.AppendUint32(counted(nil, c.vendor), uint32(len(tags)))
	for _, t := range tags {
		written = counted(written, t.raw)
	}
	return append(written, c.rest...)
}

func (c comments) inventory(edit Edit, list *inventory) {
	list.bytes(c.vendor)
	c.list.inventory(edit, list)
	list.bytes(c.rest)
}

func (comments) name(names naming) string { return names.vorbis }

func (comments) spell(like tag, values []string) (tags []tag) {
	for _, value := range withTotal(like.meaning, values, string(like.raw)) {
		tags = append(tags, tag{like.name, like.meaning, []byte(like.name + "=" + value)})
	}
	return tags
}
