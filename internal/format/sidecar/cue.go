package sidecar

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/markup"
)

// CueSheet says where the tracks of an album lie within one or more audio files.
type CueSheet struct {
	// Album has the album's name as both Title and Album.
	Album format.Facts
	Files []CueFile
}

// CueFile is an audio file in which at least one track starts.
type CueFile struct {
	// Name is as written. It often still has the extension of the first rip.
	Name string
	// Tracks are in order of time. Each lasts until the next, or the end of the file.
	Tracks []CueTrack
}

// CueTrack is one audio track.
type CueTrack struct {
	Number int
	Title  string
	// Performer is the album's where the track names none.
	Performer    string
	ISRC         string
	StartSeconds float64
}

const (
	maxCueTracks    = 10_000
	framesPerSecond = 75
)

// CUE reads a cue sheet. Data tracks are left out.
func CUE(b []byte) (CueSheet, error) {
	text, err := markup.Decode(b)
	if err != nil {
		return CueSheet{}, err
	}
	var p cueParser
	for line := range strings.Lines(field.UnixLines(text)) {
		p.line++
		if err := p.read(line); err != nil {
			return CueSheet{}, err
		}
	}
	return p.finish()
}

type cueParser struct {
	line      int
	album     format.Facts
	performer string
	date      string
	file      string
	tracks    []*pendingTrack
}

type pendingTrack struct {
	CueTrack
	line    int
	isAudio bool
	// file is the one in which the track starts: its pause may lie in the one before.
	file    string
	started bool
}

func (p *cueParser) read(line string) error {
	command, rest := cutWord(line)
	switch command {
	case "FILE":
		p.file = cueFileName(rest)
	case "TRACK":
		return p.addTrack(rest)
	default:
		if len(p.tracks) > 0 {
			return p.readForTrack(p.tracks[len(p.tracks)-1], command, rest)
		}
		p.readForAlbum(command, rest)
	}
	return nil
}

func (p *cueParser) addTrack(rest string) error {
	word, mode := cutWord(rest)
	number, err := strconv.ParseUint(word, 10, 16)
	switch {
	case p.file == "":
		// So far this is only text with the word in it, such as the log of a rip.
		return nil
	case err != nil:
		return format.Damaged("line %d: %.40q is not a track number", p.line, word)
	case len(p.tracks) == maxCueTracks:
		return format.OverLimit("a cue sheet may hold %d tracks", maxCueTracks)
	}
	mode, _ = cutWord(mode)
	isData := strings.HasPrefix(mode, "MODE") || strings.HasPrefix(mode, "CDI")
	p.tracks = append(p.tracks, &pendingTrack{CueTrack: CueTrack{Number: int(number)}, line: p.line, isAudio: !isData})
	return nil
}

func (p *cueParser) readForAlbum(command, rest string) {
	if command == "REM" {
		command, rest = cutWord(rest)
	}
	switch value := unquote(rest); command {
	case "TITLE":
		p.album.Title, p.album.Album = value, value
	case "PERFORMER":
		p.performer = value
	case "SONGWRITER", "COMPOSER":
		field.AddCredits(&p.album, format.Composer, value)
	case "GENRE":
		field.AddGenres(&p.album, value)
	case "DATE", "YEAR":
		p.date = value
	case "DISCNUMBER":
		if disc := field.Count(value); disc != nil {
			p.album.Disc = int(*disc)
		}
	}
}

func (p *cueParser) readForTrack(track *pendingTrack, command, rest string) error {
	switch command {
	case "TITLE":
		track.Title = unquote(rest)
	case "PERFORMER":
		track.Performer = unquote(rest)
	case "ISRC":
		if code := unquote(rest); strings.Trim(code, "0") != "" {
			track.ISRC = code
		}
	case "INDEX":
		index, clock := cutWord(rest)
		seconds, ok := cueTime(clock)
		if !ok {
			return format.Damaged("line %d: %.40q is not a time in minutes:seconds:frames", p.line, clock)
		}
		// Index 0 is the pause before a track, and serves only until index 1 is found.
		if index = strings.TrimLeft(index, "0"); index == "1" || index == "" && !track.started {
			track.StartSeconds, track.file, track.started = seconds, p.file, true
		}
	}
	return nil
}

func (p *cueParser) finish() (CueSheet, error) {
	var sheet CueSheet
	for _, track := range p.tracks {
		if !track.isAudio {
			continue
		}
		if !track.started {
			return CueSheet{}, format.Damaged("line %d: track %d has no INDEX to say where it starts", track.line, track.Number)
		}
		if len(sheet.Files) == 0 || sheet.Files[len(sheet.Files)-1].Name != track.file {
			sheet.Files = append(sheet.Files, CueFile{Name: track.file})
		}
		file := &sheet.Files[len(sheet.Files)-1]
		if count := len(file.Tracks); count > 0 && track.StartSeconds <= file.Tracks[count-1].StartSeconds {
			return CueSheet{}, format.Damaged("line %d: track %d does not start after the one before it", track.line, track.Number)
		}
		track.Performer = cmp.Or(track.Performer, p.performer)
		file.Tracks = append(file.Tracks, track.CueTrack)
	}
	if len(sheet.Files) == 0 {
		return CueSheet{}, fmt.Errorf("%w: it lists no FILE with an audio TRACK", format.ErrUnknownFormat)
	}
	var err error
	sheet.Album = p.album
	field.AddCredits(&sheet.Album, format.AlbumArtist, p.performer)
	sheet.Album.Year, err = field.Year(p.date)
	return sheet, asVerdict(err)
}

// cutWord returns the first word of text in upper case, and the rest, trimmed.
func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		text, rest = text[:end], strings.TrimSpace(text[end:])
	}
	return strings.ToUpper(text), rest
}

// unquote takes off the outer quotes alone, since titles hold quotes that nothing escapes.
func unquote(value string) string {
	for _, pair := range [][2]string{{`"`, `"`}, {"“", "”"}} {
		if inner, quoted := strings.CutPrefix(value, pair[0]); quoted {
			return field.Line(strings.TrimSuffix(inner, pair[1]))
		}
	}
	return field.Line(value)
}

// cueFileName keeps the spaces within a name, which must match the disk.
func cueFileName(rest string) string {
	if end := strings.LastIndexAny(rest, " \t"); end >= 0 {
		switch strings.ToUpper(rest[end+1:]) {
		case "WAVE", "WAV", "MP3", "AIFF", "FLAC", "APE", "MP4", "BINARY", "MOTOROLA":
			rest = rest[:end]
		}
	}
	return strings.TrimSpace(strings.Trim(strings.TrimSpace(rest), `"“”`))
}

func cueTime(clock string) (seconds float64, ok bool) {
	parts := strings.SplitN(clock, ":", 3)
	if len(parts) != 3 {
		return 0, false
	}
	var frames uint64
	for i, worth := range []uint64{60 * framesPerSecond, framesPerSecond, 1} {
		count, err := strconv.ParseUint(parts[i], 10, 20)
		if err != nil {
			return 0, false
		}
		frames += count * worth
	}
	return float64(frames) / framesPerSecond, true
}
