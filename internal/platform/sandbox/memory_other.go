//go:build !unix

package sandbox

func reserve(size uint64) (space []byte, release func(), err error) {
	return make([]byte, size), func() {}, nil
}
