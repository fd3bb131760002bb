// Package web holds the built web app, so that Go alone builds the whole product.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var dist embed.FS

// Files returns the app, with index.html at the top.
func Files() fs.FS {
	files, _ := fs.Sub(dist, "dist") // fails only for an invalid path
	return files
}
