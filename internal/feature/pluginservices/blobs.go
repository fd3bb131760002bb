package pluginservices

import (
	"context"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

var blobQuota = quota{"plugin_blobs", "blob", sdk.MaxBlobs, sdk.MaxBlobBytes, sdk.MaxBlobBytesInAll}

func (s *Services) handleBlobs() {
	plugin.Handle(s.host, "storage.put", sdk.PluginStorage, s.putBlob)
	plugin.Handle(s.host, "storage.get", sdk.PluginStorage, s.getBlob)
	plugin.Handle(s.host, "storage.delete", sdk.PluginStorage, s.deleteBlob)
	plugin.Handle(s.host, "storage.list", sdk.PluginStorage, s.listBlobs)
}

func (s *Services) putBlob(ctx context.Context, c *plugin.Call, b sdk.Blob) (none plugin.None, err error) {
	if err := checkKey("key", b.Key); err != nil {
		return none, err
	}
	if len(b.Contents) == 0 {
		return none, problem.Invalid("A blob cannot be empty.")
	}
	return none, s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		return blobQuota.keep(tx, c.Plugin, len(b.Contents), func() {
			tx.Exec(`INSERT OR REPLACE INTO plugin_blobs VALUES (?, ?, ?, ?, ?)`, c.Plugin.ID, b.Key, len(b.Contents), c.Plugin.UsesVault, b.Contents)
		})
	})
}

func (s *Services) getBlob(ctx context.Context, c *plugin.Call, asked sdk.Blob) (sdk.Blob, error) {
	b := sdk.Blob{Key: asked.Key}
	_, err := s.store.Read(ctx).Query(`SELECT contents FROM plugin_blobs WHERE plugin_id = ? AND blob_key = ?`, c.Plugin.ID, b.Key).Find(&b.Contents)
	return b, err
}

func (s *Services) deleteBlob(ctx context.Context, c *plugin.Call, b sdk.Blob) (plugin.None, error) {
	return plugin.None{}, s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM plugin_blobs WHERE plugin_id = ? AND blob_key = ?`, c.Plugin.ID, b.Key)
		return nil
	})
}

// listBlobs relies on a row that is replaced getting a later rowid than the rest.
func (s *Services) listBlobs(ctx context.Context, c *plugin.Call, _ plugin.None) ([]sdk.StoredBlob, error) {
	return db.Collect(s.store.Read(ctx).Query(`SELECT blob_key, size_bytes FROM plugin_blobs WHERE plugin_id = ? ORDER BY rowid`, c.Plugin.ID),
		func(b *sdk.StoredBlob) []any { return []any{&b.Key, &b.SizeBytes} })
}
