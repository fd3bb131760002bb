package demo

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/alcove-library/alcove/internal/core/artwork/cover/paint"
	"github.com/alcove-library/alcove/internal/feature/demo/scene"
	"github.com/alcove-library/alcove/internal/format/synth"
)

// outing is a day or two of invented photos, drawn to suit a real place.
type outing struct {
	name                string
	began               string
	latitude, longitude float64
	camera, tag         string
	people              []string
	settings            []scene.Setting
	subjects            []scene.Subject
	lights              []scene.Light
}

func outings() []outing {
	type (
		settings = []scene.Setting
		subjects = []scene.Subject
		lights   = []scene.Light
	)
	const phone, camera = "Pocket 7", "Kestrel K2"
	return []outing{
		{
			"Tromsø", "2025-02-14T15:20:00+01:00", 69.65, 18.96, camera, "Winter", []string{"Ines Calloway"},
			settings{scene.Mountains, scene.Lake, scene.Harbour}, subjects{scene.Cabin, nil, scene.Stag}, lights{scene.Frost, scene.Twilight, scene.Aurora},
		},
		{
			"Cornwall", "2024-08-03T07:05:00+01:00", 50.21, -5.48, phone, "Seaside", []string{"Ines Calloway", "Tom Calloway"},
			settings{scene.Sea, scene.Harbour, scene.Swell}, subjects{scene.Lighthouse, scene.Sailboat, nil}, lights{scene.Dawn, scene.Noon, scene.Gold},
		},
		{
			"Kyoto", "2024-04-06T09:40:00+09:00", 35.01, 135.77, phone, "Spring", nil,
			settings{scene.Forest, scene.City, scene.Marsh}, subjects{scene.Fox, scene.Train, scene.Heron}, lights{scene.Rose, scene.Mist, scene.Woodblock},
		},
		{
			"Arizona", "2023-10-21T06:50:00-07:00", 34.87, -111.76, camera, "Desert", []string{"Tom Calloway"},
			settings{scene.Mesas, scene.Dunes}, subjects{scene.Balloon, nil, scene.Walker}, lights{scene.Ember, scene.Gold, scene.Crimson},
		},
	}
}

func (o outing) files() (files []file) {
	const photos = 6
	taken, _ := time.Parse(time.RFC3339, o.began) // each is written so
	random := rand.New(rand.NewPCG(seedOf(o.name), 0))
	for i := range photos {
		photo := synth.Photo{
			Taken: taken, WithOffset: true, Latitude: o.latitude + random.Float64()/50, Longitude: o.longitude + random.Float64()/50,
			Model: o.camera, ExposureSeconds: 1.0 / 250, Aperture: 2.8, FocalLengthMM: 35, ISO: 100 << (i % 3),
			Keywords: []string{o.tag}, People: o.people[:min(i%3, len(o.people))],
		}
		view := scene.Scene{Setting: o.settings[i%len(o.settings)], Subject: o.subjects[i%len(o.subjects)], Light: o.lights[i*len(o.lights)/photos]}
		shape, seed := [][2]int{{1080, 720}, {600, 800}, {960, 720}, {1280, 640}}[random.IntN(4)], random.Uint64()
		files = append(files, file{fmt.Sprintf("Photos/%d %s/IMG_%s.jpg", taken.Year(), o.name, taken.Format("20060102_150405")), func() ([]byte, error) {
			canvas := paint.New(shape[0], shape[1])
			view.Draw(canvas, seed, 0.5)
			photo.Picture = canvas.Image()
			return photo.JPEG(), nil
		}})
		taken = taken.Add(time.Duration(60+random.IntN(300)) * time.Minute)
	}
	return files
}
