//go:build unix

// Bench times Alcove beside its peers, on the same files in one run, and prints
// the ratios. `make bench` runs it; see docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	alcove := flag.String("alcove", "bin/alcove", "the binary to measure")
	only := flag.String("only", "", "scan, seek, photos, thumbnails, documents, backup, alignment, intros, organize or subsonic; without it, all but the last five")
	folder := flag.String("folder", "", "a folder of music, or with -only photos of those; without it, one is generated")
	smaller := flag.String("smaller", "", "with -folder: a smaller folder of the same sort, to see how the scan grows")
	peer := flag.String("peer", "", "for subsonic: http://USER:PASSWORD@HOST:PORT of a server that has scanned -folder")
	tracks := flag.Int("tracks", 100_000, "how many tracks or photos to generate; half as many documents")
	rounds := flag.Int("rounds", 3, "how often each scan is timed; the median counts")
	hours := flag.Float64("hours", 10, "for alignment: how long the book is")
	flag.Parse()
	if !slices.Contains([]string{"", "scan", "seek", "photos", "thumbnails", "documents", "backup", "alignment", "intros", "organize", "subsonic"}, *only) {
		return fmt.Errorf("there is no benchmark called %q", *only)
	}
	scratch, err := os.MkdirTemp("", "alcove-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if *only == "backup" {
		return benchBackup(*alcove, scratch, *tracks, *rounds)
	}
	if *only == "alignment" {
		return benchAlignment(*alcove, scratch, *hours)
	}
	if *only == "intros" {
		return benchIntros(*alcove, scratch)
	}
	if *only == "organize" {
		return benchOrganize(*alcove, scratch, *tracks, *rounds)
	}
	if *only == "subsonic" {
		return benchSubsonic(*alcove, scratch, *folder, *peer, *rounds)
	}
	if *only == "" || *only == "thumbnails" {
		if err := benchThumbnails(scratch, *rounds); err != nil {
			return err
		}
	}
	if *only == "photos" || (*only == "" && *folder == "") {
		if err := benchPhotos(*alcove, scratch, *folder, *smaller, *tracks, *rounds); err != nil {
			return err
		}
	}
	if *only == "" || *only == "documents" {
		if err := benchDocuments(*alcove, scratch, *tracks/2); err != nil {
			return err
		}
	}
	if *only == "" || *only == "seek" {
		if err := benchSeek(*alcove, scratch); err != nil {
			return err
		}
	}
	if *only == "" || *only == "scan" {
		return benchScan(*alcove, scratch, *folder, *smaller, *tracks, *rounds)
	}
	return nil
}

type timing struct {
	wall   time.Duration
	cpu    time.Duration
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
	fmt.Printf("%-17s %7.3f s   %5.2f times %s, at %.3f s\n", name, a, a/b, peerName, b)
}

func measure(command *exec.Cmd) (timing, error) {
	began := time.Now()
	if err := command.Run(); err != nil {
		return timing{}, fmt.Errorf("%s: %w", command, err)
	}
	used := usageOf(command)
	used.wall = time.Since(began)
	return used, nil
}

// usageOf counts the processes that a finished command started, too.
func usageOf(command *exec.Cmd) timing {
	peak := int64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 //nolint:unconvert // narrower on some systems
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return timing{cpu: command.ProcessState.UserTime() + command.ProcessState.SystemTime(), peakMB: peak / 1e6}
}
