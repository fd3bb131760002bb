package raster

import "image"

// Grey returns the brightness of an opaque picture whose corner is at the origin.
func Grey(picture *image.RGBA) *image.Gray {
	grey := image.NewGray(picture.Rect)
	for y := range picture.Rect.Dy() {
		from, to := picture.Pix[y*picture.Stride:], grey.Pix[y*grey.Stride:][:grey.Stride]
		for x := range to {
			to[x] = uint8((77*int(from[4*x]) + 150*int(from[4*x+1]) + 29*int(from[4*x+2])) >> 8)
		}
	}
	return grey
}

// TurnGrey returns a picture whose corner is at the origin, turned clockwise by a multiple of 90 degrees.
func TurnGrey(picture *image.Gray, degrees int) *image.Gray {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	// A pixel at x, y goes to start + x*across + y*down.
	size, start, across, down := image.Pt(height, width), 0, 0, 0
	switch degrees {
	case 90:
		start, across, down = height-1, height, -1
	case 180:
		size, start, across, down = image.Pt(width, height), width*height-1, -1, -width
	case 270:
		start, across, down = (width-1)*height, -height, 1
	default:
		return picture
	}
	turned := image.NewGray(image.Rectangle{Max: size})
	for y := range height {
		for x, level := range picture.Pix[y*picture.Stride:][:width] {
			turned.Pix[start+x*across+y*down] = level
		}
	}
	return turned
}
