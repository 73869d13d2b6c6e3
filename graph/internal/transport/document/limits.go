package document

import "github.com/pitboard/pitboard/domain"

// What one request may hold. docs/api.md lists these for clients.
const (
	// A subscription's text and variables stay in memory for as long as it lasts.
	maxSubscriptionBytes = 64 << 10

	maxTokens = 5000
	maxDepth  = 12
	// An alias is repeated in every row of the answer.
	maxNameLength = 128
	// Validation compares every two fields of one name, and every two fragments.
	maxRepeats = 200
	// An error about a value copies its text once for each bracket around it.
	maxNesting = 32
	// Validation goes over a fragment again for each use of it.
	maxValidationSteps = 3 * maxTokens

	// Decoded, a token of JSON can take a hundred times the room of its text.
	maxJSONTokens = 20_000
)

// What an answer says about errors. Validation stops when it has found that much.
const (
	MaxErrors = 20
	// MaxMessageLength, in bytes, keeps an error from sending a huge input back.
	MaxMessageLength = 2000
)

func exceeded(format string, args ...any) error {
	return domain.Errorf(domain.CodeLimitExceeded, "", format, args...)
}
