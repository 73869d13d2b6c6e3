package web

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualsExamplesFitTheSchema(t *testing.T) {
	names, err := fs.Glob(repository, "*.md")
	if err != nil {
		t.Fatal(err)
	}
	err = fs.WalkDir(repository, "docs", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".md") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	block := regexp.MustCompile("(?s)```graphql\r?\n(.*?)```")
	documents := map[string]string{}
	for _, name := range names {
		text := read(t, name)
		for _, at := range block.FindAllStringSubmatchIndex(text, -1) {
			line := 1 + strings.Count(text[:at[0]], "\n")
			documents[fmt.Sprintf("%s:%d", name, line)] = text[at[2]:at[3]]
		}
	}
	validate(t, documents)
}
