// Command manyphotos gives the browser tests a long timeline of invented photos.
//
//	manyphotos write FOLDER COUNT   writes that many small JPEGs, taken six hours apart
//	manyphotos settle STORE         gives each scanned item a placeholder
//
// A settled store is as one whose thumbnails were all made, and whose cache has since been emptied:
// the server makes those that are asked for, and none in the background.
package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/ncruces/go-sqlite3/driver"

	"github.com/alcove-library/alcove/internal/format/synth"
)

// anyPlaceholder is a ThumbHash of a blurred landscape.
const anyPlaceholder = "1QcSHQRnh493V4dIh4eXh1h4kJUI"

func main() {
	err := errors.New("usage: manyphotos write FOLDER COUNT, or manyphotos settle STORE")
	switch args := os.Args[1:]; {
	case len(args) == 3 && args[0] == "write":
		err = write(args[1], args[2])
	case len(args) == 2 && args[0] == "settle":
		err = settle(args[1])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func write(folder, howMany string) error {
	count, err := strconv.Atoi(howMany)
	latest := time.Date(2024, time.June, 30, 21, 0, 0, 0, time.UTC)
	for i := 0; i < count && err == nil; i++ {
		photo := synth.Photo{Taken: latest.Add(-6 * time.Hour * time.Duration(i)), Width: 24, Height: []int{16, 18, 32}[i%3]}
		dir := filepath.Join(folder, photo.Taken.Format("2006"))
		err = errors.Join(os.MkdirAll(dir, 0o750), os.WriteFile(filepath.Join(dir, fmt.Sprintf("IMG_%05d.jpg", count-i)), photo.JPEG(), 0o600))
	}
	return err
}

func settle(path string) error {
	placeholder, err := base64.StdEncoding.DecodeString(anyPlaceholder)
	if err != nil {
		return err
	}
	store, err := driver.Open(path)
	if err != nil {
		return err
	}
	_, err = store.Exec(`UPDATE local_items SET placeholder = ?`, placeholder)
	return errors.Join(err, store.Close())
}
