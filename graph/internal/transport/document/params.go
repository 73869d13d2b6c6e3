package document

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
	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

// Params are the parameters of one GraphQL request, in any protocol.
type Params struct {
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

// CodeNotPersisted answers a hash whose document this node does not have.
const CodeNotPersisted domain.Code = "PERSISTED_QUERY_NOT_FOUND"

// Apollo's and urql's clients know this error by its exact message and code.
var errNotPersisted = &domain.Error{Code: CodeNotPersisted, Message: "PersistedQueryNotFound"}

// Weigh charges c for a request that is about to be decoded, and refuses one
// whose JSON would fill too much memory. Bad JSON is left for the decoder to describe.
func Weigh(c admission.Caller, request []byte) error {
	c.ChargeBytes(len(request))
	if c.Kind == admission.Studio || len(request) <= maxJSONTokens {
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

// ParamsFromJSON reads the body of a POST, or the payload of a websocket message.
func ParamsFromJSON(body []byte) (*Params, error) {
	p := &Params{size: len(body)}
	if err := decodeJSON(body, "", p); err != nil {
		return nil, err
	}
	return p, p.requireQuery()
}

// ParamsFromURL reads the query string of a GET.
func ParamsFromURL(rawQuery string) (*Params, error) {
	values, err := url.ParseQuery(rawQuery)
	if err != nil {
		return nil, domain.Invalid("", "the URL's query cannot be read: %v", err)
	}
	p := &Params{Query: values.Get("query"), OperationName: values.Get("operationName"), size: len(rawQuery)}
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

func (p *Params) requireQuery() error {
	if p.Query == "" && p.Extensions.PersistedQuery == nil {
		return domain.Invalid("query", "is required")
	}
	return nil
}

// decodeJSON reads one JSON object, and leaves its numbers as they were written.
func decodeJSON(text []byte, field string, into any) error {
	// The decoder would replace each bad byte, so two different ids could become the same.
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
func (c *Checker) queryText(p *Params) (string, error) {
	if p.Extensions.PersistedQuery == nil {
		return p.Query, nil
	}
	hash := strings.ToLower(p.Extensions.PersistedQuery.Hash)
	if p.Query == "" {
		if text, ok := c.persisted.get(hash); ok {
			return text, nil
		}
		return "", errNotPersisted
	}
	if sum := sha256.Sum256([]byte(p.Query)); hex.EncodeToString(sum[:]) != hash {
		return "", domain.Invalid("extensions.persistedQuery.sha256Hash", "is not the SHA-256 of the query")
	}
	c.persisted.add(hash, p.Query, len(hash)+len(p.Query))
	return p.Query, nil
}
