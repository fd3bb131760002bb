package backup

import (
	"slices"
	"time"

	"github.com/alcove-library/alcove/internal/format/backupfile"
	"github.com/alcove-library/alcove/internal/platform/db"
)

// Summary describes a backup. It tells nothing of the Vault, or of anyone's Personal Space.
type Summary struct {
	CreatedAt time.Time
	// Version is that of the Alcove that wrote it.
	Version   string
	Encrypted bool
	// Profiles and Libraries are names.
	Profiles, Libraries []string
	// Folders are the libraries' folders, and the View root if one was named.
	Folders []string
}

// census gathers a Summary from the rows as they pass.
type census struct {
	profiles           []string
	libraries, folders []ofLibrary
	vault              []db.ID
}

type ofLibrary struct {
	name    string
	library db.ID
}

func (c *census) note(t *backupfile.Table, values []any) {
	if !slices.Contains([]string{"profiles", "libraries", "library_folders", "vault_libraries", "storage_metadata"}, t.Name) {
		return
	}
	switch r := newRow(t.Name, t.Columns, values); {
	case t.Name == "profiles":
		c.profiles = append(c.profiles, r.text("display_name"))
	case t.Name == "libraries":
		c.libraries = append(c.libraries, ofLibrary{r.text("name"), r.id("id")})
	case t.Name == "vault_libraries":
		c.vault = append(c.vault, r.id("library_id"))
	case t.Name == "library_folders" && r.get("removed_at") == nil:
		c.folders = append(c.folders, ofLibrary{r.text("path"), r.id("library_id")})
	case r.text("key") == viewRootKey:
		c.folders = append(c.folders, ofLibrary{name: r.text("value")})
	}
}

func (c *census) summary(header backupfile.Header, encrypted bool) Summary {
	outsideVault := func(all []ofLibrary) (names []string) {
		for _, one := range all {
			if !slices.Contains(c.vault, one.library) {
				names = append(names, one.name)
			}
		}
		slices.Sort(names)
		return names
	}
	return Summary{
		CreatedAt: header.CreatedAt, Version: header.Program, Encrypted: encrypted,
		Profiles: c.profiles, Libraries: outsideVault(c.libraries), Folders: outsideVault(c.folders),
	}
}
