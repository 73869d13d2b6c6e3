package server

import (
	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decodeTOML reads a file as any editor may have saved it.
func decodeTOML(saved []byte, into any) (toml.MetaData, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(saved))
	if err != nil {
		return toml.MetaData{}, err
	}
	return toml.Decode(text, into)
}
