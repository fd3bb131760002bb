package plugin

import "github.com/alcove-library/alcove/sdk"

// Explanation words a cause for an administrator.
type Explanation struct {
	Sentence string
	// Advice is what to do about it, where there is something.
	Advice string
}

// Explain words a cause. Its Sentence is empty for one that is not in the contract.
func Explain(cause sdk.Cause) Explanation {
	const tellAuthor = "If it happens again, look for a newer version or tell its author."
	return map[sdk.Cause]Explanation{
		sdk.PluginCrashed:        {"It failed.", tellAuthor},
		sdk.ServiceUnreachable:   {"Its service could not be reached.", "Check its address, and this server's connection."},
		sdk.ServiceRefused:       {"Its service refused the request.", ""},
		sdk.ServiceRateLimited:   {"Its service asked it to slow down.", ""},
		sdk.KeyRejected:          {"Its service did not accept the key.", "Enter the key again."},
		sdk.KeyExpired:           {"Its key has expired.", "Get a new key from the service."},
		sdk.ToolMissing:          {"A program that it needs is missing.", "Install ffmpeg on this server."},
		sdk.LocalAIOff:           {"Local AI is off.", "Switch Local AI on in Settings."},
		sdk.LocalAIBusy:          {"Local AI was busy.", ""},
		sdk.LocalAIOverAllowance: {"It has used its allowance of Local AI for this hour.", ""},
		sdk.ItemUnreadable:       {"A title could not be read.", ""},
		sdk.ItemUnsupported:      {"It does not work on this kind of title.", ""},
		sdk.LimitStorage:         {"It tried to keep more than a plugin may.", tellAuthor},
		sdk.LimitRecords:         {"It tried to keep more records than a plugin may.", tellAuthor},
		sdk.LimitRequests:        {"It made more requests than a plugin may.", tellAuthor},
		sdk.NotAllowedAudience:   {"It is not for this person or this library.", ""},
		sdk.NotAllowedVault:      {"It may not work on the Vault.", ""},
		sdk.NotAllowedPermission: {"It tried something that was not approved.", "Alcove refused. Keep it only if you trust its author."},
		sdk.DependencyOff:        {"Something that it needs is switched off or not set up.", ""},
		sdk.LibraryDataStore:     {"Alcove's data store failed.", "The server's log says why."},
		sdk.LibraryDisk:          {"Alcove could not use its disk.", ""},
	}[cause]
}
