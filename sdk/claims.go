package sdk

// AppliedFrom is the confidence from which a Claim is applied. One below it waits for a curator,
// as does an age rating, and any from a plugin that has AIInfer.
const AppliedFrom = 0.90

// Claim is a plugin's word on one field of a Work.
type Claim struct {
	// Field is one that the title's editor has, such as description, genre or year.
	Field string `json:"field"`
	// Values has one item, unless the field is a list.
	Values []string `json:"values"`
	// Confidence is above 0, and at most 1.
	Confidence float64 `json:"confidence"`
	// Source and URL say where the plugin found it.
	Source      string `json:"source,omitempty"`
	URL         string `json:"url,omitempty"`
	FromLocalAI bool   `json:"from_local_ai,omitempty"`
}

// ClaimRequest is what Claim sends.
type ClaimRequest struct {
	WorkID string  `json:"work_id"`
	Claims []Claim `json:"claims"`
}

// ClaimOutcome is what became of a Claim.
type ClaimOutcome string

// The outcomes.
const (
	// ClaimApplied means that it now counts among the field's sources. A stronger one may still win.
	ClaimApplied ClaimOutcome = "applied"
	// ClaimInReview means that a curator has been asked.
	ClaimInReview ClaimOutcome = "in_review"
	// ClaimKnown means that the field says so already, so nobody is asked.
	ClaimKnown ClaimOutcome = "known"
	// ClaimLocked means that a person has settled the field.
	ClaimLocked ClaimOutcome = "locked"
	// ClaimDeclined means that a curator has turned these values down.
	ClaimDeclined ClaimOutcome = "declined"
)

// ClaimReply has each Claim's outcome, by its field.
type ClaimReply struct {
	Outcomes map[string]ClaimOutcome `json:"outcomes"`
}

// Claim states all that the plugin has to say of a Work, in place of what it said before. With no claims, it takes that back.
// It needs MetadataClaims.
func (h *Host) Claim(workID string, claims ...Claim) (ClaimReply, error) {
	return ask[ClaimReply](h, "metadata.claim", ClaimRequest{workID, claims})
}
