// Package browser tests the embedded pages in headless Chromium.
//
// The tests themselves are the *.test.js files, which drive Playwright. Go
// gives each file a real server and a way to disturb it.
package browser
