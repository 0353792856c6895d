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
	key [2]uint64 // a hash of the seed and of the fields that shape a board
}

// New returns the generator for a seed and the settings of a sweep.
func New(seed uint64, settings []Setting) (*Generator, error) {
	if err := check(settings); err != nil {
		return nil, err
	}
	recipes := make([]recipe, len(settings))
	for i, s := range settings {
		sum := sha256.Sum256(fmt.Appendf(nil, "boardmill/1 %d %s %d %d %d %d %s %d",
			seed, s.Puzzle, s.Height, s.Width, s.Cameras, s.Walls, s.Types, s.SRate))
		recipes[i] = recipe{s, [2]uint64{binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])}}
	}
	return &Generator{recipes}, nil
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
	if recipe.GroupSize == 0 {
		placeCameras(cells, &recipe.Setting, random)
	} else {
		drawLetters(cells, recipe.SRate, random)
	}
	return solver.Grid{Height: recipe.Height, Width: recipe.Width, Cells: cells}
}

// placeCameras is an inside-out Fisher-Yates shuffle that skips the empty cells, as they are all alike.
// Scaling 64 random bits to a range biases a choice by less than 2^-37.
func placeCameras(cells []byte, setting *Setting, random splitMix) {
	firstWall := len(cells) - setting.Walls
	firstCamera := firstWall - setting.Cameras
	for rest := cells; len(rest) > 0; {
		rest = rest[copy(rest, emptyCells):]
	}
	types := setting.Types
	for i := firstCamera; i < firstWall; i++ {
		random += golden
		place, spare := bits.Mul64(mix(uint64(random)), uint64(i+1))
		kind, _ := bits.Mul64(spare, uint64(len(types)))
		cells[i] = cells[place]
		cells[place] = types[kind]
	}
	for i := firstWall; i < len(cells); i++ {
		random += golden
		place, _ := bits.Mul64(mix(uint64(random)), uint64(i+1))
		cells[i] = cells[place]
		cells[place] = '6'
	}
}

const emptyCells = "0000000000000000000000000000000000000000000000000000000000000000"

// drawLetters decides 64 cells at once. Each draws a binary fraction a digit at a time,
// and is an S if that turns out to be below the rate.
func drawLetters(cells []byte, rate int, random splitMix) {
	for len(cells) > 0 {
		count := min(len(cells), 64)
		var isS uint64
		undecided := ^uint64(0) >> (64 - count)
		for rest := rate; rest > 0 && undecided != 0; {
			random += golden
			digits := mix(uint64(random))
			if rest *= 2; rest >= million {
				rest -= million
				isS |= undecided &^ digits
				undecided &= digits
			} else {
				undecided &^= digits
			}
		}
		spell(cells[:count], isS)
		cells = cells[count:]
	}
}

// spell writes S for each one bit and Y for each zero, eight cells at a time.
func spell(cells []byte, isS uint64) {
	const eachByte = 0x0101010101010101
	for ; len(cells) >= 8; cells, isS = cells[8:], isS>>8 {
		spread := (isS & 0xff * eachByte) & 0x8040201008040201
		ones := (spread + 0x7f*eachByte) >> 7 & eachByte
		binary.LittleEndian.PutUint64(cells, 'Y'*eachByte-ones*('Y'-'S'))
	}
	for i := range cells {
		cells[i] = 'Y' - byte(isS>>i&1)*('Y'-'S')
	}
}

// splitMix is the state of Steele, Lea and Flood's SplitMix64: add golden, then mix.
type splitMix uint64

const golden = 0x9e3779b97f4a7c15

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
