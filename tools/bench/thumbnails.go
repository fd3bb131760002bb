//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/alcove-library/alcove/internal/format/photo/render"
)

const thumbnailEdge = 400

// benchThumbnails measures the CPU time of thumbnails beside vipsthumbnail's, which is given all the photos at once.
func benchThumbnails(scratch string, rounds int) error {
	for _, sort := range []struct {
		name  string
		grain float64
	}{{"smooth", 2}, {"detailed", 6}} {
		log.Printf("Thumbnails of %s invented photos…", sort.name)
		photos, size, err := writePhotos(filepath.Join(scratch, sort.name), sort.grain)
		if err != nil {
			return err
		}
		var ours, theirs []time.Duration
		renderer := render.New()
		for range rounds {
			began := cpuTime()
			for _, photo := range photos {
				err = errors.Join(err, thumbnail(renderer, photo, size))
			}
			between := cpuTime()
			peer := exec.Command("vipsthumbnail", append([]string{"--size", strconv.Itoa(thumbnailEdge), "-o", "%s-vips.jpg[Q=82,strip]"}, photos...)...)
			peer.Env = append(os.Environ(), "VIPS_CONCURRENCY=1") // its thriftiest
			if _, peerErr := measure(peer); err != nil || peerErr != nil {
				return errors.Join(err, peerErr)
			}
			ours, theirs = append(ours, between-began), append(theirs, cpuTime()-between)
		}
		each := func(totals []time.Duration) float64 {
			slices.Sort(totals)
			return 1000 * totals[len(totals)/2].Seconds() / float64(len(photos))
		}
		fmt.Printf("12 MP, %.1f MB    %5.0f ms of CPU each   %5.2f times vipsthumbnail, at %.0f ms\n",
			float64(size)/1e6, each(ours), each(ours)/each(theirs), each(theirs))
	}
	return nil
}

func thumbnail(renderer *render.Renderer, path string, size int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	picture, err := renderer.Render(context.Background(), file, size, thumbnailEdge)
	if err != nil {
		return err
	}
	return os.WriteFile(path+"-alcove.jpg", picture.JPEG, 0o600)
}

// cpuTime counts this process, its garbage collector included, and the programs that it has run.
func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // fails only for another who
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// writePhotos writes one picture of a phone's size under many names. Its grain sets its weight.
func writePhotos(folder string, grain float64) (paths []string, size int64, err error) {
	const width, height, count = 4032, 3024, 40
	picture, random := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio420), rand.New(rand.NewPCG(1, 2))
	for i, plane := range [][]byte{picture.Y, picture.Cb, picture.Cr} {
		stride := width >> min(i, 1)
		for at := range plane {
			x, y := float64(at%stride), float64(at/stride)
			plane[at] = uint8(128 + (60*math.Sin(x/90+float64(i))*math.Cos(y/70+x*y/4e5)+grain*random.NormFloat64())/float64(1+min(i, 1)))
		}
	}
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, 0, err
	}
	first, err := os.Create(filepath.Join(folder, "0.jpg"))
	if err != nil {
		return nil, 0, err
	}
	defer first.Close()
	err = jpeg.Encode(first, picture, &jpeg.Options{Quality: 92})
	info, statErr := first.Stat()
	if err = errors.Join(err, statErr); err != nil {
		return nil, 0, err
	}
	for i := range count {
		paths = append(paths, filepath.Join(folder, strconv.Itoa(i+1)+".jpg"))
		err = errors.Join(err, os.Link(first.Name(), paths[i]))
	}
	return paths, info.Size(), err
}
