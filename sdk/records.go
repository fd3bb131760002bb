package sdk

import (
	"encoding/json"
	"time"
)

// The limits on a plugin's records. A write that would pass one is refused, and stops the plugin.
const (
	MaxRecordBytes      = 64 << 10
	MaxRecords          = 10_000
	MaxRecordBytesInAll = 16 << 20
)

// MaxRecordsInPage is the longest page of records.
const MaxRecordsInPage = 100

// Record is a JSON document that a plugin keeps, and that backups hold. Collection and Key are of 1 to 128 printable characters.
type Record struct {
	Collection string `json:"collection"`
	Key        string `json:"key"`
	// Value is absent if there is no such record.
	Value     json.RawMessage `json:"value,omitempty"`
	UpdatedAt time.Time       `json:"updated_at,omitzero"`
}

// RecordQuery asks for a page of one collection, in the order of its keys.
type RecordQuery struct {
	Collection string `json:"collection"`
	// Limit is MaxRecordsInPage, when zero. A page of large records may be shorter.
	Limit int `json:"limit,omitempty"`
	// Cursor is the NextCursor of the page before.
	Cursor string `json:"cursor,omitempty"`
}

// RecordPage is one page of a collection.
type RecordPage struct {
	Items []Record `json:"items"`
	// NextCursor is empty on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
}

// PutRecord keeps value as JSON, in place of what the key held. Like the other calls about records, it needs PluginRecords.
func (h *Host) PutRecord(collection, key string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return h.Call("records.put", Record{Collection: collection, Key: key, Value: encoded}, nil)
}

// GetRecord decodes a record into a pointer, and reports whether there was one.
func (h *Host) GetRecord(collection, key string, into any) (found bool, err error) {
	record, err := ask[Record](h, "records.get", Record{Collection: collection, Key: key})
	if err != nil || record.Value == nil {
		return false, err
	}
	return true, json.Unmarshal(record.Value, into)
}

// DeleteRecord deletes a record, if there is one.
func (h *Host) DeleteRecord(collection, key string) error {
	return h.Call("records.delete", Record{Collection: collection, Key: key}, nil)
}

// ListRecords returns a page of a collection.
func (h *Host) ListRecords(query RecordQuery) (RecordPage, error) {
	return ask[RecordPage](h, "records.list", query)
}
