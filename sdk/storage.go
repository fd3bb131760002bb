package sdk

// The limits on a plugin's blobs. A write that would pass one is refused, and stops the plugin.
const (
	MaxBlobBytes      = 1 << 20
	MaxBlobs          = 10_000
	MaxBlobBytesInAll = 64 << 20
)

// Blob is bytes that a plugin could make again, such as a download. Backups leave it out. Key is of 1 to 128 printable characters.
type Blob struct {
	Key string `json:"key"`
	// Contents is absent if there is no such blob.
	Contents []byte `json:"contents,omitempty"`
}

// StoredBlob describes a Blob without its contents.
type StoredBlob struct {
	Key       string `json:"key"`
	SizeBytes int    `json:"size_bytes"`
}

// PutBlob keeps contents, which must not be empty, in place of what the key held. Like the other calls about blobs, it needs PluginStorage.
func (h *Host) PutBlob(key string, contents []byte) error {
	return h.Call("storage.put", Blob{key, contents}, nil)
}

// GetBlob returns a blob's contents, or nil if there is none.
func (h *Host) GetBlob(key string) ([]byte, error) {
	blob, err := ask[Blob](h, "storage.get", Blob{Key: key})
	return blob.Contents, err
}

// DeleteBlob deletes a blob, if there is one.
func (h *Host) DeleteBlob(key string) error { return h.Call("storage.delete", Blob{Key: key}, nil) }

// ListBlobs lists every blob, from the one written longest ago, so that a plugin can make room.
func (h *Host) ListBlobs() ([]StoredBlob, error) { return ask[[]StoredBlob](h, "storage.list", nil) }
