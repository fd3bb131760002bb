//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// benchScan times the scan beside mpd's and beside find.
func benchScan(alcove, scratch, folder, smaller string, tracks, rounds int) (err error) {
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
		err := errors.Join(os.RemoveAll(data), first.add(scan(alcove, data, folder, "music")), peer.add(mpdScan(scratch, folder)))
		for range 5 {
			err = errors.Join(err, rescan.add(scan(alcove, data, folder, "music")),
				find.add(measure(exec.Command("find", folder, "-printf", "%s %T@\n"))))
		}
		if smaller != "" {
			err = errors.Join(err, os.RemoveAll(data), small.add(scan(alcove, data, smaller, "music")))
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

func scan(alcove, data, folder, kind string) (timing, error) {
	var printed bytes.Buffer
	command := exec.Command(alcove, "scan", "--json", "--kind", kind, "--data", data, folder)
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
