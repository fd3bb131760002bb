package faults_test

import "slices"

// scenarios lists every job that changes a person's files.
func scenarios() []scenario {
	return slices.Concat(
		deleting(),
		changingKind(),
		organising(),
		tagging(),
		importingAndMerging(),
	)
}
