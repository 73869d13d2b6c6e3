package graph

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzCursor(f *testing.F) {
	mine := list[string, string, struct{}, struct{}]{name: "times", of: "a creature"}
	other := mine
	other.of = "another"
	for _, seed := range []string{"", "Dunes", "峠 <\"\u2028", mine.formatCursor("Dunes"), mine.formatCursor("\x00"), "e30"} {
		f.Add(seed)
	}
	storable := func(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

	f.Fuzz(func(t *testing.T, text string) {
		if position, ok := mine.parseCursor(text); ok && !storable(position) {
			t.Fatalf("%q gave the position %q, which the database would refuse", text, position)
		}
		if !storable(text) {
			return
		}
		cursor := mine.formatCursor(text)
		if position, ok := mine.parseCursor(cursor); !ok || position != text {
			t.Fatalf("%q read back as %q, %v", text, position, ok)
		}
		if _, ok := other.parseCursor(cursor); ok {
			t.Fatalf("another list took the cursor of %q", text)
		}
	})
}
