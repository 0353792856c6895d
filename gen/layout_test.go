package gen

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

// testPlans stands in for files. All but those with "other" in their paths have the same walls.
func testPlans(path, _ string) (Plan, error) {
	cells := "060000" + "060660" + "000000"
	switch {
	case path == "with-cameras.txt":
		cells = "160005" + "060660" + "000300"
	case strings.Contains(path, "other"):
		cells = "006000" + "060660" + "000000"
	}
	return NewPlan(solver.Grid{Height: 3, Width: 6, Cells: []byte(cells)})
}

// Users rely on these boards. If this test fails, mend the generator and not the test.
func TestLayoutBoardsAreFrozen(t *testing.T) {
	for want, flags := range map[string]Flags{
		"528ee99a55b88aa3c1bbe3dd": {Layout: "rooms:1,rooms:3,rooms:8", Size: "9,1x20,33x70", Cameras: "0,10%", Walls: "0,90%", Types: "1124"},
		"5ef5714cd493ed19ba586325": {Layout: "a.map,other.map", Cameras: "3,50%", Walls: "0,50%"},
	} {
		generator, hash := generatorOf(t, 7, solver.CCTV, flags), sha256.New()
		for id := range int64(200) {
			hash.Write(generator.Board(id, nil).Cells)
			hash.Write(generator.Board(MaxBoards-1-id, nil).Cells)
		}
		if got := fmt.Sprintf("%x", hash.Sum(nil)[:12]); got != want {
			t.Errorf("%s is now %s", want, got)
		}
	}
}

func TestLayoutSettings(t *testing.T) {
	for want, flags := range map[string]Flags{
		"size=8x8 cameras=8 walls=6 types=12345": {Layout: "uniform"},
		// Four rooms of 9 cells and four doors leave 40 free cells.
		"size=7x7 cameras=4 walls=29 types=12345 layout=rooms:3":                                                {Layout: "rooms:03", Size: "7", Cameras: "10%", Walls: "50%"},
		"size=9x9 cameras=8 walls=8 types=12345;size=3x6 cameras=8 walls=4 types=12345 layout=a.map":            {Layout: "uniform, in/a.map", Size: "9"},
		"size=3x6 cameras=7 walls=4 types=1 layout=a.map":                                                       {Layout: "a.map,./a.map,b.map", Size: "3x6", Cameras: "50%", Types: "1"},
		"size=3x6 cameras=8 walls=4 types=1 layout=x/a;size=3x6 cameras=8 walls=4 types=1 layout=other/a":       {Layout: "x/a,other/a", Types: "1"},
		"size=3x6 cameras=8 walls=4 types=1 layout=./uniform;size=3x6 cameras=8 walls=4 types=1 layout=other��": {Layout: "./uniform,other\x1b\xff", Types: "1"},
	} {
		settings, _, err := SweepPlans(solver.CCTV, flags, testPlans)
		var names []string
		for _, setting := range settings {
			names = append(names, setting.String())
		}
		if got := strings.Join(names, ";"); got != want || err != nil {
			t.Errorf("%+v: got %s, %v", flags, got, err)
		}
	}
	for want, flags := range map[string]Flags{
		`--layout: found "rooms:0"`:                {Layout: "rooms:0"},
		`--layout: found ""`:                       {Layout: "uniform,"},
		"the layout a.map gives the size, 3x6":     {Layout: "a.map", Size: "8"},
		"do not fit in the layout's 14 free cells": {Layout: "a.map", Cameras: "15"},
	} {
		_, _, err := SweepPlans(solver.CCTV, flags, testPlans)
		if !errors.As(err, new(*solver.InputError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", flags, err, want)
		}
	}
}

func TestAPlanThatWasLostMakesNoBoards(t *testing.T) {
	if _, err := New(1, []Setting{{Puzzle: solver.CCTV, Height: 3, Width: 6, Walls: 4, Types: "1", Layout: "a.map"}}); err == nil {
		t.Error("made a generator")
	}
}

func TestABoardDependsOnThePlansWallsAlone(t *testing.T) {
	plain := generatorOf(t, 1, solver.CCTV, Flags{Layout: "a.map", Walls: "2"})
	other := generatorOf(t, 1, solver.CCTV, Flags{Layout: "with-cameras.txt", Walls: "2"})
	for id := range int64(30) {
		if !bytes.Equal(plain.Board(id, nil).Cells, other.Board(id, nil).Cells) {
			t.Fatalf("board %d differs", id)
		}
	}
}

func TestRoomsHaveOneDoorToEachNeighbour(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		side, height, width := 1+random.IntN(6), 1+random.IntN(22), 1+random.IntN(22)
		generator := generatorOf(t, random.Uint64(), solver.CCTV, Flags{Layout: fmt.Sprint("rooms:", side), Size: sizeText(height, width), Cameras: "0"})
		cells := generator.Board(0, nil).Cells
		if walls := bytes.Count(cells, []byte("6")); walls != generator.recipes[0].Walls {
			t.Fatalf("%v has %d walls", &generator.recipes[0].Setting, walls)
		}
		type wall struct{ roomRow, roomColumn, dRow, dColumn int }
		missing := map[wall]int{}
		for cell, content := range cells {
			row, column := cell/width, cell%width
			w := wall{row / (side + 1), column / (side + 1), row % (side + 1) / side, column % (side + 1) / side}
			isCorner, isInside := w.dRow+w.dColumn == 2, row+w.dRow < height && column+w.dColumn < width
			if w.dRow+w.dColumn == 0 || isCorner || !isInside {
				if isRoom := w.dRow+w.dColumn == 0; isRoom != (content == '0') {
					t.Fatalf("%v has %c at %d,%d", &generator.recipes[0].Setting, content, row, column)
				}
				continue
			}
			missing[w] += strings.Count(string(content), "0")
		}
		for w, doors := range missing {
			if doors != 1 {
				t.Fatalf("%v has %d doors in %+v", &generator.recipes[0].Setting, doors, w)
			}
		}
	}
}

func TestEveryDoorAndPlacementIsEquallyLikely(t *testing.T) {
	generator := generatorOf(t, 1, solver.CCTV, Flags{Layout: "rooms:2", Size: "2x4", Cameras: "2", Types: "13"})
	counts := map[string]float64{}
	for id := range int64(samples / 4) {
		counts[string(generator.Board(id, nil).Cells)]++
	}
	const boards = 2 * 21 * 4 // doors, pairs of the 7 free cells, and types
	checkFit(t, counts, boards, func(string) float64 { return samples / 4.0 / boards })
}

func TestTyped(t *testing.T) {
	flags := Flags{Layout: "rooms:3,a.map", Size: "7", Cameras: "1%,2%,12.50%"}
	settings, _, err := SweepPlans(solver.CCTV, flags, testPlans)
	if err != nil {
		t.Fatal(err)
	}
	settings = append(settings, Setting{Puzzle: solver.CCTV, Height: 2, Width: 2, Cameras: 3}) // not of the sweep
	typed := Typed(flags, settings)
	var got []string
	for i := range settings {
		size, cameras := typed["size"][i], typed["cameras"][i]
		got = append(got, fmt.Sprint(typed["layout"][i].Text, " ", size.Text, " ", size.Implied, " ", cameras.Text, " ", cameras.Number))
	}
	const want = "rooms:3 7x7 false 1% 1;rooms:3 7x7 false 12.5% 12.5;a.map 3x6 true 1% 1;a.map 3x6 true 12.5% 12.5;uniform 2x2 false 3 3"
	if strings.Join(got, ";") != want {
		t.Errorf("got %q", got)
	}
}
