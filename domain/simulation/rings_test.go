package simulation

import (
	"testing"

	"github.com/pitboard/pitboard/domain"
)

func TestNineRingsInTenAreFoundAndUnderOnePercentOfTheHonestNamed(t *testing.T) {
	t.Parallel()
	var rings, honest ShapeReport
	for seed := range uint64(3) {
		report := Rings(domain.DefaultRules().Racing, RingOptions{Seed: seed})
		traded, raced := report.Total(Trading), report.Total(Honest)
		rings.Groups, rings.Found = rings.Groups+traded.Groups, rings.Found+traded.Found
		honest.Pilots, honest.Named = honest.Pilots+raced.Pilots, honest.Named+raced.Named
	}
	if rings.Groups == 0 || 10*rings.Found < 9*rings.Groups {
		t.Errorf("found %d of %d rings", rings.Found, rings.Groups)
	}
	if 100*honest.Named >= honest.Pilots {
		t.Errorf("named %d of %d honest pilots", honest.Named, honest.Pilots)
	}
}
