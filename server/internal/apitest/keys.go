package apitest

// The mutations on service keys.
const (
	CreateKey = `mutation($name: String!, $scopes: [Scope!]!, $expiresAt: Time) {
		createKey(name: $name, scopes: $scopes, expiresAt: $expiresAt) { key { id name scopes expiresAt } secret } }`
	RevokeKey = `mutation($key: ID!) { revokeKey(key: $key) { key { revokedAt } } }`
)

// WithKey returns a client that holds a new service key, and that key's id.
func (c *Client) WithKey(name string, scopes ...string) (_ *Client, id string) {
	c.tb.Helper()
	created := c.Must(CreateKey, Vars{"name": name, "scopes": scopes}).Get("createKey")
	return c.As(created.Get("secret").String()), created.Get("key.id").String()
}
