package sdk

// Permission is something that a plugin must declare, and an administrator approve. It is checked on every call.
type Permission string

// The permissions.
const (
	MediaRead      Permission = "media.read"
	MediaAnalyse   Permission = "media.analyse"
	MetadataClaims Permission = "metadata-claims"
	LoreClaims     Permission = "lore-claims"
	NetworkHTTP    Permission = "network.http"
	AIInfer        Permission = "ai.infer"
	PluginSecrets  Permission = "secrets.plugin"
	PluginStorage  Permission = "storage.plugin"
	PluginRecords  Permission = "plugin-records"
	ScheduledWork  Permission = "scheduled-work"
	BackgroundWork Permission = "background-work"
	LibraryEvents  Permission = "library-events"
	WatchActivity  Permission = "watch-activity"
	PlayDetails    Permission = "play-details"
	PluginOutbox   Permission = "plugin-outbox"
	DisplaySlots   Permission = "display-slots"
)

// Allows says what the permission lets a plugin do, as an administrator is told. It is empty for one that does not exist.
func (p Permission) Allows() string {
	return map[Permission]string{
		MediaRead:      "Read the names and details of titles",
		MediaAnalyse:   "Have Alcove analyse the sound and picture of files, and mark parts to skip",
		MetadataClaims: "Suggest details for titles, never over what you have locked",
		LoreClaims:     "Suggest characters, places and other lore for Universes",
		NetworkHTTP:    "Contact the hosts that it names, and no others",
		AIInfer:        "Ask Local AI, within an hourly allowance",
		PluginSecrets:  "Use the keys and accounts that are given to it",
		PluginStorage:  "Keep data of its own",
		PluginRecords:  "Keep records of its own",
		ScheduledWork:  "Run on a schedule",
		BackgroundWork: "Work in the background",
		LibraryEvents:  "Hear when titles are added, changed or removed",
		WatchActivity:  "Hear when people play, pause and finish titles",
		PlayDetails:    "Learn which title was played, and how much of it",
		PluginOutbox:   "Queue things to send for people who have linked an account",
		DisplaySlots:   "Show badges, lines and Home slides",
	}[p]
}
