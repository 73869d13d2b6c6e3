package importer

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/client"
)

// The parsers here apply the server's own rules, so that a file which passes
// the check is not refused halfway.

// parseID also refuses what the server would take and nobody means: an id that
// differs from its neighbors by a character that cannot be seen.
func parseID(cell string) (string, error) {
	if strings.ContainsFunc(cell, unicode.IsControl) {
		return "", errors.New("holds a line break or another control character; remove it")
	}
	if err := domain.CheckID("", cell); err != nil {
		return "", fmt.Errorf("is too long: %w", err)
	}
	return cell, nil
}

func parsePseudonym(cell string) (string, error) {
	name, err := domain.CleanPseudonym(cell)
	if e, ok := errors.AsType[*domain.Error](err); ok {
		return "", fmt.Errorf("cannot be shown as a name: %s", e.Message)
	}
	return name, err
}

// timeParser returns the parser for a column of results' dates.
func (j *job) timeParser(t *table, c column) (func(string) (time.Time, error), error) {
	order, err := t.dateOrder(c, j.DateOrder)
	now := j.Now()
	return func(cell string) (time.Time, error) {
		at, err := parseTime(cell, order)
		if err != nil {
			return at, err
		}
		switch _, err := domain.ResultTime("", &at, now); {
		case err == nil:
			return at, nil
		case at.After(now):
			return at, fmt.Errorf("is in the future: it is now %s, and a time without an offset is read as UTC", now.UTC().Format(time.RFC3339))
		}
		return at, errors.New("is too long ago to be a result")
	}, err
}

// checkQuestion's error names the column at fault.
func checkQuestion(q client.Question) error {
	err := domain.QuestionEdit{
		ID: q.ID, Prompt: q.Prompt, Options: q.Options, Fact: q.Fact, MarqueName: q.Marque, Chapter: q.Chapter,
	}.Check()
	if e, ok := errors.AsType[*domain.Error](err); ok && strings.HasPrefix(e.Field, "options") {
		return fmt.Errorf("correct and wrong answers: %s", e.Message)
	}
	return err
}
