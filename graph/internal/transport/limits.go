package transport

import (
	"time"

	"github.com/pitboard/pitboard/domain"
)

// What one request may hold. docs/api.md lists these for clients.
const (
	maxBody        = 1 << 20
	maxServiceBody = 16 << 20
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

	maxCost        = 20_000
	maxServiceCost = 1_000_000

	maxSocketOperations = 32
	maxErrors           = 20
)

// The root fields that the transport treats specially.
const (
	boardField  = "board"
	signUpField = "signUp"
	guestField  = "signInAsGuest"
)

// timing holds every interval, so that tests can shorten them.
type timing struct {
	readBody time.Duration // to send a request's body
	execute  time.Duration // to run an operation, unless the service key asks
	write    time.Duration // to take one message or answer

	init    time.Duration // from a socket's opening to its connection_init
	ping    time.Duration // between pings
	silence time.Duration // without a pong or message, before a socket is dropped
	linger  time.Duration // for a close frame to be answered

	answerLifetime time.Duration // of a cached answer
	refreshGap     time.Duration // the least between two runs of the live queries
	poll           time.Duration // the most
	retry          time.Duration // before a live query that found a store down runs again
}

var defaultTiming = timing{
	readBody: 30 * time.Second,
	execute:  15 * time.Second,
	write:    10 * time.Second,

	init:    10 * time.Second,
	ping:    15 * time.Second,
	silence: 40 * time.Second,
	linger:  time.Second,

	answerLifetime: 100 * time.Millisecond,
	refreshGap:     100 * time.Millisecond,
	poll:           5 * time.Second,
	retry:          500 * time.Millisecond,
}

func exceeded(format string, args ...any) error {
	return domain.Errorf(domain.CodeLimitExceeded, "", format, args...)
}
