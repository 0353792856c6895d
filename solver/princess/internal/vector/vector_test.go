package vector

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomWords(random *rand.Rand, length int) []uint64 {
	words := make([]uint64, length)
	for i := range words {
		words[i] = random.Uint64()
	}
	return words
}

func TestAddMatchesItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for length := range 40 {
		term, got := make([]uint64, length), make([]uint64, length+5)
		for i := range term {
			term[i], got[i] = 1<<i, random.Uint64()<<60 // so that each word shows in the union
		}
		want := slices.Clone(got)
		if Add(got, term) != addPlain(want, term) || !slices.Equal(got, want) {
			t.Errorf("the twins differ on %d words", length)
		}
	}
}

func TestExtendAndFinishMatchTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for plane := Words; plane <= MaxPlane; plane += Words {
		parent, cells := randomWords(random, 4*plane), randomWords(random, 3*2*plane)
		got, want := make([]uint64, 4*plane), make([]uint64, 4*plane)
		Extend(got[:3*plane], parent, cells[:2*plane])
		extendPlain(want[:3*plane], parent, cells[:2*plane])
		if !slices.Equal(got, want) {
			t.Errorf("Extend differs on planes of %d words", plane)
		}
		for _, last := range [][]int32{nil, {2}, {1, 0, 2}} {
			if got, want := Finish(parent[:2*plane], cells, last), finishPlain(parent[:2*plane], cells, last); got != want {
				t.Errorf("Finish on planes of %d words: got %d, want %d", plane, got, want)
			}
		}
	}
	full := slices.Repeat([]uint64{1<<64 - 1}, 2*MaxPlane)
	if got := Finish(full, full, []int32{0, 0}); got != 2*64*MaxPlane {
		t.Errorf("got %d bits in two full planes", got)
	}
}

func TestTallyMatchesCountingEachLane(t *testing.T) {
	const blockWords = 64 * Words
	random := rand.New(rand.NewPCG(1, 3))
	for threshold := 1; threshold < 64; threshold++ {
		blocks := randomWords(random, 2*blockWords)
		for i := range blocks {
			for range threshold / 16 { // denser, so that high thresholds are met
				blocks[i] |= random.Uint64()
			}
		}
		var columns []int32
		for _, column := range random.Perm(64)[:min(64, (threshold/2+1)*TallyStep)] {
			columns = append(columns, int32(column*Words))
		}
		want := 0
		for lane := range 2 * 64 * Words {
			set := 0
			for _, column := range columns {
				set += int(blocks[lane/(64*Words)*blockWords+int(column)+lane/64%Words] >> (lane % 64) & 1)
			}
			if set >= threshold {
				want++
			}
		}
		got, plain := Tally(blocks, blockWords, columns, threshold), tallyPlain(blocks, blockWords, columns, startAt(threshold))
		if got != want || plain != want {
			t.Errorf("threshold %d: got %d, and %d from the twin, want %d", threshold, got, plain, want)
		}
	}
}
