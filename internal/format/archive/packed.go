package archive

import (
	"archive/zip"
	"errors"
	"io"

	"github.com/bodgit/sevenzip"
	"github.com/nwaples/rardecode/v2"

	"github.com/alcove-library/alcove/internal/format"
)

const (
	// maxDictionaryBytes bounds the memory that a decompressor may ask for. It
	// admits the strongest presets of RAR and 7-Zip.
	maxDictionaryBytes = 256 << 20
	// maxSolidBytes bounds what is decoded and discarded to reach one entry of a
	// solid archive, in which each entry builds on those before it.
	maxSolidBytes = 4 * format.MaxArchiveEntryBytes
)

// solid wraps the opening of an entry that lies behind so many unpacked bytes.
func solid(behind uint64, open func() (io.ReadCloser, error)) func() (io.ReadCloser, error) {
	if behind <= maxSolidBytes {
		return open
	}
	return func() (io.ReadCloser, error) {
		return nil, format.OverLimit("a solid archive may unpack to %d GB", maxSolidBytes>>30)
	}
}

func errDictionaryTooLarge() error {
	return format.OverLimit("unpacking an archive may take %d MB of memory", maxDictionaryBytes>>20)
}

func errUnusualMethod() error {
	return format.Damaged("it is packed by an unusual method; pack it again as an ordinary ZIP archive")
}

// explain rewords those errors of the archive libraries that do not mean damage.
func explain(err error) error {
	if err == nil {
		return nil
	}
	sevenZipError, isSevenZip := errors.AsType[*sevenzip.ReadError](err)
	switch {
	case isSevenZip && sevenZipError.Encrypted,
		errors.Is(err, rardecode.ErrArchiveEncrypted), errors.Is(err, rardecode.ErrArchivedFileEncrypted):
		return errPassword()
	case errors.Is(err, rardecode.ErrDictionaryTooLarge):
		return errDictionaryTooLarge()
	case errors.Is(err, rardecode.ErrMultiVolume):
		return format.Damaged("it is one part of an archive that was split into several files")
	case errors.Is(err, zip.ErrAlgorithm):
		return errUnusualMethod()
	}
	return err
}
