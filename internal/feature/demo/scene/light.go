package scene

import "github.com/alcove-library/alcove/internal/core/artwork/cover/paint"

// Light is an hour and a weather, and so a palette.
type Light int

// The lights of day come first, and those with stars from Twilight on.
const (
	Dawn Light = iota
	Ember
	Gold
	Noon
	Mint
	Mist
	Frost
	Rose
	Woodblock
	Gale
	Jade
	Crimson
	Twilight
	Moonlit
	Aurora
	Neon
)

// Colours is the palette of a light.
type Colours struct {
	// Sky runs from overhead down to the horizon.
	Sky [4]paint.Colour
	Sun paint.Colour
	// Far, Middle and Near are the land, which darkens as it comes closer.
	Far, Middle, Near paint.Colour

	light Light
}

// Colours returns the light's palette.
func (l Light) Colours() Colours {
	hex := [...][8]uint32{
		Dawn:      {0x2b3a72, 0x8a6fae, 0xf2a2a0, 0xffdcb0, 0xfff4d6, 0xb98aac, 0x5f4f8a, 0x1a1836},
		Ember:     {0x3a1238, 0xa52a45, 0xf0683a, 0xffc46b, 0xfff0c0, 0xd0583f, 0x74213c, 0x1f0c22},
		Gold:      {0xc9501f, 0xee9636, 0xfbd070, 0xfff0b8, 0xfffbe8, 0xe8a04c, 0xa8502b, 0x30131a},
		Noon:      {0x155fa8, 0x459bd6, 0xa5d8e8, 0xf2f6df, 0xfffdf0, 0x8fc4bd, 0x368570, 0x0c2f33},
		Mint:      {0x0c4656, 0x2f8f8a, 0x9fd6b4, 0xf6f1c4, 0xfffbe0, 0x76b9a2, 0x2b716f, 0x07242c},
		Mist:      {0x93aeab, 0xb5c9c0, 0xd9e0ce, 0xf5f0dc, 0xfffdf2, 0xa3b8ac, 0x547870, 0x12262a},
		Frost:     {0x35599a, 0x7fa4d2, 0xcfdcf0, 0xfde8e0, 0xfffaf0, 0xa5b9dc, 0x5877ae, 0x142146},
		Rose:      {0xf08f98, 0xf7b0a6, 0xfcd3b6, 0xfff0d4, 0xfffaf0, 0xe2939c, 0x96507a, 0x2c1638},
		Woodblock: {0xe6d6b4, 0xefe3c6, 0xf5ecd6, 0xf8f0dc, 0xd9402a, 0xa3b6b8, 0x3b6484, 0x10223c},
		Gale:      {0x0e1a26, 0x2a4856, 0x6f918c, 0xdcdcaa, 0xf7f4d4, 0x5c8683, 0x23505a, 0x06151d},
		Jade:      {0x06231f, 0x14523c, 0x5c9c54, 0xe6ea90, 0xfcfcd4, 0x78ac5c, 0x25664a, 0x041a18},
		Crimson:   {0x1a0508, 0x6e0f18, 0xc4261f, 0xf5763f, 0xffe8c8, 0xad2a22, 0x560e17, 0x100408},
		Twilight:  {0x0a1636, 0x21467c, 0x7a86ac, 0xf9bc8a, 0xffecc8, 0x70749f, 0x2f3a6b, 0x090e26},
		Moonlit:   {0x050b24, 0x0f2557, 0x24508f, 0x6ba2d0, 0xf6f3de, 0x3d6ca8, 0x183770, 0x040a1e},
		Aurora:    {0x040d1f, 0x082440, 0x0d4a5c, 0x45a596, 0xe2fbee, 0x357a90, 0x133e5a, 0x030c18},
		Neon:      {0x12062e, 0x40126b, 0xb02a8a, 0xff8578, 0xffdf94, 0x943390, 0x421766, 0x0c051e},
	}[l]
	var c [8]paint.Colour
	for i, rgb := range hex {
		c[i] = paint.Hex(rgb)
	}
	return Colours{Sky: [4]paint.Colour(c[:4]), Sun: c[4], Far: c[5], Middle: c[6], Near: c[7], light: l}
}

// land returns the colour of ground from 0, at the horizon, to 1, underfoot.
func (c Colours) land(nearness float64) paint.Colour {
	return paint.Fade(0, 1, c.Far, c.Middle, c.Near).At(nearness)
}

// haze is the colour that distance fades to.
func (c Colours) haze() paint.Colour { return c.Sky[3].Mix(c.Far, 0.35) }

func (c Colours) starry() bool { return c.light >= Twilight }

func lamplight() paint.Colour { return paint.Hex(0xffd98a) }
