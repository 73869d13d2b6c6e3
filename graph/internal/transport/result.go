package transport

import (
	"encoding/json"
	"slices"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/pitboard/pitboard/domain"
)

// result is one GraphQL response. Without data, the operation did not run.
type result struct {
	// data is JSON. gqlgen reuses its memory for a subscription's next event.
	data   []byte
	errors gqlerror.List
	// work is what it took, in the units of a cost.
	work int
}

func (r result) failed() bool { return r.data == nil }

func (r result) has(code domain.Code) bool {
	return slices.ContainsFunc(r.errors, func(e *gqlerror.Error) bool { return codeOf(e) == string(code) })
}

// encode returns the response's JSON in memory of its own. The data is copied
// as it stands: encoding/json would parse all of it again.
func (r result) encode() []byte {
	switch {
	case len(r.errors) == 0:
		return slices.Concat([]byte(`{"data":`), r.data, []byte(`}`))
	case r.failed():
		return slices.Concat([]byte(`{"errors":`), r.encodeErrors(), []byte(`}`))
	}
	return slices.Concat([]byte(`{"errors":`), r.encodeErrors(), []byte(`,"data":`), r.data, []byte(`}`))
}

func (r result) encodeErrors() []byte {
	return mustMarshal(r.errors[:min(len(r.errors), maxErrors)])
}

// mustMarshal encodes a value that holds only strings, finite numbers, maps and slices.
func mustMarshal(v any) []byte {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return encoded
}
