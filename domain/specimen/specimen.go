// Package specimen turns a creature's genome into its stats: raw for a physics
// engine, normalized for terrain gates, and on a card for people.
//
// The results are the same, bit for bit, on every machine. Go may fuse a
// product and a sum into one instruction that rounds once, and does so on
// arm64. An explicit conversion forbids it, so every product that can reach a
// sum is wrapped in float64(…).
package specimen

// Specimen is everything that follows from a genome.
type Specimen struct {
	Genome     Genome
	Morphology Morphology
	// Raw is what the formulas give. Nothing caps it.
	Raw Stats
	// Card is Normalized.Stats on a scale from 0 to 100.
	Card       Stats
	Normalized Normalized
	Archetype  Archetype
}

// New derives a specimen. A studio's own morphology, unless nil, replaces the
// built-in one. Any error is a [*FieldError].
func New(genome Genome, own *Morphology) (Specimen, error) {
	if err := genome.validate(); err != nil {
		return Specimen{}, err
	}
	body := genome.morphology()
	if own != nil {
		if err := own.validate(genome); err != nil {
			return Specimen{}, err
		}
		body = *own
	}
	raw := rawStats(genome, body)
	normalized := sampleBounds().normalize(raw, body)
	return Specimen{
		Genome:     genome,
		Morphology: body,
		Raw:        raw,
		Card:       normalized.card(),
		Normalized: normalized,
		Archetype:  nearestArchetype(genome),
	}, nil
}

// FieldError says which value makes a specimen impossible.
type FieldError struct {
	// Field is a path such as genome.len or morphology.mass.
	Field   string
	Message string
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Message }

// field is a number under the name by which the API knows it.
type field struct {
	name  string
	value float64
}
