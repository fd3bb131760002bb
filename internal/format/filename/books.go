package filename

import (
	"cmp"
	"strings"
)

// Book reads the path of an e-book. Its folders are taken as Author, Author/Series,
// Author/Title or Author/Series/Title, whichever fits the file's name.
func Book(path string) Name {
	folders, stem := splitPath(path)
	folders = withoutShelves(folders)
	last := len(folders) - 1
	if last < 0 {
		return readBookName(stem, nil)
	}

	file := readBookName(stem, folders[:last])
	title, calibre := cutCalibreID(folders[last])
	calibre = calibre && last > 0 && isCalibreFile(stem, folders[last-1])
	if !calibre {
		title = folders[last]
	}
	name := readShelvedBook(title, folders[:last])
	generic := IsPlaceholder(stem) || key(stem) == "book"
	if generic || calibre || sameName(file.Title, name.Title) && (file.Series == "" || name.Position != nil) {
		name.Series, name.Position = cmp.Or(name.Series, file.Series), cmp.Or(name.Position, file.Position)
		name.Year = cmp.Or(name.Year, file.Year)
		if len(name.Creators) == 0 {
			name.Creators = file.Creators
		}
		name.addIDs(file.IDs)
		return name
	}

	// Numbered files with one folder above them are a series, not an author's.
	if name = readBookName(stem, nil); last == 0 && name.Position != nil && name.Series == "" && name.Creators == nil {
		name.Series = displayText(folders[0])
		return name
	}
	return readShelvedBook(stem, folders)
}

// cutCalibreID removes the "(123)" that Calibre ends a book's folder with.
func cutCalibreID(folder string) (title string, ok bool) {
	open := strings.LastIndex(folder, " (")
	if open <= 0 || !strings.HasSuffix(folder, ")") {
		return folder, false
	}
	return folder[:open], allDigits(folder[open+2 : len(folder)-1])
}

// isCalibreFile recognises "Title - Author", of which Calibre cuts both parts short.
func isCalibreFile(stem, authorFolder string) bool {
	dash := strings.LastIndex(stem, " - ")
	return dash > 0 && (contains(authorFolder, stem[dash+3:]) || samePeople(authorFolder, stem[dash+3:]))
}

// readShelvedBook reads the name of a book that lies in an author's or a series's folder.
func readShelvedBook(text string, folders []string) Name {
	name := readBookName(text, folders)
	var author, series string
	switch last := len(folders) - 1; {
	case last < 0:
	case last > 0:
		author, series = folders[last-1], folders[last]
	case !sameName(folders[last], name.Series):
		author = folders[last]
	}
	if name.Creators == nil && !IsPlaceholder(author) {
		name.Creators = people(author)
	}
	switch {
	case series == "", len(name.Creators) > 0 && samePeople(series, name.Creators[0]):
	case name.Series == "", sameName(series, name.Series):
		name.Series = displayText(series)
	case name.Title == "" && !contains(series, name.Series): // "Series/Title, Book 2"
		name.Title, name.Series = name.Series, displayText(series)
	}
	return name
}
