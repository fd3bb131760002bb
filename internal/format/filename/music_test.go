package filename_test

import "testing"

func TestTracks(t *testing.T) {
	const third, onDisc = "Ebb | on Tides | 1999 | #3 | by Herons", "Ebb | on Tides | 1999 | #3 | part 2 | by Herons"
	check(t, "music", []row{
		{"Herons/Tides (1999)/03 - Ebb.flac", third},
		{"Music/Herons/1999 - Tides/03. Ebb.flac", third},
		{"Herons - Tides (1999) [FLAC]/3 Ebb.flac", third},
		{"Herons/[1999] Tides/03_-_Herons_-_Ebb.flac", third},
		{"Herons/Tides (1999)/Herons - Tides - 03 - Ebb.flac", third},
		{"Various Artists/Tides (1999)/03 - Herons - Ebb.flac", third},
		{"Herons/Tides (1999)/CD2/03 - Ebb.flac", onDisc},
		{"Herons/Tides (1999) (Disc 2)/03 - Ebb.flac", onDisc},
		{"Herons/Tides (1999)/2-03 Ebb.flac", onDisc},
		{"Herons/Tides (1999)/203-Ebb.flac", onDisc},
		{"H/Herons/Tides (1999)/03 - Ebb.flac", third},
		{"X/Tides/CD2/Ebb - 2 Versions.mp3", "Ebb - 2 Versions | on Tides | part 2 | by X"},
		{"Herons/Tides (1999) (Deluxe)/01 Ebb.mp3", "Ebb | on Tides (Deluxe) | 1999 | #1 | by Herons"},
		{"Herons/1999/01 - Ebb - Live.mp3", "Ebb - Live | on 1999 | #1 | by Herons"},
		{"Herons/Tides/Track 07.mp3", "on Tides | #7 | by Herons"},
		{"40 Herons - Ebb.mp3", "Ebb | by 40 Herons"},
		{"99 Herons.mp3", "99 Herons"},
	})
}
