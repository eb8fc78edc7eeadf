package httpapi

import (
	"encoding/json"
	"net/http"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
)

// retryAfter is in seconds: about the time of a short answer, which makes room for one more.
const retryAfter = "10"

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", retryAfter)
	}
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // The client has gone.
}

func fail(w http.ResponseWriter, err error) { reply(w, http.StatusOK, contract.Failure(err)) }

// reply sends a result. A session that has failed is no failure of the request that read it.
func reply(w http.ResponseWriter, status int, result contract.Result) {
	if result.Error != nil && (result.SessionID == "" || result.Error.Code.IsStore()) {
		status = httpStatus(result.Error.Code)
	}
	writeJSON(w, status, result)
}

// replyToAct sends the result of a call that was to change a session, and may have been refused.
func replyToAct(w http.ResponseWriter, result contract.Result) {
	status := http.StatusOK
	if result.Error != nil {
		status = httpStatus(result.Error.Code)
	}
	writeJSON(w, status, result)
}

// httpStatus is the one place where a code becomes an HTTP status.
func httpStatus(code ledger.Code) int {
	status, ok := map[ledger.Code]int{
		ledger.Unauthorized:        http.StatusUnauthorized,
		ledger.SessionNotFound:     http.StatusNotFound,
		ledger.IdempotencyConflict: http.StatusConflict,
		ledger.ExtensionRefused:    http.StatusConflict,
		ledger.Ambiguous:           http.StatusConflict,
		ledger.TooLarge:            http.StatusRequestEntityTooLarge,
		ledger.QueueFull:           http.StatusTooManyRequests,
		ledger.Unreachable:         http.StatusServiceUnavailable,
		ledger.LivenessUnknown:     http.StatusServiceUnavailable,
		ledger.Interrupted:         http.StatusServiceUnavailable,
	}[code]
	switch {
	case ok:
		return status
	case code.IsInput():
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}
