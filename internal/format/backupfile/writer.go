package backupfile

import (
	"bufio"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"

	"filippo.io/age"
)

// workFactor has scrypt use 128 MiB, which the smallest server can spare.
const workFactor = 17

// Writer writes a file as a stream. It is whole only once Close has succeeded.
type Writer struct {
	lines *bufio.Writer
	sum   hash.Hash
	// layers are finished in order.
	layers []func() error
	line   []byte
}

// NewWriter begins a file. Without a passphrase, the header's machine key is left out.
func NewWriter(to io.Writer, header Header, passphrase string) (*Writer, error) {
	buffered := bufio.NewWriterSize(to, 64<<10)
	to, layers := buffered, []func() error{buffered.Flush}
	if passphrase == "" {
		header.MachineKey = nil
	} else {
		recipient, err := age.NewScryptRecipient(passphrase)
		if err != nil {
			return nil, err
		}
		recipient.SetWorkFactor(workFactor)
		encrypted, err := age.Encrypt(to, recipient)
		if err != nil {
			return nil, err
		}
		to, layers = encrypted, append([]func() error{encrypted.Close}, layers...)
	}
	compressed, err := gzip.NewWriterLevel(to, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	w := &Writer{lines: bufio.NewWriterSize(compressed, 64<<10), sum: sha256.New()}
	w.layers = append([]func() error{w.lines.Flush, compressed.Close}, layers...)
	header.Format, header.Version = formatName, Version
	return w, w.object(header)
}

// Table begins a table's rows.
func (w *Writer) Table(table Table) error { return w.object(table) }

// Row writes one.
func (w *Writer) Row(values []any) error {
	w.line = appendRow(w.line[:0], values)
	return w.put(w.line)
}

// Sealed writes a row that was encoded, and then sealed by the caller.
func (w *Writer) Sealed(row string) error { return w.object(map[string]string{"sealed": row}) }

// Close ends the file, and leaves the writer beneath it open.
func (w *Writer) Close() error {
	if err := w.object(ending{hex.EncodeToString(w.sum.Sum(nil))}); err != nil {
		return err
	}
	for _, finish := range w.layers {
		if err := finish(); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) object(value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.put(line)
}

func (w *Writer) put(line []byte) error {
	if len(line) >= maxLineBytes {
		return errors.New("a row is too large for a backup")
	}
	line = append(line, '\n')
	w.sum.Write(line)
	_, err := w.lines.Write(line)
	return err
}
