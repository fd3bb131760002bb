// Package containment holds the tests that run misbehaving plugins in a whole Alcove.
package containment
