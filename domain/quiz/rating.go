package quiz

import "math"

// Rating is a player's overall rating, or the one for a marque.
type Rating struct {
	Value float64 `json:"value"`
	// Answers is how many answers have counted.
	Answers int `json:"answers"`
	// Steps is the n in the formula for the size of a step: the higher it is, the less an answer
	// moves the rating. It equals Answers until an absence lowers it.
	Steps int `json:"steps"`
}

// Provisional reports whether a rating rests on too few answers to be shown in public.
func (r Rules) Provisional(rating Rating) bool { return rating.Answers < r.ProvisionalAnswers }

// Expected returns the chance that a player answers a question correctly,
// by knowing the answer or by guessing among the options.
func (r Rules) Expected(rating, difficulty float64, options int) float64 {
	guess := 1 / float64(options)
	return guess + (1-guess)/(1+math.Exp(difficulty-(rating-r.StartRating)/r.Scale))
}

// started fills in the starting value, if no answer has moved the rating yet.
func (r Rules) started(rating Rating) Rating {
	if rating.Answers == 0 {
		rating.Value = r.StartRating
	}
	return rating
}

// surprise is the result, 1 or 0, minus the expected chance of a right answer.
func (r Rules) surprise(rating Rating, a Answer, d Difficulty) float64 {
	result := 0.0
	if a.Correct {
		result = 1
	}
	return result - r.Expected(rating.Value, d.Logits, len(a.Options))
}

func (r Rules) step(rating Rating, surprise float64) Rating {
	size := max(r.MinStep, 1/(1+r.StepDecay*float64(rating.Steps)))
	return Rating{Value: rating.Value + r.Scale*size*surprise, Answers: rating.Answers + 1, Steps: rating.Steps + 1}
}
