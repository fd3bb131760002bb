package filename_test

import "testing"

func TestVideos(t *testing.T) {
	check(t, "other_videos", []row{
		{"Channel/How tides work in 4K [aB3dE-gH_jk].mp4", "How tides work in 4K | youtube_id aB3dE-gH_jk"},
		{"20240131 - Ebb-aB3dEfgH1jk.mp4", "Ebb | 2024 | aired 2024-01-31 | youtube_id aB3dEfgH1jk"},
		{"Ebb [aB3dEfgH1jk].f137.mp4", "Ebb | youtube_id aB3dEfgH1jk"},
		{"Ebb [Reflections].mp4", "Ebb [Reflections]"},
		{"Ebb-reflections.mp4", "Ebb-reflections"},
		{"03 - Knots [1080p].mp4", "Knots | #3"},
		{"10 knots to know.mp4", "10 knots to know"},
		{"20240131_181500.mp4", "20240131 181500 | 2024 | aired 2024-01-31"},
		{"our.holiday.2019.mp4", "our holiday 2019"},
	})
}
