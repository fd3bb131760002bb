package sandbox

import "github.com/tetratelabs/wazero/experimental"

// An allowance is the memory of one run, which the module and Extism's kernel share.
type allowance struct {
	limit, used uint64
	stop        func(error)
	releases    []func()
}

func (a *allowance) Allocate(_, _ uint64) experimental.LinearMemory {
	space, release, err := reserve(a.limit)
	if err != nil {
		a.stop(err)
	} else {
		a.releases = append(a.releases, release)
	}
	return &memory{allowance: a, space: space}
}

// release may be called only once nothing of the run is executing.
func (a *allowance) release() {
	for _, release := range a.releases {
		release()
	}
}

type memory struct {
	allowance *allowance
	space     []byte
	size      uint64
}

func (m *memory) Reallocate(size uint64) []byte {
	a := m.allowance
	if size > uint64(len(m.space)) || a.used-m.size+size > a.limit {
		a.stop(fault(TooMuchMemory, "It asked for more than %s of memory.", inUnits(int(a.limit))))
		return nil
	}
	a.used, m.size = a.used-m.size+size, size
	return m.space[:size:size]
}

// Free leaves the pages to release, as the runtime may close a module that is still on its way out.
func (m *memory) Free() {}
