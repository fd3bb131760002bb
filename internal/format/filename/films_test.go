package filename_test

import "testing"

func TestFilmTitlesAndYears(t *testing.T) {
	check(t, "movies", []row{
		{"Salt Road (2010)/Salt Road (2010).mkv", "Salt Road | 2010"},
		{"Herons, Inc. (2001).mkv", "Herons, Inc. | 2001"},
		{"...And Salt for All! (1979).mkv", "...And Salt for All! | 1979"},
		{"[SALT] (2007).mkv", "[SALT] | 2007"},
		{"(300) Days of Rain (2009).mkv", "(300) Days of Rain | 2009"},
		{"Heron (or the Virtue of Standing) (2014).mkv", "Heron (or the Virtue of Standing) | 2014"},
		{"The French Remux Trailer (2010).mkv", "The French Remux Trailer | 2010"},
		{"Salt Road 2061.mkv", "Salt Road 2061"},
		{"1931.mkv", "1931"},
		{"Winter of 1962.mkv", "Winter of 1962"},
		{"(1979) Salt Road.mkv", "Salt Road | 1979"},
		{"Heron Films/02 - Salt Road (2010).mkv", "Salt Road | 2010"},
		{"the-salt-road-2010.mp4", "the salt road | 2010"},
	})
}

func TestFilmReleases(t *testing.T) {
	check(t, "movies", []row{
		{"Salt.Road.2010.1080p.BluRay.x264-GRP.mkv", "Salt Road | 2010"},
		{"1931.2019.2160p.WEB-DL.mkv", "1931 | 2019"},
		{"S.A.L.T.Road.2.0.2010.720p.mkv", "S.A.L.T. Road 2.0 | 2010"},
		{"Salt_Road_(2010)_[720p,HDTV].avi", "Salt Road | 2010"},
		{"Salt.Road.LiMiTED.German.DL.DVDRip.avi", "Salt Road"},
		{"The.Coastal.Limited.DVDRip.avi", "The Coastal Limited"},
		{"The.Quiet.German.720p.mkv", "The Quiet German"},
		{"Salt.Road.FRENCH.2010.DVDRip.avi", "Salt Road | 2010"},
		{"Salt.Road.3D.2010.1080p.mkv", "Salt Road | 2010"},
		{"[example.org] Salt Road (Ada Marsh, 2010) VF.mkv", "Salt Road | 2010"},
		{"www.example.org - Salt Road (2010) 720p.mkv", "Salt Road | 2010"},
	})
}

func TestFilmFolders(t *testing.T) {
	check(t, "movies", []row{
		{"Salt.Road.2010.DVDRip.XviD-GRP/grp-sr.avi", "Salt Road | 2010"},
		{"Salt.Road.2010.DVDRip.XviD-GRP/Example.com_grp-sr.avi", "Salt Road | 2010"},
		{"Salt.Road.2010.720p-GRP/grp-salt.road.2010.720p.mkv", "Salt Road | 2010"},
		{"Salt Road (2010)/BDMV/STREAM/00001.m2ts", "Salt Road | 2010"},
		{"Salt Road (2010)/title_t00.mkv", "Salt Road | 2010"},
		{"Salt Road 1984 (2020)/Salt Road 1984.mkv", "Salt Road 1984 | 2020"},
		{"Untitled (2011)/Untitled.mkv", "Untitled | 2011"},
		{"Salt Collection (1979-1997)/Salt Road.mkv", "Salt Road"},
		{"Best of 2019/Salt Road.mkv", "Salt Road"},
		{"Movies (2019)/Salt Road.mkv", "Salt Road"},
		{"Ada Marsh (1937)/Salt Road (2010).mkv", "Salt Road | 2010"},
	})
}

func TestFilmPartsEditionsAndIDs(t *testing.T) {
	check(t, "movies", []row{
		{"Salt Road (2010) - part2.mkv", "Salt Road | 2010 | part 2"},
		{"Salt.Road.CD1of2.avi", "Salt Road | part 1"},
		{"Salt Road (2010) cdb.avi", "Salt Road | 2010 | part 2"},
		{"Salt Road (2010)/CD2/sr.avi", "Salt Road | 2010 | part 2"},
		{"Salt Road/Salt Road Part 2.avi", "Salt Road Part 2"},
		{"Salt Road (2010)/Salt Road Part 2.avi", "Salt Road | 2010 | part 2"},
		{"Salt Road Part 2 (2012).mkv", "Salt Road Part 2 | 2012"},
		{"Salt.Road.2010.DVD9.mkv", "Salt Road | 2010"},
		{"Salt Road (2010) {edition-Harbour Cut}.mkv", "Salt Road | 2010 | edition Harbour Cut"},
		{"Salt Road (2010)/Salt Road (2010) - Black and White.mkv", "Salt Road | 2010 | edition Black and White"},
		{"Salt Road (2010)/Salt Road (2010) - 1080p.mkv", "Salt Road | 2010"},
		{"Salt.Road.2010.25th.Anniversary.Edition.mkv", "Salt Road | 2010 | edition 25th Anniversary Edition"},
		{"Salt Road - The Director's Cut (2010).mkv", "Salt Road | 2010 | edition Director's Cut"},
		{"Salt Road Extended German [720p].mkv", "Salt Road | edition Extended"},
		{"The Special Edition (2004).mkv", "The Special Edition | 2004"},
		{"Harbour Restored (2004).mkv", "Harbour Restored | 2004"},
		{"Salt Road (2010) {tmdb-12}/Salt Road (2010) [imdbid=tt0000012].mkv", "Salt Road | 2010 | imdb_id tt0000012 | tmdb_id 12"},
	})
}

func TestFilmExtras(t *testing.T) {
	check(t, "movies", []row{
		{"Salt Road (2010)-trailer2.mkv", "Salt Road | 2010 | extra Trailer 2"},
		{"Salt.Road.2010.Teaser.1080p.mkv", "Salt Road | 2010 | extra Teaser"},
		{"Salt Road (2010)/sample.mkv", "Salt Road | 2010 | extra Sample"},
		{"Salt Road (2010)/Salt Road-behindthescenes.mkv", "Salt Road | 2010 | extra Behind the scenes"},
		{"Salt Road (2010)/Building the Pier-featurette.mkv", "Salt Road | 2010 | extra Building the Pier"},
		{"Salt Road (2010)/Deleted Scenes/The Pier.mkv", "Salt Road | 2010 | extra The Pier"},
		{"Salt Road (2010)/Extras/Interviews/Ada.mkv", "Salt Road | 2010 | extra Ada"},
		{"Salt.Road.2010.SAMPLE.FIX.720p.mkv", "Salt Road | 2010"},
		{"Shorts/Salt Road (2010).mkv", "Salt Road | 2010"},
		{"A Little Short.mkv", "A Little Short"},
	})
}
