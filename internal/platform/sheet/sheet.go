// Package sheet makes CSV safe to open in a spreadsheet.
package sheet

import "strings"

// Mark opens a file. Without it, Excel reads the file in the system's code page.
const Mark = "\uFEFF"

// AsText keeps a spreadsheet from taking a cell for a formula.
func AsText(cell string) string {
	if lead := strings.TrimLeft(cell, " \u00a0"); lead != "" && strings.ContainsRune("=+-@\t\r\n＝＋－＠", []rune(lead)[0]) {
		return "'" + cell
	}
	return cell
}
