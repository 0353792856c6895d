package gen

// Everything in this file is frozen: a seed gives the same boards in every release.

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/boardmill/boardmill/solver"
)

// Generator makes the boards of a sweep. It is safe for concurrent use.
type Generator struct {
	recipes []recipe
}

type recipe struct {
	Setting
	key  [2]uint64 // a hash of the seed and of the fields that shape a board
	draw drawer
}

// New returns the generator for a seed and the settings of a sweep.
func New(seed uint64, settings []Setting) (*Generator, error) {
	if err := check(settings); err != nil {
		return nil, err
	}
	recipes := make([]recipe, len(settings))
	for i := range settings {
		s := &settings[i]
		recipes[i] = recipe{*s, keyOf(seed, s), describe(s.Puzzle).drawer(s)}
	}
	return &Generator{recipes}, nil
}

func keyOf(seed uint64, s *Setting) [2]uint64 {
	text := fmt.Appendf(nil, "boardmill/1 %d %s %d %d %d %d %s %d",
		seed, s.Puzzle, s.Height, s.Width, s.Cameras, s.Walls, s.Types, s.SRate)
	if layout := s.layout(); layout != nil {
		text = append(text, " "+layout.key()...)
	}
	sum := sha256.Sum256(text)
	return [2]uint64{binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])}
}

// Board returns the board with an id from 0: with K settings, number id/K of setting id%K.
// It keeps the cells in buffer if that has the capacity.
func (g *Generator) Board(id int64, buffer []byte) solver.Grid {
	recipe, number := &g.recipes[0], uint64(id)
	if count := uint64(len(g.recipes)); count > 1 { // a division costs as much as a small board
		recipe, number = &g.recipes[number%count], number/count
	}
	area := recipe.Height * recipe.Width
	cells := slices.Grow(buffer[:0], area)[:area]
	random := splitMix(mix(recipe.key[0]+number*golden) ^ recipe.key[1])
	recipe.draw(cells, &recipe.Setting, random)
	return solver.Grid{Height: recipe.Height, Width: recipe.Width, Cells: cells}
}

// splitMix is the state of Steele, Lea and Flood's SplitMix64: add golden, then mix.
// The loops for judge-size boards spell that out, which keeps the state in a register.
type splitMix uint64

const golden = 0x9e3779b97f4a7c15

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// below draws a number from 0 to n-1.
func (s *splitMix) below(n int) int {
	*s += golden
	scaled, _ := bits.Mul64(mix(uint64(*s)), uint64(n))
	return int(scaled)
}
