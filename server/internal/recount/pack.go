package recount

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
)

// A packed sheet has the time of the finish in 8 bytes, the division, and a byte
// of flags. Each entry follows with a byte of flags, the player in 8 bytes and
// the position in 4, and then, if it has them, its creature and its card.
const (
	headSize, entrySize = 8 + 1 + 1, 1 + 8 + 4

	paidFlag, voidedFlag = 1, 2

	// The lowest two bits of an entry's flags are an index into statuses.
	statusBits, struckFlag, creatureFlag, cardFlag = 3, 4, 8, 16
)

var (
	statuses = []racing.Status{racing.Finished, racing.DidNotFinish, racing.Disqualified}

	errDamaged = errors.New("the packed sheet is damaged")
)

func bitIf(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

// Pack returns the sheet as it is stored, without its race's id. A recount reads
// millions, and would spend most of its time on decoding JSON.
func (s *Sheet) Pack() []byte {
	b := binary.BigEndian.AppendUint64(make([]byte, 0, headSize+len(s.Entries)*entrySize), uint64(s.At.UnixMicro()))
	b = append(b, byte(s.Division), bitIf(s.Paid, paidFlag)|bitIf(s.Voided, voidedFlag))
	for _, e := range s.Entries {
		status := byte(slices.Index(statuses, e.Result.Status))
		b = append(b, status|bitIf(e.Struck, struckFlag)|bitIf(e.Creature != "", creatureFlag)|bitIf(e.Card != nil, cardFlag))
		b = binary.BigEndian.AppendUint64(b, uint64(e.Player))
		b = binary.BigEndian.AppendUint32(b, uint32(e.Result.Position))
		if e.Creature != "" {
			b = append(append(b, e.Creature...), 0) // No id holds a NUL.
		}
		if e.Card != nil {
			b = binary.BigEndian.AppendUint64(b, math.Float64bits(*e.Card))
		}
	}
	return b
}

// Unpack is the inverse of [Sheet.Pack].
func Unpack(race string, b []byte) (Sheet, error) {
	if len(b) < headSize {
		return Sheet{}, errDamaged
	}
	s := Sheet{
		Race: race, At: time.UnixMicro(int64(binary.BigEndian.Uint64(b))).UTC(), Division: racing.Division(b[8]),
		Paid: b[9]&paidFlag != 0, Voided: b[9]&voidedFlag != 0, Entries: make([]Entry, 0, min(len(b)/entrySize, domain.MaxRaceEntries)),
	}
	for b = b[headSize:]; len(b) > 0; {
		flags := b[0]
		if len(b) < entrySize || int(flags&statusBits) >= len(statuses) {
			return Sheet{}, errDamaged
		}
		e := Entry{
			Player: domain.PlayerID(binary.BigEndian.Uint64(b[1:])), Struck: flags&struckFlag != 0,
			Result: racing.Result{Status: statuses[flags&statusBits], Position: int32(binary.BigEndian.Uint32(b[9:]))},
		}
		b = b[entrySize:]
		if flags&creatureFlag != 0 {
			id, rest, ended := bytes.Cut(b, []byte{0})
			if !ended {
				return Sheet{}, errDamaged
			}
			e.Creature, b = string(id), rest
		}
		if flags&cardFlag != 0 {
			if len(b) < 8 {
				return Sheet{}, errDamaged
			}
			e.Card, b = new(math.Float64frombits(binary.BigEndian.Uint64(b))), b[8:]
		}
		s.Entries = append(s.Entries, e)
	}
	return s, nil
}
