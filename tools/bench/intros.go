//go:build unix

package main

import (
	"fmt"
	"log"
	"math"
	"net/http"
	"path/filepath"
	"time"

	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/format/soundprint/seasontest"
)

// inventedShow has one season.
type inventedShow struct {
	name, codec string
	episodes    int
	seasontest.Season
}

// inventedShows uses none of the seeds that the thresholds were chosen on, which are under 100.
func inventedShows() []inventedShow {
	const aac, mp3, ac3, opus = "-c:a aac -aac_coder fast -b:a 32k", "-c:a libmp3lame -q:a 7 -compression_level 9", "-c:a ac3 -ar 32000 -b:a 64k",
		"-c:a libopus -compression_level 0 -b:a 24k"
	themed := func(seed uint64, seconds, intro, noiseDB float64) seasontest.Season {
		return seasontest.Season{Seed: seed, Opening: seasontest.Theme, Seconds: seconds, OpeningSeconds: intro, CreditsSeconds: 30, NoiseDB: noiseDB}
	}
	without := func(seed uint64, opening seasontest.Opening, seconds, noiseDB float64) seasontest.Season {
		return seasontest.Season{Seed: seed, Opening: opening, Seconds: seconds, OpeningSeconds: 30, NoiseDB: noiseDB}
	}
	return []inventedShow{
		{"Noise Twenty", mp3, 24, themed(201, 200, 12.7, 20)},
		{"Noise Ten", aac, 24, themed(202, 200, 31.3, 10)},
		{"Noise Five", opus, 24, themed(203, 200, 45.9, 5)},
		{"Noise Level", ac3, 24, themed(204, 200, 28.1, 0.01)},
		{"Full Length", mp3, 6, themed(205, 1440, 88.5, 10)},
		{"No Intro Full Length", mp3, 6, without(206, seasontest.Nothing, 1440, 0)},
		{"No Intro", aac, 12, without(207, seasontest.Nothing, 200, 10)},
		{"Silence", opus, 6, without(208, seasontest.Silence, 200, 0)},
		{"Hum", mp3, 6, without(209, seasontest.Hum, 200, 0)},
		{"Hum In Noise", ac3, 6, without(210, seasontest.Hum, 200, 20)},
		{"Throbbing Hum", aac, 6, without(211, seasontest.ThrobbingHum, 200, 0)},
	}
}

func benchIntros(alcove, scratch string) error {
	log.Print("Inventing the seasons…")
	folder, truths := filepath.Join(scratch, "TV"), map[string][]seasontest.Episode{}
	for _, show := range inventedShows() {
		for number := 1; number <= show.episodes; number++ {
			episode := show.Episode(number)
			if err := episode.Write(filepath.Join(folder, show.name, fmt.Sprintf("%s S01E%02d.mkv", show.name, number)), show.codec); err != nil {
				return err
			}
			episode.Samples = nil
			truths[show.name] = append(truths[show.name], episode)
		}
	}
	log.Print("Searching them…")
	s, err := serve(alcove, filepath.Join(scratch, "intros"), folder)
	if err != nil {
		return err
	}
	scores, hours, err := scoreIntros(s, truths)
	if s.stop(); err != nil {
		return err
	}
	for _, show := range inventedShows() {
		score := scores[show.name]
		fmt.Printf("%-21s %2d episodes: %2d intros and %2d credits within 1 s, %d other segments; the worst end is %.2f s out\n",
			show.name, show.episodes, score.met["intro"], score.met["credits"], score.others, score.worst)
	}
	fmt.Printf("%.1f hours of episodes took %.0f s of CPU, ffmpeg's included\n", hours, usageOf(s.process).cpu.Seconds())
	return nil
}

type introScore struct {
	met    map[string]int
	others int
	worst  float64
}

func awaitSearch(s *server) error {
	for {
		var runs struct{ Items []tasks.TaskRun }
		if err := s.getJSON("system/scheduled-tasks/plugin_segment_detection/runs", &runs); err != nil {
			return err
		}
		switch {
		case len(runs.Items) == 0 || runs.Items[0].Outcome == tasks.Running:
			time.Sleep(time.Second)
		case runs.Items[0].Outcome != tasks.Succeeded:
			return fmt.Errorf("the search ended with: %s", runs.Items[0].Message)
		default:
			return nil
		}
	}
}

func scoreIntros(s *server, truths map[string][]seasontest.Episode) (scores map[string]*introScore, hours float64, err error) {
	var episodes struct {
		Items []struct {
			ID       string
			Position float64
			Seconds  float64 `json:"duration_seconds"`
			Show     struct{ Title string }
		}
	}
	if err = s.send(http.MethodPatch, "plugins/alcove.intros", `{"on": true}`, nil); err == nil {
		err = awaitSearch(s)
	}
	if err == nil {
		err = s.getJSON("works?type=episode&limit=500", &episodes)
	}
	scores = map[string]*introScore{}
	for name := range truths {
		scores[name] = &introScore{met: map[string]int{}}
	}
	for _, episode := range episodes.Items {
		var found struct {
			Items []struct {
				Kind, Status string
				Start        float64 `json:"start_seconds"`
				End          float64 `json:"end_seconds"`
			}
		}
		if err := s.getJSON("works/"+episode.ID+"/segments", &found); err != nil {
			return nil, 0, err
		}
		score, truth := scores[episode.Show.Title], truths[episode.Show.Title][int(episode.Position)-1]
		hours += episode.Seconds / 3600
		for _, segment := range found.Items {
			out := max(math.Abs(segment.Start-truth.OpeningStart), math.Abs(segment.End-truth.OpeningEnd))
			if segment.Kind == "credits" {
				out = max(math.Abs(segment.Start-truth.CreditsStart), math.Abs(segment.End-episode.Seconds))
			}
			if score.worst = max(score.worst, out); out <= 1 && segment.Status == "applied" {
				score.met[segment.Kind]++
			} else {
				score.others++
			}
		}
	}
	return scores, hours, err
}
