package demo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/pitboard/pitboard/server/internal/client"
)

const (
	wrongOptions = 3
	// yearsApart and litresApart space the options widely, since sources differ a little on these facts.
	yearsApart  = 5
	litresApart = 0.7
	// newestYear is the latest that an option offers.
	newestYear = 2024
)

// newBank returns the sample questions. The first option of each is the right
// one; the server shuffles them.
func newBank() []client.QuestionInput {
	chance := newChance(2)
	var bank []client.QuestionInput
	for i, c := range cars {
		bank = append(bank, c.questions(chance, fmt.Sprintf("car-%d", i+1))...)
	}
	return bank
}

func (c car) name() string {
	if strings.Contains(c.model, c.marque) {
		return c.model
	}
	return c.marque + " " + c.model
}

func (c car) questions(chance *rand.Rand, id string) []client.QuestionInput {
	var questions []client.QuestionInput
	ask := func(fact, chapter string, estimate client.Difficulty, prompt, right string, others []string) {
		wrong := slices.DeleteFunc(others, func(option string) bool { return option == right })
		questions = append(questions, client.QuestionInput{
			Id:       fmt.Sprintf("%s-%d", id, len(questions)+1),
			Prompt:   prompt,
			Options:  append([]string{right}, sample(chance, wrong, wrongOptions)...),
			Estimate: estimate,
			Fact:     id + "-" + fact,
			Marque:   c.marque,
			Chapter:  chapter,
			Verified: true,
		})
	}
	name := c.name()
	ask("engine", "Layouts", client.DifficultyEasy, "Where is the engine of the "+name+"?",
		c.engine, []string{front, mid, rear})
	ask("induction", "Engines", client.DifficultyEasy, "What kind of engine did the "+name+" have at its launch?",
		c.induction, []string{natural, turbocharged, supercharged})
	ask("cylinders", "Engines", client.DifficultyMedium, "How many cylinders does the "+name+" have?",
		strconv.Itoa(c.cylinders), strings.Fields("4 6 8 10 12 16"))
	ask("size", "Engines", client.DifficultyHard, "About how large was the engine of the "+name+" at its launch?",
		inLitres(c.litres), c.otherSizes(chance))
	ask("year", "History", client.DifficultyHard, "Around which year was the "+name+" launched?",
		strconv.Itoa(c.year), c.otherYears(chance))
	if others := c.ofOtherYears(); len(others) >= wrongOptions {
		// The same fact as the last question, asked the other way round.
		ask("year", "History", client.DifficultyMedium, fmt.Sprintf("Which of these cars was launched around %d?", c.year), name, others)
	}
	return questions
}

// otherYears returns a run of evenly spaced years, in which the right one may stand anywhere.
func (c car) otherYears(chance *rand.Rand) []string {
	later := min(chance.IntN(wrongOptions+1), (newestYear-c.year)/yearsApart)
	var years []string
	for step := later - wrongOptions; step <= later; step++ {
		years = append(years, strconv.Itoa(c.year+step*yearsApart))
	}
	return years
}

func (c car) otherSizes(chance *rand.Rand) []string {
	smaller := min(chance.IntN(wrongOptions+1), int((c.litres-1)/litresApart))
	var sizes []string
	for step := -smaller; step <= wrongOptions-smaller; step++ {
		sizes = append(sizes, inLitres(c.litres+float64(step)*litresApart))
	}
	return sizes
}

// ofOtherYears returns the marque's cars from well before or after this one.
func (c car) ofOtherYears() []string {
	var names []string
	for _, other := range cars {
		if other.marque == c.marque && max(other.year-c.year, c.year-other.year) >= yearsApart {
			names = append(names, other.name())
		}
	}
	return names
}

func inLitres(size float64) string { return fmt.Sprintf("%.1f litres", size) }
