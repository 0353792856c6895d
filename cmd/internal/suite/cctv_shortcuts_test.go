package suite

import (
	"cmp"
	"slices"
)

// A shortcut is a method that looks right, and returns the cells that it gets seen.
// Each breaks its ties in the luckiest way, so a board that beats it beats every program of its kind.
type shortcut func(cameras []camera) int

var shortcuts = []shortcut{
	eachForItself,
	inReadingOrder,
	inReverseOrder,
	strongestFirst,
	bestGainFirst,
	inAnyOrder,
	greedyThenSingleTurns,
	twoBestFacings,
}

// gains returns the unseen cells that each facing adds.
func (c camera) gains(seen cellSet) (gains [4]int, most int) {
	for facing, view := range c.views {
		gains[facing] = (view &^ seen).size()
		most = max(most, gains[facing])
	}
	return gains, most
}

// greedy takes the cameras in order, and tries the facings that keep picks.
func greedy(cameras []camera, seen cellSet, keep func(c camera, facing int, seen cellSet) bool) (most int) {
	if len(cameras) == 0 {
		return seen.size()
	}
	for facing, view := range cameras[0].views {
		if keep(cameras[0], facing, seen) {
			most = max(most, greedy(cameras[1:], seen|view, keep))
		}
	}
	return most
}

func addsMost(c camera, facing int, seen cellSet) bool {
	gains, most := c.gains(seen)
	return gains[facing] == most
}

func eachForItself(cameras []camera) int {
	return greedy(cameras, 0, func(c camera, facing int, _ cellSet) bool { return addsMost(c, facing, 0) })
}

func inReadingOrder(cameras []camera) int { return greedy(cameras, 0, addsMost) }

func inReverseOrder(cameras []camera) int {
	reversed := slices.Clone(cameras)
	slices.Reverse(reversed)
	return inReadingOrder(reversed)
}

func strongestFirst(cameras []camera) int {
	return inReadingOrder(slices.SortedStableFunc(slices.Values(cameras), func(a, b camera) int { return cmp.Compare(b.kind, a.kind) }))
}

// twoBestFacings never tries a facing that adds less than two others do.
func twoBestFacings(cameras []camera) int {
	return greedy(cameras, 0, func(c camera, facing int, seen cellSet) bool {
		gains, _ := c.gains(seen)
		better := 0
		for _, gain := range gains {
			if gain > gains[facing] {
				better++
			}
		}
		return better < 2
	})
}

func bestGainFirst(cameras []camera) int { return pickingCameras(cameras, 0, true) }
func inAnyOrder(cameras []camera) int    { return pickingCameras(cameras, 0, false) }

// pickingCameras is greedy in every order of the cameras, or only in those that take a largest gain next.
func pickingCameras(cameras []camera, seen cellSet, largestNext bool) int {
	least := 1
	if largestNext {
		for _, c := range cameras {
			_, gain := c.gains(seen)
			least = max(least, gain)
		}
	}
	most := seen.size()
	for i, c := range cameras {
		gains, best := c.gains(seen)
		for facing, view := range c.views {
			if gains[facing] == best && best >= least {
				others := slices.Concat(cameras[:i], cameras[i+1:])
				most = max(most, pickingCameras(others, seen|view, largestNext))
			}
		}
	}
	return most
}

// greedyThenSingleTurns goes on turning one camera at a time for as long as that helps.
func greedyThenSingleTurns(cameras []camera) int {
	var chosen [maxCameras]cellSet
	seenWithout := func(left int) (seen cellSet) {
		for i, view := range chosen {
			if i != left {
				seen |= view
			}
		}
		return seen
	}
	most := 0
	for improved := true; improved; {
		improved = false
		for i, c := range cameras {
			others := seenWithout(i)
			for _, view := range c.views {
				if size := (others | view).size(); size > most {
					chosen[i], most, improved = view, size, true
				}
			}
		}
	}
	return max(most, inReadingOrder(cameras))
}
