//go:build unix

package main

import (
	"errors"
	"fmt"
	"image/color"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/format/synth"
)

// benchPhotos times the indexing of photos beside exiftool, which is run once as it takes minutes, and a month's page at two sizes of library.
func benchPhotos(alcove, scratch, folder, smaller string, count, rounds int) error {
	if folder == "" {
		folder, smaller = filepath.Join(scratch, "photos"), filepath.Join(scratch, "fewer")
		log.Printf("Writing %d invented photos, and a tenth as many…", count)
		if err := errors.Join(writePhotoLibrary(folder, count), writePhotoLibrary(smaller, count/10)); err != nil {
			return err
		}
	}
	var ours, peer timings
	data := filepath.Join(scratch, "photo-data")
	for round := range rounds + 1 {
		if round == 1 { // the first has filled the system's cache
			ours = nil
		}
		if err := errors.Join(os.RemoveAll(data), ours.add(scan(alcove, data, folder, "photos"))); err != nil {
			return err
		}
	}
	log.Print("Running exiftool…")
	if err := peer.add(measure(exec.Command("exiftool", "-fast2", "-r", folder))); err != nil {
		return err
	}
	fmt.Printf("%d photos, %d cores, median of %d rounds, %d MB at most\n\n", ours.median().files, runtime.NumCPU(), rounds, ours.median().peakMB)
	compare("indexing", ours, "exiftool -fast2", peer)
	if smaller == "" {
		return nil
	}
	fewer := filepath.Join(scratch, "fewer-data")
	if _, err := scan(alcove, fewer, smaller, "photos"); err != nil {
		return err
	}
	return compareMonths(alcove, data, fewer)
}

// compareMonths asks two servers in turn for the first page of each month. Both are making thumbnails meanwhile, as they would be.
func compareMonths(alcove, data, fewerData string) error {
	const page, tries = 50, 15
	large, err := serve(alcove, data)
	if err != nil {
		return err
	}
	defer large.stop()
	small, err := serve(alcove, fewerData)
	if err != nil {
		return err
	}
	defer small.stop()
	var months struct {
		Items []struct {
			Month string
			Count int
		}
	}
	if err := small.getJSON("view/months", &months); err != nil {
		return err
	}
	var ratios []float64
	var times []time.Duration
	for _, m := range months.Items {
		if m.Count < page { // the two pages would not be of one size
			continue
		}
		least := [2]time.Duration{time.Hour, time.Hour}
		for range tries {
			for i, s := range []*server{large, small} {
				began := time.Now()
				if _, err := s.get(fmt.Sprint("api/v1/view/items?limit=", page, "&month=", m.Month)); err != nil {
					return err
				}
				least[i] = min(least[i], time.Since(began))
			}
		}
		ratios, times = append(ratios, float64(least[0])/float64(least[1])), append(times, least[0])
	}
	if len(ratios) == 0 {
		return fmt.Errorf("no month of the smaller folder has %d photos", page)
	}
	slices.Sort(ratios)
	slices.Sort(times)
	fmt.Printf("a month's page    %7.2f ms  %5.2f times that of the smaller folder; %.2f for the worst of %d months\n",
		1000*times[len(times)/2].Seconds(), ratios[len(ratios)/2], ratios[len(ratios)-1], len(ratios))
	return nil
}

// writePhotoLibrary spreads photos over ten years, in a folder for each month. Two in three have a place, and one in five a tag and a person.
func writePhotoLibrary(dir string, count int) error {
	random := rand.New(rand.NewPCG(2, 2))
	pixels := synth.JPEG(400, 300, color.Gray{Y: 120})
	places := [][2]float64{{48.86, 2.35}, {35.68, 139.69}, {40.71, -74.01}, {-33.87, 151.21}}
	const span = 10 * 365 * 24 * time.Hour
	for i := range count {
		photo := synth.Photo{
			Taken: time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC).Add(span / time.Duration(count) * time.Duration(i)), Model: fmt.Sprint("Invented ", i%7),
			ExposureSeconds: 0.004, Aperture: 2.8, ISO: 100, FocalLengthMM: 35,
		}
		if place := places[i/500%len(places)]; i%3 > 0 {
			photo.Latitude, photo.Longitude = place[0]+random.Float64(), place[1]+random.Float64()
		}
		if i%5 == 0 {
			photo.Keywords, photo.People = []string{fmt.Sprint("Tag ", random.IntN(50))}, []string{fmt.Sprint("Person ", random.IntN(20))}
		}
		month := filepath.Join(dir, photo.Taken.Format("2006/01"))
		if err := errors.Join(os.MkdirAll(month, 0o755), os.WriteFile(filepath.Join(month, fmt.Sprintf("IMG_%06d.jpg", i)), photo.Tag(pixels), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
