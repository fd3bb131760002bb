package filename_test

import "testing"

func TestComicIssues(t *testing.T) {
	check(t, "comics", []row{
		{"Heron (2016)/Heron 003 (2017).cbz", "in Heron | 2017 | #3"},
		{"Heron #12.5 - Low Water (2017) (Digital).cbz", "Low Water | in Heron | 2017 | #12.5"},
		{"Heron (2016)/Heron 2016 003.cbz", "in Heron | 2016 | #3"},
		{"Heron 2099 001.cbz", "in Heron 2099 | #1"},
		{"100 Herons 5 (of 6).cbz", "in 100 Herons | #5"},
		{"Heron v2 017 (1966-02).cbz", "in Heron | 1966 | volume 2 | #17"},
		{"Heron (2016) Annual #1.cbz", "in Heron Annual | 2016 | #1"},
		{"Heron No. 5.cbz", "in Heron | #5"},
		{"Heron #½.cbz", "in Heron | #0.5"},
		{"Heron - 01 - The Pier.cbz", "The Pier | in Heron | #1"},
		{"Heron Tome (1999)/Heron Tome 001 (1999).cbz", "in Heron Tome | 1999 | #1"},
		{"Heron Omnibus v01.cbz", "in Heron | volume 1 | edition Omnibus"},
		{"Heron - The Long Wait (2001).cbz", "in Heron - The Long Wait | 2001"},
	})
}

func TestMangaVolumesAndChapters(t *testing.T) {
	for _, numbers := range []string{
		"v02 c013", "v02c013", "Vol. 2 Ch. 13", "- c013 (v02) [Grp]", "Chapter 13 Volume 2", "Vol. II Ch. 13-15",
		"Tome 2 Chapitre 13", "Band 2 Kapitel 13", "Том 2 Глава 13", "Том 2 13 Глава", "第2巻 第13話", "第二卷第十三话",
		"2권 13화", "เล่ม 2 ตอนที่ 13",
	} {
		check(t, "comics", []row{{"Heron " + numbers + ".cbz", "in Heron | volume 2 | #13"}})
	}
	check(t, "comics", []row{
		{"Heron - Vol. 3 Ch. 23b - Volume 4 Preview.cbz", "Volume 4 Preview | in Heron | volume 3 | #23.5"},
		{"Pier No. 8/Volume 2/Chapter 5.cbz", "in Pier No. 8 | volume 2 | #5"},
		{"Heron/Specials/Sketches.cbz", "Sketches | in Heron"},
		{"Heron/Artbook/Heron - Artbook.cbz", "Artbook | in Heron"},
	})
}

func TestG8ANumberInTheSeriesIsNoIssue(t *testing.T) {
	check(t, "comics", []row{
		{"Series 2019 - Volume 2.cbz", "in Series 2019 | volume 2"},
		{"Heron 009 v01.cbz", "in Heron 009 | volume 1"},
	})
}

func TestBooks(t *testing.T) {
	const plain, numbered = "The Salt Road | by Ada Marsh", "The Salt Road | in Tides | #2 | by Ada Marsh"
	check(t, "books", []row{
		{"Ada Marsh/The Salt Road.epub", plain},
		{"Books/Ada Marsh/The Salt Road/The Salt Road.epub", plain},
		{"Ada Marsh/The Salt Road (1999)/The Salt Roa - Ada Marsh.epub", plain},
		{"Marsh, Ada - The Salt Road.epub", plain},
		{"The Salt Road - Ada Marsh.epub", plain},
		{"The Salt Road by Ada Marsh.epub", plain},
		{"Ada Marsh/Tides/02 - The Salt Road.epub", numbered},
		{"Ada Marsh/Tides/Book Two - The Salt Road/Ebook.epub", numbered},
		{"Ada Marsh - [Tides 02] - The Salt Road (epub).epub", numbered},
		{"Ada Marsh - Tides 2 - The Salt Road.epub", numbered},
		{"Ada Marsh/The Salt Road (Tides, #2).epub", numbered},
		{"Ada Marsh/Tides/Ebb - Low Water.epub", "Ebb - Low Water | in Tides | by Ada Marsh"},
		{"Tides/2.5 - The Salt Road (2010).epub", "The Salt Road | in Tides | 2010 | #2.5"},
		{"Tides v02 (2010) (Digital).epub", "in Tides | 2010 | #2"},
		{"Ada Marsh - 1931.epub", "1931 | by Ada Marsh"},
		{"101 Herons.epub", "101 Herons"},
		{"Pier 22.epub", "Pier 22"},
		{"The.Salt.Road.2010.RETAIL.EPUB.eBook-GRP.epub", "The Salt Road | 2010"},
		{"The Salt Road [978-0-00-000000-2].epub", "The Salt Road | isbn 9780000000002"},
		{"The Salt Road [978-0-00-000000-3].epub", "The Salt Road"},
	})
}

func TestAudiobooks(t *testing.T) {
	const plain, numbered = "The Salt Road | by Ada Marsh", "The Salt Road | in Tides | #2 | by Ada Marsh"
	check(t, "audiobooks", []row{
		{"Ada Marsh/The Salt Road/The Salt Road - Part 03.mp3", plain},
		{"Ada Marsh/The Salt Road/03 - The Pier.m4b", plain},
		{"Ada Marsh - The Salt Road/01.mp3", plain},
		{"Ada Marsh/The Salt Road.m4b", plain},
		{"Ada Marsh/Tides/The Salt Road, Book 2/01.mp3", numbered},
		{"Ada Marsh/Tides/Tides 02 - The Salt Road.m4b", numbered},
		{"Ada Marsh/Tides/Ebb - Volume 2 - A Tale/01.mp3", "Ebb - A Tale | in Tides | #2 | by Ada Marsh"},
		{
			"Ada Marsh/Tides/Vol 2 - 2010 - Ebb (Unabridged) {Sam Reed} [B000000012]/01.mp3",
			"Ebb | in Tides | 2010 | #2 | edition Unabridged | by Ada Marsh | read by Sam Reed | asin B000000012",
		},
		{"The Salt Road - Part 2.mp3", "The Salt Road"},
		{"Marsh, Ada, van Reed, Sam/Ebb/1.mp3", "Ebb | by Ada Marsh + Sam van Reed"},
		{"Ada Marsh, Sam Reed, Jr. & Io Penn/Ebb/1.mp3", "Ebb | by Ada Marsh + Sam Reed Jr. + Io Penn"},
		{"Unknown Author/Ebb/1.mp3", "Ebb"},
	})
}

func TestG4DiscFoldersMakeOneAudiobook(t *testing.T) {
	const first, second = "Ebb | part 1 | by Ada Marsh", "Ebb | part 2 | by Ada Marsh"
	check(t, "audiobooks", []row{
		{"Ada Marsh/Ebb (Disc 01)/01.mp3", first},
		{"Ada Marsh/Ebb (Disc 02)/01.mp3", second},
		{"Ada Marsh/Ebb/CD2/01.mp3", second},
		{"Ada Marsh/Ebb/Ebb CD2/01.mp3", second},
		{"Ada Marsh/Ebb/Part 2/01.mp3", second},
		{"Ada Marsh/Ebb/Disc 2 - Track 01.mp3", second},
		{"Ada Marsh/Ebb Cycle/Ebb (Disc 02)/01.mp3", "Ebb | in Ebb Cycle | part 2 | by Ada Marsh"},
	})
}
