package db

// Remember keeps a server-wide value under key, unless one is kept there already.
func Remember(tx *Tx, key, value string) {
	tx.Exec(`INSERT OR IGNORE INTO storage_metadata (key, value) VALUES (?, ?)`, key, value)
}

// Revise is Remember for a value that changes.
func Revise(tx *Tx, key, value string) {
	tx.Exec(`INSERT OR REPLACE INTO storage_metadata (key, value) VALUES (?, ?)`, key, value)
}

// Recall returns the server-wide value kept under key, or "" if there is none.
func Recall(read Reader, key string) (value string, err error) {
	_, err = read.Query(`SELECT value FROM storage_metadata WHERE key = ?`, key).Find(&value)
	return value, err
}
