// Package upgrades holds the numbered steps that build and upgrade the store. It is apart
// from db so that a change of schema does not recompile every package that queries.
package upgrades

import "embed"

// Steps are files named NNNN_feature.sql.
//
//go:embed *.sql
var Steps embed.FS
