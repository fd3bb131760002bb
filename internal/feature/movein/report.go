package movein

// Report says what an import did, or would do. It neither names nor counts anything of the Vault.
type Report struct {
	Server string       `json:"server"`
	DryRun bool         `json:"dry_run"`
	Users  []UserReport `json:"users"`
}

// UserReport is about one profile and the other server's users who map to it, or about one user who maps to none.
type UserReport struct {
	Names   []string `json:"names"`
	Profile *string  `json:"profile"`
	// Added is what is new in Alcove.
	Added Counts `json:"added"`
	// Kept counts the likes, ratings, places and playlists in which the person's own doings in Alcove won.
	Kept      int         `json:"kept"`
	Unmatched []Unmatched `json:"unmatched"`
}

// Counts has a number for each sort of thing that moves in.
type Counts struct {
	Plays     int `json:"plays"`
	Likes     int `json:"likes"`
	Ratings   int `json:"ratings"`
	Places    int `json:"places"`
	Playlists int `json:"playlists"`
}

// Unmatched is something of the other server's that did not arrive.
type Unmatched struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Path   string `json:"path,omitempty"`
	Reason Reason `json:"reason"`
}

// Reason says why something did not arrive.
type Reason string

// The reasons.
const (
	NotFound      Reason = "not_found"
	Ambiguous     Reason = "ambiguous"
	NotAllowed    Reason = "not_allowed"
	NotASong      Reason = "not_a_song"
	SmartPlaylist Reason = "smart_playlist"
	PlaylistFile  Reason = "playlist_file"
	TooLong       Reason = "too_long"

	// withheld is for what is in the Vault, and never reaches a report.
	withheld Reason = "withheld"
)

// Sentence returns the reason in words.
func (r Reason) Sentence() string {
	return map[Reason]string{
		NotFound:      "Not in the library",
		Ambiguous:     "More than one title fits",
		NotAllowed:    "The profile may not see these",
		NotASong:      "In a playlist, but not songs here",
		SmartPlaylist: "Smart playlists, whose rules do not carry over",
		PlaylistFile:  "Playlist files, which Alcove reads from its own folders",
		TooLong:       "Too many songs for a playlist",
	}[r]
}
