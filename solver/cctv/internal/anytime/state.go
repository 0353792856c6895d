package anytime

import (
	"encoding/gob"
	"errors"
)

// state is all that is saved of a search.
type state struct {
	Fingerprint  uint64 // of the parts as they were loaded
	Parts        taskQueue
	Jobs         []*job // under way, oldest first
	Lower, Upper int64  // the sums over the parts
	Nodes, Work  int64
}

// Save writes the state of a search that is loaded in full. It may be called while helpers are at work.
func (s *Solver) Save(encoder *gob.Encoder) error { return encoder.Encode(&s.state) }

// Restore replaces a search that has just been loaded by what Save wrote for the same network and budget.
// If it fails, or the meter stops it, the search stays as it was.
func (s *Solver) Restore(decoder *gob.Decoder) error {
	var saved state
	if err := decoder.Decode(&saved); err != nil {
		return err
	}
	if saved.Fingerprint != s.Fingerprint {
		return errOtherNetwork
	}
	for i := range saved.Parts.Tasks {
		t := &saved.Parts.Tasks[i]
		t.net, t.unit = &s.reducer.Parts[i], 1
		if t.Pieces != nil {
			t.Pieces.cut = t.Pieces.Division.Cut(t.net, t.Warm, s.meter)
			t.Pieces.attach()
		}
	}
	if !s.meter.Look() {
		s.state = saved
	}
	return nil
}

var errOtherNetwork = errors.New("the state is of another network")
