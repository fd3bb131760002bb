package filing_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/filing"
)

func TestADriveThatFillsDuringASidecarLeavesTheFileWholeWhereItWas(t *testing.T) {
	t.Parallel()
	small := apptest.RealTempDir(t)
	if err := syscall.Mount("tmpfs", small, "tmpfs", 0, "size=256k"); err != nil {
		t.Skipf("a small file system cannot be mounted here: %v", err)
	}
	t.Cleanup(func() { apptest.Must(t, syscall.Unmount(small, syscall.MNT_DETACH)) })
	c := crossingTo(t, small)
	c.Write("Books/in/t.txt", make([]byte, 1<<20))
	files := apptest.FilesBelow(t, c.roots[0])
	line := c.carry(c.move(0))
	apptest.Equal(t, "the outcome", string(line.Outcome)+": "+line.Detail, "failed: t.txt could not go with it. The disk is full.")
	apptest.Equal(t, "its drive", c.whereItIs(files), 0)

	apptest.Must(t, os.Truncate(c.Path("Books/in/t.txt"), 10))
	apptest.Equal(t, "with room for both", c.carry(c.move(0)).Outcome, filing.Moved)
}
