package server

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
)

func TestARulesFileChangesOnlyWhatItNames(t *testing.T) {
	const file = `
[season]
first_starts_at = 1950-01-01T00:00:00Z
length = "8766h"
[license]
idle_variance_per_day = 5
[grades.c4]
min_races = 100
[divisions]
beginners_max_grade = "C1"
[quiz]
marque_questions = 20
[names]
blocked = ["fixer", " race  thrower "]
`
	want := domain.DefaultRules()
	want.Racing.Season.FirstStartsAt = time.Date(1950, time.January, 1, 0, 0, 0, 0, time.UTC)
	want.Racing.Season.Length = 8766 * time.Hour
	want.Racing.License.IdleVariancePerDay = 5
	want.Racing.Grades.C4.MinRaces = 100
	want.Racing.Divisions.BeginnersMaxGrade = racing.C1
	want.Quiz.MarqueQuestions = 20
	want.Names.Blocked = "fixer\nrace thrower"

	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	if err != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]string{
		"plain":     file,
		"Windows":   "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"),
		"UTF-16":    utf16,
		"bare date": strings.Replace(file, "T00:00:00Z", "", 1),
	} {
		if got, _, err := parseRules([]byte(saved)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAFaultyRulesFileIsRefusedByKey(t *testing.T) {
	for file, want := range map[string]string{
		"[license]\nplacment_races = 3":             "license.placment_races",
		"[racing]\ntau = 1":                         "racing",
		"[license]\ntau = nan":                      "license.tau",
		"[license]\ntau = \"high\"":                 "license.tau",
		"[season]\nlength = 56":                     "season.length",
		"[season]\nlength = \"8 weeks\"":            "season.length",
		"[divisions]\nbeginners_max_grade = \"C7\"": "C1 to C6",
		"[quiz]\nscale = 0":                         "quiz.scale",
		"[names]\nblocked = \"fixer\"":              "names.blocked",
		"[names]\nblocked = [\"fixer\", 7]":         "item 2",
		"[names]\nreserved = [\"--\"]":              "names.reserved",
		"[season\n":                                 "line",
	} {
		if _, _, err := parseRules([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want an error that names %s", file, err, want)
		}
	}
}
