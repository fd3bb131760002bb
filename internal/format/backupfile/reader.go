package backupfile

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"

	"filippo.io/age"
)

const (
	ageHeader = "age-encryption.org/"
	// maxWorkFactor admits a file that was encrypted again with the age command.
	maxWorkFactor  = 18
	maxHeaderBytes = 1 << 20
	maxLineBytes   = 192 << 20
)

// Reader reads a file as a stream. Nothing that it gave may be trusted until Next has returned io.EOF.
type Reader struct {
	Header    Header
	Encrypted bool
	// Limit, unless it is zero, bounds the bytes that the file unpacks to.
	Limit int64
	// LineLimit bounds one line, which takes many times its size to decode.
	LineLimit int

	source *source
	packed *bufio.Reader
	lines  *bufio.Reader
	sum    hash.Hash
	read   int64
	line   []byte
	table  *Table
}

// Record is one line after the header. Table is that of a row, or is begun by a line that is no row.
type Record struct {
	Table *Table
	Row   []any
	// Sealed is a row that its writer sealed.
	Sealed string
}

// source remembers a failure of the disk or the network, which is not the file's fault.
type source struct {
	io.Reader
	err error
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if err != nil && err != io.EOF {
		s.err = err
	}
	return n, err
}

func (s *source) or(refusal error) error { return cmp.Or(s.err, refusal) }

// NewReader reads a file's header. A passphrase that is not needed is ignored.
func NewReader(from io.Reader, passphrase string) (*Reader, error) {
	r := &Reader{LineLimit: maxLineBytes, source: &source{Reader: from}, sum: sha256.New()}
	r.packed = bufio.NewReader(r.source)
	if start, _ := r.packed.Peek(len(ageHeader)); string(start) == ageHeader {
		if err := r.decrypt(passphrase); err != nil {
			return nil, r.source.or(err)
		}
	}
	if start, _ := r.packed.Peek(len(gzipHeader)); string(start) != gzipHeader {
		if r.Encrypted || bytes.HasPrefix([]byte(gzipHeader), start) {
			return nil, r.source.or(ErrDamaged)
		}
		return nil, r.source.or(ErrForeign)
	}
	unpacked, err := gzip.NewReader(r.packed)
	if err != nil {
		return nil, r.source.or(ErrDamaged)
	}
	unpacked.Multistream(false)
	r.lines = bufio.NewReaderSize(unpacked, 64<<10)
	return r, r.readHeader()
}

func (r *Reader) decrypt(passphrase string) error {
	if passphrase == "" {
		return ErrNeedsPassphrase
	}
	identity, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return err
	}
	identity.SetMaxWorkFactor(maxWorkFactor)
	decrypted, err := age.Decrypt(r.packed, identity)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return ErrWrongPassphrase
	} else if err != nil {
		return ErrDamaged
	}
	r.Encrypted, r.packed = true, bufio.NewReader(decrypted)
	return nil
}

func (r *Reader) readHeader() error {
	line, err := r.nextLine(maxHeaderBytes)
	if err != nil {
		return err
	}
	r.sum.Write(line)
	// A later version may give the other fields other types.
	var edition struct {
		Format  string
		Version int
	}
	switch {
	case json.Unmarshal(line, &edition) != nil || edition.Format != formatName:
		return ErrForeign
	case edition.Version > Version:
		return ErrNewer
	case edition.Version < 1 || json.Unmarshal(line, &r.Header) != nil || len(r.Header.Steps) == 0:
		return ErrDamaged
	}
	return nil
}

// Next returns io.EOF only for a file that is whole.
func (r *Reader) Next() (Record, error) {
	line, err := r.nextLine(r.LineLimit)
	if err != nil {
		return Record{}, err
	}
	if line[0] == '[' {
		r.sum.Write(line)
		row, err := DecodeRow(line)
		if err != nil || r.table == nil || len(row) != len(r.table.Columns) {
			return Record{}, ErrDamaged
		}
		return Record{Table: r.table, Row: row}, nil
	}
	var object struct {
		Table
		ending
		Sealed string
	}
	if json.Unmarshal(line, &object) != nil {
		return Record{}, ErrDamaged
	} else if object.SHA256 != "" {
		return Record{}, r.finish(object.SHA256)
	}
	r.sum.Write(line)
	if object.Name != "" && len(object.Columns) > 0 {
		r.table = &object.Table
		return Record{Table: r.table}, nil
	} else if object.Sealed == "" || r.table == nil {
		return Record{}, ErrDamaged
	}
	return Record{Table: r.table, Sealed: object.Sealed}, nil
}

func (r *Reader) finish(sum string) error {
	// Reaching the end of each layer is what has it check its own sum.
	for _, layer := range []*bufio.Reader{r.lines, r.packed} {
		if _, err := layer.ReadByte(); !errors.Is(err, io.EOF) {
			return r.source.or(ErrDamaged)
		}
	}
	if sum != hex.EncodeToString(r.sum.Sum(nil)) {
		return ErrDamaged
	}
	return io.EOF
}

func (r *Reader) nextLine(limit int) ([]byte, error) {
	r.line = r.line[:0]
	for {
		piece, err := r.lines.ReadSlice('\n')
		r.line, r.read = append(r.line, piece...), r.read+int64(len(piece))
		switch {
		case len(r.line) > limit || (r.Limit > 0 && r.read > r.Limit):
			return nil, ErrTooLarge
		case err == nil:
			return r.line, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, r.source.or(ErrDamaged)
		}
	}
}
