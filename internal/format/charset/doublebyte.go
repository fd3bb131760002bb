package charset

import (
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// Costs, in bits, of one East Asian character. The national standards sort
// characters by how common they are, so a code's range tells its class.
const (
	kanaCost        = 6.5
	punctuationCost = 8
	commonCost      = 8.5
	everydayCost    = 12.5
	rareCost        = 19
	// asciiTrailRefund evens the score with alphabets, to which ASCII is free.
	asciiTrailRefund = 3
)

// doubleByte is a Chinese, Japanese or Korean code page.
type doubleByte struct {
	encoding encoding.Encoding
	prior    float64
	common   map[[2]byte]bool
	// classCost gives the cost and the width of the character that starts with lead.
	classCost func(lead, trail byte) (float64, int)
}

func newDoubleByte(page encoding.Encoding, prior float64, common string, classCost func(lead, trail byte) (float64, int)) *doubleByte {
	d := &doubleByte{encoding: page, prior: prior, common: map[[2]byte]bool{}, classCost: classCost}
	encoder := page.NewEncoder()
	for _, r := range common {
		if code, err := encoder.Bytes(utf8.AppendRune(nil, r)); err == nil && len(code) == 2 {
			d.common[[2]byte(code)] = true
		}
	}
	return d
}

func (d *doubleByte) decode(b []byte) string {
	// These decoders replace what they cannot read, and so never fail.
	text, _ := d.encoding.NewDecoder().Bytes(b)
	return string(text)
}

func (d *doubleByte) cost(b []byte, limit float64) float64 {
	total, afterLetter := d.prior, false
	for i := 0; i < len(b) && total < limit; {
		if b[i] < utf8.RuneSelf {
			afterLetter = isASCIILetter(b[i])
			i++
			continue
		}
		trail := byteAt(b, i+1)
		cost, width := d.classCost(b[i], trail)
		if d.common[[2]byte{b[i], trail}] {
			cost = commonCost
		}
		if width == 2 && trail < utf8.RuneSelf {
			cost -= asciiTrailRefund
		}
		i += width
		if afterLetter {
			cost += mixedScriptCost
		}
		if isASCIILetter(byteAt(b, i)) {
			cost += mixedScriptCost
		}
		total, afterLetter = total+cost, false
	}
	return total
}

func within(c, low, high byte) bool { return low <= c && c <= high }

func gbkCost(lead, trail byte) (float64, int) {
	switch {
	case !within(lead, 0x81, 0xfe) || !within(trail, 0x40, 0xfe) || trail == 0x7f:
		return impossibleCost, 1
	case trail < 0xa1:
		return rareCost + 2, 2
	case lead == 0xa1 || lead == 0xa3:
		return punctuationCost, 2
	case within(lead, 0xb0, 0xd7):
		return everydayCost, 2
	}
	return rareCost, 2
}

func big5Cost(lead, trail byte) (float64, int) {
	switch {
	case !within(lead, 0xa1, 0xf9) || (!within(trail, 0x40, 0x7e) && !within(trail, 0xa1, 0xfe)):
		return impossibleCost, 1
	case lead == 0xa1:
		return punctuationCost + 2, 2
	case within(lead, 0xa4, 0xc5):
		return everydayCost + 0.5, 2
	}
	return rareCost + 1, 2
}

func shiftJISCost(lead, trail byte) (float64, int) {
	switch {
	case within(lead, 0xa1, 0xdf): // half-width katakana
		return 9, 1
	case lead == 0x80 || lead == 0xa0 || lead > 0xfc || !within(trail, 0x40, 0xfc) || trail == 0x7f:
		return impossibleCost, 1
	case lead == 0x82 && within(trail, 0x9f, 0xf1), lead == 0x83 && trail <= 0x96:
		return kanaCost, 2
	case lead <= 0x82:
		return punctuationCost, 2
	case within(lead, 0x88, 0x98):
		return everydayCost, 2
	}
	return rareCost + 1, 2
}

func eucJPCost(lead, trail byte) (float64, int) {
	switch {
	case !within(lead, 0xa1, 0xf4) || !within(trail, 0xa1, 0xfe):
		return impossibleCost, 1
	case lead == 0xa4 || lead == 0xa5:
		return kanaCost, 2
	case lead == 0xa1 || lead == 0xa3:
		return punctuationCost, 2
	case within(lead, 0xb0, 0xcf):
		return everydayCost, 2
	}
	return rareCost, 2
}

func eucKRCost(lead, trail byte) (float64, int) {
	switch {
	case !within(lead, 0x81, 0xfd) || (!isASCIILetter(trail) && !within(trail, 0x81, 0xfe)):
		return impossibleCost, 1
	case trail < 0xa1:
		return rareCost + 3, 2
	case lead == 0xa1 || lead == 0xa3:
		return punctuationCost + 2, 2
	case within(lead, 0xb0, 0xc8):
		return everydayCost, 2
	}
	return rareCost + 1, 2
}
