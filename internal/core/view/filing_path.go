package view

import "time"

// FilingFolder is where, within a managed source, what was taken at that time on the spot belongs.
func FilingFolder(taken time.Time) string { return taken.Format("2006/2006-01-02") }
