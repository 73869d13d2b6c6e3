package domain

import (
	"slices"
	"time"
)

// Scope is a part of the studio's work. The values are those of the API's Scope.
type Scope string

// The scopes. None implies another.
const (
	ScopeResults    Scope = "RESULTS"
	ScopeAccounts   Scope = "ACCOUNTS"
	ScopeModeration Scope = "MODERATION"
	ScopeQuestions  Scope = "QUESTIONS"
	ScopeRead       Scope = "READ"
	ScopeAdmin      Scope = "ADMIN"
)

// Scopes returns every scope.
func Scopes() []Scope {
	return []Scope{ScopeResults, ScopeAccounts, ScopeModeration, ScopeQuestions, ScopeRead, ScopeAdmin}
}

// Key is what is known of one of the studio's keys. It does not hold the secret.
type Key struct {
	ID, Name string
	Scopes   []Scope
	// ExpiresAt is nil for a key that lasts until it is revoked.
	ExpiresAt *time.Time
}

// settingsKey is the id and the name of every key from the settings.
const settingsKey = "settings"

// SettingsKey stands for any of the keys from the settings.
func SettingsKey() Key { return Key{ID: settingsKey, Name: settingsKey, Scopes: Scopes()} }

// Has reports whether the key has a scope.
func (k Key) Has(scope Scope) bool { return slices.Contains(k.Scopes, scope) }
