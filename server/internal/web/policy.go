package web

// The pages' content security policies.
const (
	basePolicy = "default-src 'none'; connect-src 'self'; base-uri 'none'; form-action 'none'; "

	// ownFiles requires trusted types, which makes the browser refuse innerHTML
	// and its kin, so users' text cannot become markup by a slip.
	ownFiles = basePolicy + "script-src 'self'; img-src 'self'; require-trusted-types-for 'script'; "

	appPolicy = ownFiles + "style-src 'self'; trusted-types 'none'; frame-ancestors 'none'"

	// overlayPolicy lets any site frame the overlay, which has no controls and
	// holds no token, and lets OBS add a streamer's Custom CSS to it.
	overlayPolicy = ownFiles + "style-src 'self' 'unsafe-inline'; trusted-types default"

	// playgroundPolicy admits the pinned releases of GraphiQL and React, whose
	// digests the page checks. GraphiQL sets inline styles and inlines its fonts.
	playgroundPolicy = basePolicy +
		"script-src 'self' " + cdn + "graphiql@4.1.2/ " + cdn + "react@18.2.0/ " + cdn + "react-dom@18.2.0/; " +
		"style-src 'self' 'unsafe-inline' " + cdn + "graphiql@4.1.2/; " +
		"img-src 'self' data:; font-src data:; frame-ancestors 'none'"

	cdn = "https://cdn.jsdelivr.net/npm/"
)
