package safefile_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/safefile"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func TestReplacingKeepsOwnerModeAndAttributes(t *testing.T) {
	folder := folderWith(t, map[string]string{"a": "old"})
	name := filepath.Join(folder, "a")
	if err := os.Chown(name, 1234, 5678); err != nil {
		t.Log("the owner stays this user, who cannot give a file away")
	}
	testenv.Must(t, os.Chmod(name, 0o664))
	labelled := syscall.Setxattr(name, "user.label", []byte("red"), 0) == nil
	var before, after syscall.Stat_t
	testenv.Must(t, syscall.Stat(name, &before))
	testenv.Must(t, replace(safefile.Grant(folder, nil), nil))
	testenv.Must(t, syscall.Stat(name, &after))
	testenv.Equal(t, "owner and mode", [3]uint32{after.Uid, after.Gid, after.Mode}, [3]uint32{before.Uid, before.Gid, before.Mode})
	label := make([]byte, 3)
	if _, err := syscall.Getxattr(name, "user.label", label); labelled && string(label) != "red" {
		t.Errorf("the label is %q: %v", label, err)
	}
}
