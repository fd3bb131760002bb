package filename_test

import (
	"fmt"
	"testing"

	"github.com/alcove-library/alcove/internal/format/filename"
)

func TestEpisodeMarkers(t *testing.T) {
	for _, marker := range []string{
		"S02E03", "s2e3", "S02.E03", "S02xE03", "S02 Ep 03", "2x03", "[02x03]", "T02E03", "2.03", "Season 2 Episode 3",
		"Season Two Episode Three", "2nd Season - 03", "S2 - 03", "Staffel 2 Folge 3", "Temporada 2 [Cap.203]",
		"2 сезон 3 серия", "2. Sezon 3. Bölüm", "第二季 第3集", "Series 2 3of6",
	} {
		check(t, "tv", []row{{"Tides - " + marker + ".mkv", "in Tides | season 2 | episodes [3]"}})
	}
}

func TestEpisodeTitlesAndShows(t *testing.T) {
	check(t, "tv", []row{
		{"Tides (2019)/Season 01/Tides (2019) - S01E02 - Ebb - Flow.mkv", "Ebb - Flow | in Tides | 2019 | season 1 | episodes [2]"},
		{"Tides - S01E02 - The Proper French Remux.mkv", "The Proper French Remux | in Tides | season 1 | episodes [2]"},
		{"Tides - S01E02 - Ebb (1) [Bluray-1080p].mkv", "Ebb (1) | in Tides | season 1 | episodes [2]"},
		{"Tides - S02E01 - 013 - Ebb WEBDL-1080p.mkv", "Ebb | in Tides | season 2 | episodes [1]"},
		{"Tides - S01E02 - Ebb - pt2.mkv", "Ebb | in Tides | season 1 | episodes [2] | part 2"},
		{"Tides.2019.S01E02.Low.Water.PROPER.720p.HDTV-GRP.mkv", "Low Water | in Tides | 2019 | season 1 | episodes [2]"},
		{"tides.s01e02.proper.web.x264-grp.mkv", "in tides | season 1 | episodes [2]"},
		{"TidesS01E02.mkv", "in Tides | season 1 | episodes [2]"},
		{"Tides (US) {tvdb-34}/Season 1/td.s01e02.mkv", "in Tides (US) | season 1 | episodes [2] | tvdb_id 34"},
		{"Comedy/Tides.S01E02.mkv", "in Tides | season 1 | episodes [2]"},
		{"Tides 4x4 - S01E02.mkv", "in Tides 4x4 | season 1 | episodes [2]"},
		{"Tides.S01E02.720p-GRP/9f86d081884c7d659a2feaa0c55ad015.mkv", "in Tides | season 1 | episodes [2]"},
		{"Tides/Season 1/Episode 3/video.mkv", "in Tides | season 1 | episodes [3]"},
		{"Tides/Season 1/Pilot.mkv", "Pilot | in Tides | season 1"},
	})
}

func TestSeasonFolders(t *testing.T) {
	for _, folder := range []string{
		"Season 02", "S2", "2", "Series 2", "Saison 2", "2.Staffel", "2ª Temporada", "Сезон 2", "시즌 2", "第二季",
		"Season II", "Season 2 (2020)", "Season 2/Disc 1", "Tides.S02.1080p.WEB-DL-GRP",
	} {
		check(t, "tv", []row{{"Tides/" + folder + "/03 - Ebb.mkv", "Ebb | in Tides | season 2 | episodes [3]"}})
	}
}

func TestEpisodeRanges(t *testing.T) {
	for marker, want := range map[string]string{
		"S01E02-E04": "[2 3 4]", "S01E02-04": "[2 3 4]", "S01E02-S01E04": "[2 3 4]", "1x02-04": "[2 3 4]",
		"S01E02E03": "[2 3]", "1x02x03": "[2 3]", "S01E02+03": "[2 3]", "S01E02.03": "[2 3]", "S01E02 & S01E05": "[2 5]",
		"S01E02-720p": "[2]",
	} {
		check(t, "tv", []row{{"Tides " + marker + ".mkv", "in Tides | season 1 | episodes " + want}})
	}
}

func TestG5NumbersInATitleAreNoRange(t *testing.T) {
	check(t, "tv", []row{
		{"S05E23 11-59.mkv", "11-59 | season 5 | episodes [23]"},
		{"Tides - S05E23 - 24 Herons.mkv", "24 Herons | in Tides | season 5 | episodes [23]"},
	})
}

func TestG6SiblingsSettleABareNumber(t *testing.T) {
	for _, c := range []struct {
		folder, layout string
		numbers        []int
		number         int
		want           string
	}{
		{"Tides/", "Tides - %d [1080p].mkv", []int{678, 679, 680}, 679, "in Tides | absolute [679]"},
		{"Tides/Season 6/", "Tides - %d [1080p].mkv", []int{678, 679, 680}, 679, "in Tides | season 6 | absolute [679]"},
		{"", "tides.%d.hdtv.mkv", []int{99, 100, 101}, 101, "in tides | absolute [101]"},
		{"", "tides.%d.hdtv.mkv", []int{101}, 101, "in tides | season 1 | episodes [1]"},
		{"Tides/", "Tides - %d.mkv", []int{101, 102, 201, 202}, 201, "in Tides | season 2 | episodes [1]"},
		{"Tides/", "Tides - %d.mkv", []int{201}, 201, "in Tides | absolute [201]"},
		{"Tides/", "[Grp] Tides - %d.mkv", []int{101, 102}, 101, "in Tides | absolute [101]"},
	} {
		names := []string{"Another Show - 099.mkv", "Another Show - 100.mkv"}
		for _, number := range c.numbers {
			names = append(names, fmt.Sprintf(c.layout, number))
		}
		path := c.folder + fmt.Sprintf(c.layout, c.number)
		if got := describe(filename.Episode(path, filename.NewSiblings(names))); got != c.want {
			t.Errorf("%s among %v\n got %s\nwant %s", path, c.numbers, got, c.want)
		}
	}
}

func TestBareEpisodeNumbers(t *testing.T) {
	check(t, "tv", []row{
		{"[Grp] Tides 100 - 05v2 [1080p][E1F2A3B4].mkv", "in Tides 100 | absolute [5]"},
		{"[Grp][Low Tides][05][1080p].mkv", "in Low Tides | absolute [5]"},
		{"[Grp]_Tides_-_01-02_(BD).mkv", "in Tides | absolute [1 2]"},
		{"Pier 9/Pier 9 12.mkv", "in Pier 9 | absolute [12]"},
		{"Tides/Season 2/16 12 Herons.mkv", "12 Herons | in Tides | season 2 | episodes [16]"},
		{"Tides/Season 4/401 - Ebb.mkv", "Ebb | in Tides | season 4 | episodes [1]"},
		{"Tides/Season 1/05 - The 4x4 Race.mkv", "The 4x4 Race | in Tides | season 1 | episodes [5]"},
		{"Tides/Season 1/05 - Season 2 Preview.mkv", "Season 2 Preview | in Tides | season 1 | episodes [5]"},
		{"[Grp] Tides - 05 - Episode One [720p].mkv", "Episode One | in Tides | absolute [5]"},
		{"[Grp] Tides - 2199 - 05 [720p].mkv", "in Tides - 2199 | absolute [5]"},
		{"Tides.Part.II.720p.mkv", "in Tides | absolute [2]"},
	})
}

func TestDatedEpisodes(t *testing.T) {
	for _, date := range []string{"2019-03-04", "2019.03.04", "2019 03 04", "20190304", "04-03-2019", "4th March 2019", "Mar 4, 2019"} {
		check(t, "tv", []row{{"Tides/2019/Tides " + date + " Ada Marsh.mkv", "Ada Marsh | in Tides | aired 2019-03-04"}})
	}
	check(t, "tv", []row{{"Tides.03.24.2019.720p.mkv", "in Tides | aired 2019-03-24"}})
}

func TestSpecialsAndExtrasOfShows(t *testing.T) {
	check(t, "tv", []row{
		{"Tides/Specials/02 - Midwinter.mkv", "Midwinter | in Tides | season 0 | episodes [2]"},
		{"[Grp] Tides - OVA 2 [720p].mkv", "in Tides | season 0 | episodes [2]"},
		{"[Grp] Tides - 12.5 [720p].mkv", "12.5 | in Tides | season 0"},
		{"[Grp] Tides - NCOP1 [720p].mkv", "in Tides | extra NCOP1"},
		{"Tides (2019)/Season 1/Featurettes/The Pier.mkv", "in Tides | 2019 | season 1 | extra The Pier"},
		{"tides.s01e02.720p-grp.sample.mkv", "in tides | season 1 | episodes [2] | extra Sample"},
		{"Tides - S01E02 - Boat Trailer.mkv", "Boat Trailer | in Tides | season 1 | episodes [2]"},
		{"Comedy/Outtakes/Outtakes - S01E02.mkv", "in Outtakes | season 1 | episodes [2]"},
	})
}

func TestLooksLikeEpisode(t *testing.T) {
	checkPredicate(t, filename.LooksLikeEpisode, []string{
		"Tides.S01E02.mkv", "Tides 1x02.avi", "1x02.avi", "Tides/Season 1/Ebb.mkv", "Tides/Staffel 2/Disc 1/01.mkv",
		"[Grp] Tides - 05 [720p].mkv", "Tides.S01E02.720p-GRP/abc.mkv",
	}, []string{
		"Salt Road (2010).mkv", "Salt.Road.1920x1080.mkv", "Salt.Road.DD5.1x264.mkv", "6x6 (2019).mkv", "Salt Road 2.mkv",
		"Heron Season 2 (2008)/Heron Season 2 (2008).mkv", "Salt Road Episode 4 (1977).mkv", "[Grp] Salt Road 2 [720p].mkv",
	})
}
