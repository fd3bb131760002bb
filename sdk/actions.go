package sdk

// Action is an item in a title's menu, for everyone in the plugin's audience.
type Action struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	// Types lists the types of Work that have it. Without any, all do.
	Types []string `json:"types,omitempty"`
}

// ActionRequest says that someone has chosen an Action.
type ActionRequest struct {
	Key  string `json:"key"`
	Work Work   `json:"work"`
}

// MaxActionText is in characters. The rest is cut off.
const MaxActionText = 2000

// ActionResult is shown to whoever chose the Action.
type ActionResult struct {
	Text string `json:"text,omitempty"`
	// URL is offered as a link, if it is http or https.
	URL         string `json:"url,omitempty"`
	FromLocalAI bool   `json:"from_local_ai,omitempty"`
}
