package frontier

import "math/big"

// limbBits is the weight of one limb over the one before. The bits above it let counts be added
// word by word for many steps before any carry has to move.
const limbBits = 48

const limbMask = 1<<limbBits - 1

// carry brings every limb of the current layer back under limbBits, adding a limb if the last needs it.
// It reports false if it ran out of room or time.
func (s *Sweeper) carry() bool {
	var tops uint64
	for _, b := range s.current.blocks {
		for start := 0; start < len(b.words); start += s.limbs {
			if s.team.Stopped(2 * s.limbs) {
				return false
			}
			count := b.words[start:][:s.limbs]
			for limb := range len(count) - 1 {
				count[limb+1] += count[limb] >> limbBits
				count[limb] &= limbMask
			}
			tops |= count[len(count)-1]
		}
	}
	return tops <= limbMask || s.widen()
}

func (s *Sweeper) widen() bool {
	s.next.arena.reset()
	s.next.blocks = s.next.blocks[:len(s.current.blocks)]
	for i := range s.next.blocks {
		b := &s.next.blocks[i]
		*b = s.current.blocks[i]
		if len(b.words) == 0 {
			continue
		}
		narrow := b.words
		b.words = s.next.arena.take(len(narrow)/s.limbs*(s.limbs+1), &s.room)
		if b.words == nil {
			return false
		}
		for wide := b.words; len(wide) > 0; narrow, wide = narrow[s.limbs:], wide[s.limbs+1:] {
			if s.team.Stopped(8 + 2*s.limbs) {
				return false
			}
			copy(wide, narrow[:s.limbs])
			top := narrow[s.limbs-1]
			wide[s.limbs-1], wide[s.limbs] = top&limbMask, top>>limbBits
		}
	}
	s.limbs++
	s.total = append(s.total, [2]uint64{})
	s.current, s.next = s.next, s.current
	return true
}

// sum joins the limbs of the total.
func (s *Sweeper) sum() *big.Int {
	sum, word := new(big.Int), new(big.Int)
	for limb, total := range s.total {
		sum.Add(sum, word.Lsh(word.SetUint64(total[0]), uint(limb*limbBits)))
		sum.Add(sum, word.Lsh(word.SetUint64(total[1]), uint(limb*limbBits+64)))
	}
	return sum
}
