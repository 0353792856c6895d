package frontier

import (
	"testing"

	"github.com/boardmill/boardmill/solver/internal/poll"
)

// The frontiers after a whole row are counted by the Motzkin numbers.
func TestStatesMatchMotzkinAndTheEstimate(t *testing.T) {
	for i, motzkin := range []int{2, 4, 9, 21, 51, 127, 323, 835, 2188, 5798} {
		width, meter := i+1, poll.New(t.Context())
		automaton := NewAutomaton(&meter, width)
		if got := len(automaton.columns[width-1].states); got != motzkin {
			t.Errorf("width %d: got %d frontiers, want %d", width, got, motzkin)
		}
		var bytes int64
		for _, column := range automaton.columns {
			bytes += int64(8*len(column.states) + 4*len(column.sources))
		}
		if _, kept, _ := AutomatonCost(width); bytes > kept || 3*bytes < kept {
			t.Errorf("width %d: took %d bytes, estimated %d", width, bytes, kept)
		}
	}
}
