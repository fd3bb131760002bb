// Package faults holds only tests. They fail, stop and kill each job that changes a person's
// files, at every step, and check what is left. See docs/development.md.
package faults
