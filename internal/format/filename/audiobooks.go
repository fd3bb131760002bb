package filename

import (
	"cmp"
	"slices"
	"strings"
)

// Audiobook reads the path of one file of an audiobook. Title is the book's,
// which its folder gives unless the file stands alone; Part is the disc.
func Audiobook(path string) Name {
	folders, stem := splitPath(path)
	folders, disc := withoutDiscFolder(withoutShelves(folders))
	p := tokenise(stem)

	var name Name
	if len(folders) == 0 {
		name = readShelvedBook(p.before(p.pieceStart()).text, nil)
		name.Title = cmp.Or(name.Title, displayText(stem))
	} else {
		last := len(folders) - 1
		name = readShelvedBook(folders[last], folders[:last])
		name.Title = cmp.Or(name.Title, displayText(folders[last]))
		if disc == 0 && strings.HasSuffix(strings.ToLower(path), ".m4b") {
			if alone := readShelvedBook(stem, folders); p.standsAlone(alone, name, len(folders)) {
				name = alone
			}
		}
		var file Name
		file.readLabels(stem)
		name.addIDs(file.IDs)
	}
	name.Part = cmp.Or(disc, p.audiobookDisc())
	return name
}

// withoutDiscFolder folds a last folder such as "CD1", "Part 2" or "Title (Disc 01)" into the book's own.
func withoutDiscFolder(folders []string) (rest []string, disc int) {
	last := len(folders) - 1
	if last < 0 {
		return folders, 0
	}
	title, disc, ok := DiscFolder(folders[last])
	if p := tokenise(folders[last]); !ok && last > 0 && isPartWord(p.word(0)) && p.skipTotal(2) == p.len() {
		title = ""
		disc, ok = p.count(1)
	}
	switch {
	case !ok:
		return folders, 0
	case title == "", last > 0 && sameName(readBookName(folders[last-1], folders[:last-1]).Title, title): // "Title/Title CD1"
		return folders[:last], disc
	}
	return append(slices.Clone(folders[:last]), title), disc
}

// pieceStart returns where "Part 2", "Chapter 3" or "CD1" starts, or else the phrase's length.
func (p phrase) pieceStart() int {
	return p.find(0, p.len(), func(i int) bool {
		word := p.word(i)
		return p.startsWord(i) && p.isNumber(i+1) &&
			(isPartWord(word) || isDiscWord(word) || word == "track" || len(word) > 1 && isChapterWord(word))
	})
}

// audiobookDisc reads a disc from a file's name. "Part 3" alone numbers the file;
// it stands for a disc only when it has chapters of its own.
func (p phrase) audiobookDisc() int {
	part, chaptered := 0, false
	for i := p.pieceStart(); i < p.len(); i++ {
		number, ok := p.number(i + 1)
		switch word := p.word(i); {
		case !ok || number > 999:
		case isDiscWord(word):
			return number
		case isPartWord(word):
			part = number
		case isChapterWord(word), word == "track":
			chaptered = true
		}
	}
	if !chaptered {
		return 0
	}
	return part
}

// standsAlone reports that an M4B file is a whole book in its author's or series's
// folder, rather than a piece of the book that the folder names.
func (p phrase) standsAlone(file, folder Name, depth int) bool {
	switch {
	case file.Title == "", IsPlaceholder(p.text), isCryptic(p.text), p.pieceStart() < p.len(),
		folder.Year != 0, folder.Position != nil, len(folder.Narrators) > 0, len(folder.IDs) > 0,
		contains(file.Title, folder.Title), contains(folder.Title, file.Title):
		return false
	case depth == 1:
		return looksLikePeople(folder.Title) && !p.isNumber(0)
	}
	// "03 - Name.m4b" is how a book's chapters are numbered too, so it stays with its folder.
	return depth == 2 && file.Position != nil && !p.isNumber(0)
}
