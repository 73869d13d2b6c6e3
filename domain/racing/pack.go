package racing

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"
)

// A packed license is its four numbers and the time of its last race, in 8
// bytes each; its races, in 4; its two grades and its promotion; then its form.
const licenseSize = 5*8 + 4 + 3

// Pack returns the license as it is stored outside a player's own row.
func (l License) Pack() []byte {
	packed := make([]byte, 0, licenseSize+len(l.Form)*runSize)
	for _, number := range [...]float64{l.Rating, l.Deviation, l.Volatility, l.HighWater} {
		packed = binary.BigEndian.AppendUint64(packed, math.Float64bits(number))
	}
	packed = binary.BigEndian.AppendUint64(packed, uint64(l.LastRaceAt.UnixMicro()))
	packed = binary.BigEndian.AppendUint32(packed, uint32(l.Races))
	return append(append(packed, byte(l.Grade), byte(l.TopGrade), byte(l.PromotedTo)), l.Form.Pack()...)
}

// UnpackLicense is the inverse of [License.Pack].
func UnpackLicense(packed []byte) (License, error) {
	if len(packed) < licenseSize {
		return License{}, fmt.Errorf("a packed license has %d bytes, and needs %d", len(packed), licenseSize)
	}
	word := func(i int) uint64 { return binary.BigEndian.Uint64(packed[8*i:]) }
	form, err := UnpackForm(packed[licenseSize:])
	return License{
		Rating: math.Float64frombits(word(0)), Deviation: math.Float64frombits(word(1)),
		Volatility: math.Float64frombits(word(2)), HighWater: math.Float64frombits(word(3)),
		LastRaceAt: time.UnixMicro(int64(word(4))).UTC(), Races: int(binary.BigEndian.Uint32(packed[40:])),
		Grade: Grade(packed[44]), TopGrade: Grade(packed[45]), PromotedTo: Division(packed[46]), Form: form,
	}, err
}

// A stored run is a byte holding the division and the win, then the gain.
const (
	runSize = 1 + 8
	wonBit  = 0x80
)

// Pack returns the form as it is stored. The format is compact because every race rewrites it.
func (f Form) Pack() []byte {
	packed := make([]byte, 0, len(f)*runSize)
	for _, run := range f {
		head := byte(run.Division)
		if run.Won {
			head |= wonBit
		}
		packed = binary.BigEndian.AppendUint64(append(packed, head), math.Float64bits(run.Gain))
	}
	return packed
}

// UnpackForm is the inverse of [Form.Pack].
func UnpackForm(packed []byte) (Form, error) {
	if len(packed)%runSize != 0 {
		return nil, fmt.Errorf("a packed form has %d bytes, which is no multiple of %d", len(packed), runSize)
	}
	form := slices.Grow(Form(nil), len(packed)/runSize)
	for run := range slices.Chunk(packed, runSize) {
		form = append(form, Run{
			Division: Division(run[0] &^ wonBit),
			Won:      run[0]&wonBit != 0,
			Gain:     math.Float64frombits(binary.BigEndian.Uint64(run[1:])),
		})
	}
	return form, nil
}
