package notify

import "slices"

// Event is a kind of thing that administrators can be told of. It is also the type of the event that webhooks hear.
type Event string

// The events.
const (
	BackupFailed       Event = "backup.failed"
	BackupCompleted    Event = "backup.completed"
	DiskLow            Event = "disk.low"
	ToolMissing        Event = "tool.missing"
	PluginBroken       Event = "plugin.broken"
	ReviewWaiting      Event = "review.waiting"
	NamesClashed       Event = "organise.clashed"
	IngestionCompleted Event = "ingestion.completed"
	IngestionFailed    Event = "ingestion.failed"
	AccountInvited     Event = "account.invited"
	ChannelFailed      Event = "channel.failed"
	TaskFailing        Event = "task.failing"
)

// The channels that every server has.
const (
	Inbox = "inbox"
	Email = "email"
)

// Entry describes an Event.
type Entry struct {
	Event Event
	// Title names nothing in the household, since it leaves the machine even when details do not.
	Title string
	// Route is where it goes until an administrator says otherwise.
	Route []string
}

// Urgent is true of what goes outside by default.
func (e Entry) Urgent() bool { return slices.Contains(e.Route, Email) }

// Catalogue lists every Event, the most pressing first.
func Catalogue() []Entry {
	return []Entry{
		{BackupFailed, "A backup failed", []string{Inbox, Email}},
		{DiskLow, "A disk is nearly full", []string{Inbox, Email}},
		{ToolMissing, "A program that Alcove needs is missing", []string{Inbox, Email}},
		{PluginBroken, "A plugin was stopped", []string{Inbox, Email}},
		{ChannelFailed, "A notification channel switched itself off", []string{Inbox}},
		{TaskFailing, "A scheduled task is failing", []string{Inbox}},
		{IngestionFailed, "A scan or an import failed", []string{Inbox}},
		{ReviewWaiting, "Titles need review", []string{Inbox}},
		{NamesClashed, "A new file got a numbered name", []string{Inbox}},
		{BackupCompleted, "A backup was made", []string{}},
		{IngestionCompleted, "A scan or an import finished", []string{}},
		{AccountInvited, "Someone was invited", []string{}},
	}
}

// Entry describes the event. Its Title is empty if the Catalogue does not have it.
func (e Event) Entry() Entry {
	for _, entry := range Catalogue() {
		if entry.Event == e {
			return entry
		}
	}
	return Entry{Event: e}
}
