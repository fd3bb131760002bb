//go:build unix

// Bench times Alcove's scan beside mpd's and beside find, on one library in one
// run, and prints the ratios. `make bench` runs it; see docs/performance.md.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

func main() {
	alcove := flag.String("alcove", "bin/alcove", "the binary to measure")
	folder := flag.String("folder", "", "a folder of music to scan; without it, one is generated")
	smaller := flag.String("smaller", "", "with -folder: a smaller folder of the same sort, to see how the scan grows")
	tracks := flag.Int("tracks", 100_000, "how many tracks to generate")
	rounds := flag.Int("rounds", 3, "how often each is timed; the median counts")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*alcove, *folder, *smaller, *tracks, *rounds); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(alcove, folder, smaller string, tracks, rounds int) error {
	scratch, err := os.MkdirTemp("", "alcove-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if folder == "" {
		folder, smaller = filepath.Join(scratch, "large"), filepath.Join(scratch, "small")
		log.Printf("Writing %d invented tracks, and a tenth as many…", tracks)
		if err := errors.Join(writeLibrary(folder, tracks), writeLibrary(smaller, tracks/10)); err != nil {
			return err
		}
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return err
	}

	// The round that is thrown away fills the system's cache for everyone alike.
	var first, small, peer, rescan, find timings
	data := filepath.Join(scratch, "data")
	for round := range rounds + 1 {
		log.Printf("Round %d of %d (round 0 is not counted)…", round, rounds)
		if round == 1 {
			first, small, peer, rescan, find = nil, nil, nil, nil, nil
		}
		err := errors.Join(os.RemoveAll(data), first.add(scan(alcove, data, folder)), peer.add(mpdScan(scratch, folder)))
		for range 5 {
			err = errors.Join(err, rescan.add(scan(alcove, data, folder)),
				find.add(measure(exec.Command("find", folder, "-printf", "%s %T@\n"))))
		}
		if smaller != "" {
			err = errors.Join(err, os.RemoveAll(data), small.add(scan(alcove, data, smaller)))
		}
		if err != nil {
			return err
		}
	}

	fmt.Printf("%d files, %d cores, %s/%s, medians of %d rounds\n\n", first.median().files, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, rounds)
	compare("first scan", first, fmt.Sprintf("mpd (%d songs)", peer.median().files), peer)
	compare("unchanged rescan", rescan, "find", find)
	if smaller != "" {
		compare("first scan", first, fmt.Sprintf("that of %d files", small.median().files), small)
	}
	fmt.Printf("%-17s %7d MB at most\n", "memory", slices.MaxFunc(first, func(a, b timing) int { return int(a.peakMB - b.peakMB) }).peakMB)
	return nil
}

type timing struct {
	wall   time.Duration
	peakMB int64
	files  int
}

type timings []timing

func (t *timings) add(one timing, err error) error {
	*t = append(*t, one)
	return err
}

func (t timings) median() timing {
	return slices.SortedFunc(slices.Values(t), func(a, b timing) int { return int(a.wall - b.wall) })[len(t)/2]
}

func compare(name string, ours timings, peerName string, theirs timings) {
	a, b := ours.median().wall.Seconds(), theirs.median().wall.Seconds()
	fmt.Printf("%-17s %7.2f s   %5.2f times %s, at %.2f s\n", name, a, a/b, peerName, b)
}

func measure(command *exec.Cmd) (timing, error) {
	began := time.Now()
	if err := command.Run(); err != nil {
		return timing{}, fmt.Errorf("%s: %w", command, err)
	}
	peak := int64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 //nolint:unconvert // narrower on some systems
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return timing{wall: time.Since(began), peakMB: peak / 1e6}, nil
}

func scan(alcove, data, folder string) (timing, error) {
	var printed bytes.Buffer
	command := exec.Command(alcove, "scan", "--json", "--kind", "music", "--data", data, folder)
	command.Stdout = &printed
	measured, err := measure(command)
	if err != nil {
		return measured, err
	}
	var counts struct{ Added, Unchanged int }
	err = json.Unmarshal(printed.Bytes(), &counts)
	measured.files = counts.Added + counts.Unchanged
	return measured, err
}
