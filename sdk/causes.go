package sdk

import (
	"errors"
	"fmt"
)

// Cause is why something failed or was skipped. Alcove words each for the administrator, with what to do about it.
type Cause string

// The causes.
const (
	PluginCrashed        Cause = "plugin_crashed"
	ServiceUnreachable   Cause = "service_unreachable"
	ServiceRefused       Cause = "service_refused"
	ServiceRateLimited   Cause = "service_rate_limited"
	KeyRejected          Cause = "key_rejected"
	KeyExpired           Cause = "key_expired"
	ToolMissing          Cause = "tool_missing"
	LocalAIOff           Cause = "local_ai_off"
	LocalAIBusy          Cause = "local_ai_busy"
	LocalAIOverAllowance Cause = "local_ai_over_allowance"
	ItemUnreadable       Cause = "item_unreadable"
	ItemUnsupported      Cause = "item_unsupported"
	LimitStorage         Cause = "limit_storage"
	LimitRecords         Cause = "limit_records"
	LimitRequests        Cause = "limit_requests"
	NotAllowedAudience   Cause = "not_allowed_audience"
	NotAllowedVault      Cause = "not_allowed_vault"
	NotAllowedPermission Cause = "not_allowed_permission"
	DependencyOff        Cause = "dependency_off"
	LibraryDataStore     Cause = "library_data_store"
	LibraryDisk          Cause = "library_disk"
)

// Error is a failure with its Cause. One that has none is the plugin's own fault, as a request that makes no sense is.
type Error struct {
	Cause   Cause  `json:"cause,omitempty"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Fail returns an *Error, whose message is formatted as by fmt.Sprintf.
func Fail(cause Cause, format string, args ...any) error {
	return &Error{cause, fmt.Sprintf(format, args...)}
}

// CauseOf returns the Cause of the *Error that err is or wraps. It is empty for any other.
func CauseOf(err error) Cause {
	if failure, has := errors.AsType[*Error](err); has {
		return failure.Cause
	}
	return ""
}
