package transport

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/pitboard/pitboard/domain"
)

// params are the parameters of one GraphQL request, in any protocol.
type params struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
	Extensions    struct {
		PersistedQuery *struct {
			Hash string `json:"sha256Hash"`
		} `json:"persistedQuery"`
	} `json:"extensions"`

	size int // as sent, in bytes
}

// Apollo's and urql's clients know this error by its exact message and code.
var errNotPersisted = &domain.Error{Code: "PERSISTED_QUERY_NOT_FOUND", Message: "PersistedQueryNotFound"}

// weigh charges c for a request that is about to be decoded, and refuses one
// whose JSON would fill too much memory. Bad JSON is left for the decoder to describe.
func (h *Handler) weigh(c caller, request []byte) error {
	h.addresses.charge(c, len(request)/bytesPerRequest)
	if c.service || len(request) <= maxJSONTokens {
		return nil
	}
	tokens := json.NewDecoder(bytes.NewReader(request))
	tokens.UseNumber()
	count := 0
	for _, err := tokens.Token(); err == nil; _, err = tokens.Token() {
		if count++; count > maxJSONTokens {
			return exceeded("the request is past the limit of %d JSON names, values and brackets", maxJSONTokens)
		}
	}
	return nil
}

func paramsFromJSON(body []byte) (*params, error) {
	p := &params{size: len(body)}
	if err := decodeJSON(body, "", p); err != nil {
		return nil, err
	}
	return p, p.requireQuery()
}

func paramsFromURL(rawQuery string) (*params, error) {
	values, err := url.ParseQuery(rawQuery)
	if err != nil {
		return nil, domain.Invalid("", "the URL's query cannot be read: %v", err)
	}
	p := &params{Query: values.Get("query"), OperationName: values.Get("operationName"), size: len(rawQuery)}
	if text := values.Get("variables"); text != "" {
		if err := decodeJSON([]byte(text), "variables", &p.Variables); err != nil {
			return nil, err
		}
	}
	if text := values.Get("extensions"); text != "" {
		if err := decodeJSON([]byte(text), "extensions", &p.Extensions); err != nil {
			return nil, err
		}
	}
	return p, p.requireQuery()
}

func (p *params) requireQuery() error {
	if p.Query == "" && p.Extensions.PersistedQuery == nil {
		return domain.Invalid("query", "is required")
	}
	return nil
}

// decodeJSON reads one JSON object, and leaves its numbers as they were written.
func decodeJSON(text []byte, field string, into any) error {
	// The decoder would replace each bad byte, and so make one id of two.
	if !utf8.Valid(text) {
		return domain.Invalid(field, "the JSON is not valid UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return domain.Invalid(field, "expected a JSON object, and found a JSON %s", wrong.Value)
		}
		return domain.Invalid(wrong.Field, "cannot be a JSON %s", wrong.Value)
	}
	if err != nil {
		return domain.Invalid(field, "expected a JSON object: %v", err)
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return domain.Invalid(field, "expected one JSON object, and found more text after it")
	}
	return nil
}

// queryText returns the request's document. Under the automatic persisted
// query protocol, a hash beside a document stores it, and a hash alone finds it.
func (h *Handler) queryText(p *params) (string, error) {
	if p.Extensions.PersistedQuery == nil {
		return p.Query, nil
	}
	hash := strings.ToLower(p.Extensions.PersistedQuery.Hash)
	if p.Query == "" {
		if text, ok := h.persisted.get(hash); ok {
			return text, nil
		}
		return "", errNotPersisted
	}
	if sum := sha256.Sum256([]byte(p.Query)); hex.EncodeToString(sum[:]) != hash {
		return "", domain.Invalid("extensions.persistedQuery.sha256Hash", "is not the SHA-256 of the query")
	}
	h.persisted.add(hash, p.Query, len(hash)+len(p.Query))
	return p.Query, nil
}
