package raster

import "image"

// Orientation says how stored pixels are to be turned and mirrored to stand
// upright, by EXIF's numbers 1 to 8. Any other value means that they stand so already.
type Orientation uint8

// Upright is the orientation of a picture that needs no turning.
const Upright Orientation = 1

// orientations is indexed by a mirroring from left to right, and then by the clockwise quarter turns that follow it.
var orientations = [2][4]Orientation{{1, 6, 3, 8}, {2, 7, 4, 5}}

func (o Orientation) steps() (mirrored, quarterTurns int) {
	for mirrored, row := range orientations {
		for quarterTurns, candidate := range row {
			if candidate == o {
				return mirrored, quarterTurns
			}
		}
	}
	return 0, 0
}

// Turned returns o followed by clockwise quarter turns, which may be negative.
func (o Orientation) Turned(quarterTurns int) Orientation {
	mirrored, before := o.steps()
	return orientations[mirrored][(before+quarterTurns)&3]
}

// Mirrored returns o followed by an exchange of left and right.
func (o Orientation) Mirrored() Orientation {
	mirrored, quarterTurns := o.steps()
	return orientations[1-mirrored][-quarterTurns&3]
}

// Size returns the displayed size of a picture of the given stored size, or the other way round.
func (o Orientation) Size(width, height int) (int, int) {
	if _, quarterTurns := o.steps(); quarterTurns%2 == 1 {
		return height, width
	}
	return width, height
}

// Apply returns stored, whose corner is at the origin, standing upright. That may be stored itself.
func (o Orientation) Apply(stored *image.RGBA) *image.RGBA {
	mirrored, quarterTurns := o.steps()
	if mirrored == 0 && quarterTurns == 0 {
		return stored
	}
	// at is the stored pixel that lands top left; right and down are the steps to its neighbours.
	width, height := stored.Rect.Dx(), stored.Rect.Dy()
	at, right, down := 0, 4, stored.Stride
	if mirrored == 1 {
		at, right = (width-1)*right, -right
	}
	for range quarterTurns {
		at, right, down, width, height = at+(height-1)*down, -down, right, height, width
	}
	upright := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		row := upright.Pix[y*upright.Stride:]
		for x := range width {
			*(*[4]byte)(row[4*x:]) = [4]byte(stored.Pix[at+y*down+x*right:])
		}
	}
	return upright
}
