package document

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/archive"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/format/source"
)

// compoundSignature starts both an Office file from before 2007 and a later one that has a password.
const compoundSignature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// officeFile is a ZIP of XML parts, whose text is being gathered.
type officeFile struct {
	*archive.Archive
	pager
	// unpacked counts the bytes of every part, as a small file can name one large part many times.
	unpacked int64
}

func readOffice(r io.ReaderAt, size int64) (Contents, error) {
	file := source.New(r, size)
	if string(file.Bytes(0, int64(len(compoundSignature)))) == compoundSignature {
		return Contents{}, file.Blame(verdictOnCompound(file))
	}
	packed, err := archive.Open(file, archive.Zip)
	if err != nil {
		return Contents{}, err
	}
	o := &officeFile{Archive: packed}
	title := o.title()
	if o.Find("META-INF/manifest.xml") != nil || o.Find("content.xml") != nil {
		err = o.readOpenDocument()
	} else {
		err = o.readOpenXML()
	}
	if errors.Is(err, errFull) || (errors.Is(err, format.ErrOverLimit) && len(o.pages) > 0) {
		o.full, err = true, nil
	}
	if err = file.Blame(err); err != nil {
		return Contents{}, err
	}
	c := o.contents()
	c.Title = title
	return c, nil
}

// verdictOnCompound looks for the name of an encrypted package in the file's directory, which lies near one end.
func verdictOnCompound(file *source.File) error {
	const reach = 1 << 20
	name := []byte(strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))
	if bytes.Contains(file.Bytes(0, reach), name) || bytes.Contains(file.Bytes(max(0, file.Size()-reach), reach), name) {
		return errNeedsPassword
	}
	return format.ErrUnknownFormat
}

var errNeedsPassword = fmt.Errorf("%w: it needs a password", format.ErrProtected)

// element is one that has been opened.
type element struct{ xml.StartElement }

func (e element) attribute(name string) string {
	if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return e.Attr[i].Value
	}
	return ""
}

// visitor is told of a part's contents by local names. Any of its functions may be nil.
type visitor struct {
	// skip names the elements whose contents are passed over.
	skip  []string
	start func(name string, e element)
	text  func(within, text string)
	end   func(name string)
}

// walk streams a part, since a sheet may be far larger than its text.
func (o *officeFile) walk(part string, v visitor) error {
	entry := o.Find(part)
	if entry == nil {
		return format.Damaged("a part of it is missing")
	}
	stream, err := entry.Open()
	if err != nil {
		return err
	}
	defer stream.Close()
	allowed := min(format.MaxDocumentBytes, 4*format.MaxDocumentBytes-o.unpacked)
	bounded := &io.LimitedReader{R: stream, N: allowed}
	defer func() { o.unpacked += allowed - bounded.N }()
	decoder := xml.NewDecoder(bounded)
	var open []string
	for skipFrom := -1; !o.full; {
		token, err := decoder.RawToken()
		switch {
		case err != nil && bounded.N <= 0:
			return format.OverLimit("a part of a document may hold %d MB", format.MaxDocumentBytes>>20)
		case errors.Is(err, io.EOF) && len(open) == 0:
			return nil
		case source.IsVerdict(err):
			return err
		case err != nil:
			return format.Damaged("its text is cut short or broken")
		case len(open) > format.MaxNesting:
			return format.OverLimit("elements may be nested %d deep", format.MaxNesting)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if skipFrom < 0 && slices.Contains(v.skip, token.Name.Local) {
				skipFrom = len(open)
			}
			if open = append(open, token.Name.Local); skipFrom < 0 && v.start != nil {
				v.start(token.Name.Local, element{token})
			}
		case xml.CharData:
			if skipFrom < 0 && v.text != nil && len(open) > 0 {
				v.text(open[len(open)-1], string(token))
			}
		case xml.EndElement:
			if open = open[:max(0, len(open)-1)]; skipFrom < 0 && v.end != nil {
				v.end(token.Name.Local)
			} else if skipFrom == len(open) {
				skipFrom = -1
			}
		}
	}
	return errFull
}

func (o *officeFile) title() (title string) {
	for _, part := range []string{"docProps/core.xml", "meta.xml"} {
		_ = o.walk(part, visitor{text: func(within, text string) { // it can be read without its properties
			if within == "title" && title == "" {
				title, _ = Shorten(field.Line(tidy(text)), 200)
			}
		}})
	}
	return strings.TrimSpace(title)
}

// relation is one part's link to another.
type relation struct{ id, sort, target string }

// relations lists a part's, or the whole file's if part is empty.
func (o *officeFile) relations(part string) (all []relation, err error) {
	dir, name := path.Split(part)
	if list := dir + "_rels/" + name + ".rels"; o.Find(list) != nil {
		err = o.walk(list, visitor{start: func(name string, e element) {
			target := e.attribute("Target")
			if !strings.HasPrefix(target, "/") {
				target = path.Join(dir, target)
			}
			if name == "Relationship" && e.attribute("TargetMode") != "External" && len(all) < format.MaxArchiveEntries {
				all = append(all, relation{e.attribute("Id"), path.Base(e.attribute("Type")), strings.TrimPrefix(target, "/")})
			}
		}})
	}
	return all, err
}

func (o *officeFile) readOpenXML() error {
	top, err := o.relations("")
	i := slices.IndexFunc(top, func(r relation) bool { return r.sort == "officeDocument" })
	if err != nil {
		return err
	} else if i < 0 {
		return format.ErrUnknownFormat
	}
	main := top[i].target
	related, err := o.relations(main)
	switch {
	case err != nil:
		return err
	case strings.HasPrefix(main, "xl/"):
		return o.readWorkbook(main, related)
	case strings.HasPrefix(main, "ppt/"):
		return o.readSlides(main, related)
	}
	// A letterhead is kept in the headers, and bank details in the footers.
	for _, sort := range []string{"header", "", "footnotes", "endnotes", "footer"} {
		if sort == "" {
			err = o.readProse(main)
		} else {
			err = o.readRelated(related, sort)
		}
		if err != nil {
			break
		}
	}
	return err
}

func (o *officeFile) readRelated(related []relation, sort string) error {
	for _, r := range related {
		if r.sort == sort && o.Find(r.target) != nil {
			if err := o.readProse(r.target); err != nil {
				return err
			}
		}
	}
	return nil
}

// readProse reads the paragraphs and tables of a DOCX's or a PPTX's part.
func (o *officeFile) readProse(part string) error {
	return o.walk(part, visitor{
		// A text box is written twice, a tracked change keeps what it removed, and a slide's fields are its number and date.
		skip: []string{"Fallback", "del", "moveFrom", "tabs", "tabLst", "fld"},
		start: func(name string, e element) {
			switch {
			case name == "lastRenderedPageBreak", name == "br" && e.attribute("type") == "page":
				o.turn()
			case name == "br", name == "cr":
				o.write("\n")
			case name == "tab":
				o.write("\t")
			case name == "noBreakHyphen":
				o.write("-")
			}
		},
		text: func(within, text string) {
			if within == "t" {
				o.write(text)
			}
		},
		end: func(name string) { o.endBlock(name, "tc", "tr") },
	})
}

// endBlock ends a paragraph, or a table's cell or row.
func (o *officeFile) endBlock(name, cell, row string) {
	switch name {
	case "p", "h":
		o.write("\n")
	case cell:
		o.separate("\t")
	case row:
		o.separate("\n")
	}
}

// listed returns the parts that main's elements of some name lead to, in their order, with those elements.
func (o *officeFile) listed(main, name string, related []relation) (parts []string, elements []element, err error) {
	targets := map[string]string{}
	for _, r := range related {
		targets[r.id] = r.target
	}
	err = o.walk(main, visitor{start: func(found string, e element) {
		for _, a := range e.Attr {
			if found == name && a.Name.Local == "id" && a.Name.Space != "" && targets[a.Value] != "" && len(parts) < MaxPages {
				parts, elements = append(parts, targets[a.Value]), append(elements, e)
			}
		}
	}})
	return parts, elements, err
}

func (o *officeFile) readSlides(main string, related []relation) error {
	slides, _, err := o.listed(main, "sldId", related)
	for _, slide := range slides {
		if err == nil {
			related, err = o.relations(slide)
		}
		if err == nil {
			err = o.readProse(slide)
		}
		if err == nil {
			err = o.readRelated(related, "notesSlide")
		}
		o.turn()
	}
	return err
}

// readOpenDocument reads an ODT, ODS or ODP.
func (o *officeFile) readOpenDocument() error {
	locked := false
	_ = o.walk("META-INF/manifest.xml", visitor{start: func(name string, _ element) { locked = locked || name == "encryption-data" }}) // it can be read without one
	if locked {
		return errNeedsPassword
	}
	var paragraphs int
	var body string
	prose := visitor{
		skip: []string{"tracked-changes", "annotation", "binary-data", "note-citation", "page-number", "page-count"},
		start: func(name string, _ element) {
			switch name {
			case "p", "h":
				paragraphs++
			case "s", "note-body":
				o.write(" ")
			case "tab":
				o.write("\t")
			case "line-break":
				o.write("\n")
			case "soft-page-break", "page":
				o.turn()
			case "spreadsheet", "presentation":
				body = name
			case "table":
				if body == "spreadsheet" {
					o.turn()
				}
			}
		},
		text: func(_, text string) {
			if paragraphs > 0 {
				o.write(strings.ReplaceAll(text, "\n", " "))
			}
		},
		end: func(name string) {
			if o.endBlock(name, "table-cell", "table-row"); name == "p" || name == "h" {
				paragraphs--
			}
		},
	}
	err := o.walk("content.xml", prose)
	if err == nil && body == "" && o.Find("styles.xml") != nil { // a letter's headers and footers
		err = o.walk("styles.xml", prose)
	}
	return err
}
