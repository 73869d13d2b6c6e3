package execution

import (
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
)

// codeIncomplete replaces the code of a refusal that came too late to be one,
// because the mutation that it concerns is already stored.
const codeIncomplete domain.Code = "INCOMPLETE_RESPONSE"

// reportStored makes the errors of a result tell which mutations were stored,
// given their names in the response. The data cannot tell: one error anywhere
// usually makes all of it null.
func reportStored(r Result, stored []string) Result {
	if len(stored) == 0 {
		return r
	}
	for _, e := range r.Errors[:min(len(r.Errors), document.MaxErrors)] {
		e.Extensions["stored"] = stored
		// These two codes already mean that the mutation may have been stored.
		if code := codeOf(e); code == domain.CodeUnavailable || code == domain.CodeInternal {
			continue
		}
		if len(e.Path) == 0 || slices.Contains(stored, e.Path[:1].String()) {
			e.Extensions["code"] = string(codeIncomplete)
			e.Message = "the mutations in extensions.stored were stored, but their results cannot be given: " + e.Message
		}
	}
	if r.Failed() {
		r.Data = []byte("null") // a response without data would say that nothing ran
	}
	return r
}
