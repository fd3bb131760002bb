package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/alcove-library/alcove/internal/feature/scan"
)

const (
	redrawEvery = 150 * time.Millisecond
	// logEvery spaces out the lines of progress that go to a file or a pipe.
	logEvery = 5 * time.Second
)

// scanDisplay shows the progress of scans: a bar on a terminal, else a line now and then.
type scanDisplay struct {
	out   *os.File
	mutex sync.Mutex
	bar   *progressbar.ProgressBar
	// offline is what was last said to be, so that a poll does not repeat it.
	offline []string
}

func newScanDisplay(out *os.File) *scanDisplay { return &scanDisplay{out: out} }

// follow shows the scanner's progress until the returned function is called.
func (d *scanDisplay) follow(scanner *scan.Scanner) (stop func()) {
	interactive := term.IsTerminal(int(d.out.Fd()))
	interval := logEvery
	if interactive {
		interval = redrawEvery
	}
	stopping := make(chan struct{})
	var following sync.WaitGroup
	following.Go(func() {
		for tick := time.Tick(interval); ; {
			select {
			case <-stopping:
				return
			case <-tick:
				d.show(scanner.Status(), interactive)
			}
		}
	})
	return func() {
		close(stopping)
		following.Wait()
		d.show(scan.ScanStatus{}, interactive)
	}
}

// The errors of drawing are dropped throughout: a scan goes on without its display.
func (d *scanDisplay) show(status scan.ScanStatus, interactive bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	switch working := status.Running && status.Done > status.Unchanged+status.Failed; {
	case !working:
		d.clear()
	case !interactive:
		fmt.Fprintf(d.out, "Scanning: %d of %d files\n", status.Done, status.Found)
	default:
		if d.bar == nil {
			d.bar = progressbar.NewOptions64(status.Found, progressbar.OptionSetWriter(d.out),
				progressbar.OptionSetDescription("Scanning"), progressbar.OptionShowCount(),
				progressbar.OptionSetPredictTime(true), progressbar.OptionSetWidth(30))
		}
		d.bar.ChangeMax64(status.Found)
		_ = d.bar.Set64(min(status.Done, status.Found-1)) // a full bar would stay on the screen
	}
}

func (d *scanDisplay) clear() {
	if d.bar != nil {
		_ = d.bar.Clear()
		d.bar = nil
	}
}

// summariseChanges reports a server's scan, unless it found nothing new.
func (d *scanDisplay) summariseChanges(result scan.Result) {
	d.warnOffline(result)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if result.Added+result.Changed+result.Moved+result.Missing > 0 {
		d.clear()
		fmt.Fprintln(d.out, summary(result))
	}
}

func (d *scanDisplay) warnOffline(result scan.Result) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, folder := range result.Offline {
		if !slices.Contains(d.offline, folder) {
			d.clear()
			fmt.Fprintf(d.out, "Drive offline: %s is empty or cannot be reached. Nothing in it has been forgotten.\n", printable(folder))
			d.offline = append(d.offline, folder)
		}
	}
}

func summary(r scan.Result) string {
	return fmt.Sprintf("Scanned in %.1f s: %d added, %d changed, %d moved, %d unchanged, %d missing, %d failed.",
		r.Elapsed.Seconds(), r.Added, r.Changed, r.Moved, r.Unchanged, r.Missing, r.Failed)
}

// printable keeps a file's name from giving orders to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
