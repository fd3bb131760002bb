package pluginservices

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

const longestKey = 128

func checkKey(what, key string) error {
	if key == "" || utf8.RuneCountInString(key) > longestKey || strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return problem.Invalid("A %s is of 1 to %d printable characters.", what, longestKey)
	}
	return nil
}

// quota is how much of one kind a plugin may keep.
type quota struct {
	table, noun string
	// most is a count, and the others are bytes.
	most, largest, inAll int
}

// keep makes a write of so many bytes, and fails the transaction if that takes the plugin past the quota.
func (q quota) keep(tx *db.Tx, p *plugin.Plugin, size int, write func()) error {
	if size > q.largest {
		return sdk.Fail(sdk.LimitStorage, "It tried to keep a %s larger than %d KB.", q.noun, q.largest>>10)
	}
	if err := checkVault(tx, p); err != nil {
		return err
	}
	write()
	var count, total int
	switch err := tx.Query(`SELECT count(*), sum(size_bytes) FROM `+q.table+` WHERE plugin_id = ?`, p.ID).Scan(&count, &total); {
	case err != nil:
		return err
	case count > q.most:
		return sdk.Fail(sdk.LimitRecords, "It tried to keep more than %d %ss.", q.most, q.noun)
	case total > q.inAll:
		return sdk.Fail(sdk.LimitStorage, "It tried to keep more than %d MB of %ss.", q.inAll>>20, q.noun)
	}
	return nil
}
