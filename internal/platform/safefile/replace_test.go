package safefile_test

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/safefile"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// replace gives the file "a" new contents, and clears up as its callers must.
func replace(permit safefile.Permit, verdict error) error {
	was, err := permit.Stat("a")
	if err != nil {
		return err
	}
	draft, err := permit.Redraft("a", was,
		func(w io.Writer) error { _, err := io.WriteString(w, "new"); return err },
		func(io.ReaderAt, int64) error { return verdict })
	if err != nil {
		return err
	}
	return errors.Join(draft.Swap(), permit.RemoveDraft("a"))
}

func TestAFileIsReplacedOnlyByAVerifiedCopyOfItselfAsItIs(t *testing.T) {
	type round struct {
		step, other string
		verdict     error
		want        error
		left        string
	}
	rounds := []round{{left: "new"}, {verdict: errStopped, want: errStopped, left: "old"}}
	for _, step := range []string{"write", "verify", "replace"} {
		rounds = append(rounds, round{step: step, want: syscall.ENOSPC, left: "old"}, round{step: step, other: "theirs", want: safefile.ErrChanged, left: "theirs"})
	}
	for _, r := range rounds {
		folder := folderWith(t, map[string]string{"a": "old"})
		err := replace(safefile.Grant(folder, func(step string) error {
			switch {
			case step != r.step:
				return nil
			case r.other != "":
				return os.WriteFile(filepath.Join(folder, "a"), []byte(r.other), 0o600)
			}
			return syscall.ENOSPC
		}), r.verdict)
		if files := filesIn(t, folder); !errors.Is(err, r.want) || !maps.Equal(files, map[string]string{"a": r.left}) {
			t.Errorf("%+v: %v, leaving %v", r, err, files)
		}
	}
}

func TestReplacingLeavesTheBytesOfAHardLinkAndOfAFileMarkedReadOnly(t *testing.T) {
	folder := folderWith(t, map[string]string{"a": "old"})
	testenv.Must(t, os.Link(filepath.Join(folder, "a"), filepath.Join(folder, "seeded")))
	testenv.Must(t, replace(safefile.Grant(folder, nil), nil))
	testenv.Equal(t, "files", filesIn(t, folder), map[string]string{"a": "new", "seeded": "old"})

	folder = folderWith(t, map[string]string{"a": "old"})
	testenv.Must(t, os.Chmod(filepath.Join(folder, "a"), 0o400))
	testenv.Equal(t, "refused", errors.Is(replace(safefile.Grant(folder, nil), nil), fs.ErrPermission), true)
	testenv.Equal(t, "files", filesIn(t, folder), map[string]string{"a": "old"})
}
