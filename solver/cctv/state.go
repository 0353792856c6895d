package cctv

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"runtime/debug"
	"sync"
)

// A state is a checksum, then two gob streams: what was known when the search was begun,
// and the search itself if it had got that far. The checksum also covers all that the search depends on,
// and the search holds a fingerprint of the reduced network.

// stateFormat must change with anything that changes the course of a search, or what its state means.
const stateFormat = 3

// release is the version of this module in the running program.
var release = sync.OnceValue(func() string {
	const path = "github.com/boardmill/boardmill"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if module.Path == path && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return ""
})

// keyOf returns a hash of all that a search depends on.
func (a *attempt) keyOf() []byte {
	if a.key == nil {
		hash := sha256.New()
		hash.Write(fmt.Appendln(nil, stateFormat, release(), a.memory, a.board.Height, a.board.Width))
		hash.Write(a.board.Cells)
		a.key = hash.Sum(nil)
	}
	return a.key
}

func (a *attempt) checksum(body []byte) []byte {
	hash := sha256.New()
	hash.Write(a.keyOf())
	hash.Write(body)
	return hash.Sum(nil)
}

// open takes up a state, and reports whether it is whole and of this search.
func (a *attempt) open(state []byte) bool {
	if len(state) < sha256.Size || !bytes.Equal(state[:sha256.Size], a.checksum(state[sha256.Size:])) {
		return false
	}
	var earlier Result
	body := bytes.NewBuffer(state[sha256.Size:])
	if gob.NewDecoder(body).Decode(&earlier) != nil {
		return false
	}
	a.earlier, a.given = earlier, body.Bytes()
	return true
}

// restore takes up the search in the state that was opened, if it has one. It reports false if that cannot be read,
// or is of another reduced network. Builds that have no release can differ so.
func (g *general) restore() bool {
	if len(g.given) > 0 && g.solver.Restore(gob.NewDecoder(bytes.NewReader(g.given))) != nil {
		return false
	}
	g.watched = g.solver.Work
	return true
}

func (g *general) state() []byte {
	if g.stage == over {
		return nil
	}
	state := bytes.NewBuffer(make([]byte, sha256.Size))
	err := gob.NewEncoder(state).Encode(g.earlier)
	if g.stage != searching {
		state.Write(g.given)
	} else if err == nil {
		err = g.solver.Save(gob.NewEncoder(state))
	}
	if err != nil {
		return nil
	}
	copy(state.Bytes(), g.checksum(state.Bytes()[sha256.Size:]))
	return state.Bytes()
}
