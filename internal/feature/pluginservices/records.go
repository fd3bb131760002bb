package pluginservices

import (
	"cmp"
	"context"

	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/sdk"
)

// fullPageBytes ends a page of records early, so that it fits in a plugin's memory.
const fullPageBytes = 1 << 20

var recordQuota = quota{"plugin_records", "record", sdk.MaxRecords, sdk.MaxRecordBytes, sdk.MaxRecordBytesInAll}

func (s *Services) handleRecords() {
	plugin.Handle(s.host, "records.put", sdk.PluginRecords, s.putRecord)
	plugin.Handle(s.host, "records.get", sdk.PluginRecords, s.getRecord)
	plugin.Handle(s.host, "records.delete", sdk.PluginRecords, s.deleteRecord)
	plugin.Handle(s.host, "records.list", sdk.PluginRecords, s.listRecords)
}

func (s *Services) putRecord(ctx context.Context, c *plugin.Call, r sdk.Record) (none plugin.None, err error) {
	if err := cmp.Or(checkKey("collection's name", r.Collection), checkKey("key", r.Key)); err != nil {
		return none, err
	}
	if r.Value == nil {
		return none, problem.Invalid("A record needs a value.")
	}
	return none, s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		return recordQuota.keep(tx, c.Plugin, len(r.Value), func() {
			tx.Exec(`INSERT OR REPLACE INTO plugin_records VALUES (?, ?, ?, ?, ?, ?, ?)`,
				c.Plugin.ID, r.Collection, r.Key, len(r.Value), c.Plugin.UsesVault, tx.Now, string(r.Value))
		})
	})
}

func (s *Services) getRecord(ctx context.Context, c *plugin.Call, asked sdk.Record) (sdk.Record, error) {
	r := sdk.Record{Collection: asked.Collection, Key: asked.Key}
	_, err := s.store.Read(ctx).Query(`SELECT value_json, updated_at FROM plugin_records WHERE plugin_id = ? AND collection = ? AND record_key = ?`,
		c.Plugin.ID, r.Collection, r.Key).Find(db.JSON(&r.Value), &r.UpdatedAt)
	return r, err
}

func (s *Services) deleteRecord(ctx context.Context, c *plugin.Call, r sdk.Record) (plugin.None, error) {
	return plugin.None{}, s.store.WriteBehind(ctx, func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM plugin_records WHERE plugin_id = ? AND collection = ? AND record_key = ?`, c.Plugin.ID, r.Collection, r.Key)
		return nil
	})
}

func (s *Services) listRecords(ctx context.Context, c *plugin.Call, query sdk.RecordQuery) (sdk.RecordPage, error) {
	page, limit, size := sdk.RecordPage{Items: []sdk.Record{}}, cmp.Or(query.Limit, sdk.MaxRecordsInPage), 0
	if limit < 0 || limit > sdk.MaxRecordsInPage {
		return page, problem.Invalid("A page holds from 1 to %d records.", sdk.MaxRecordsInPage)
	}
	err := s.store.Read(ctx).Query(`
		SELECT record_key, value_json, updated_at FROM plugin_records WHERE plugin_id = ? AND collection = ? AND record_key > ?
		ORDER BY record_key LIMIT ?`, c.Plugin.ID, query.Collection, query.Cursor, limit+1).Each(func(row db.Row) error {
		if len(page.Items) == limit || size >= fullPageBytes {
			page.NextCursor = page.Items[len(page.Items)-1].Key
			return nil
		}
		r := sdk.Record{Collection: query.Collection}
		err := row.Scan(&r.Key, db.JSON(&r.Value), &r.UpdatedAt)
		page.Items, size = append(page.Items, r), size+len(r.Value)
		return err
	})
	return page, err
}
