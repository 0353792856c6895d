package score

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
)

// truth is a question's reward_model.ground_truth: the kind of result that it asks for, and which ones are right.
type truth struct {
	kind
	isRight func(result string) bool
}

var (
	countText   = pattern(`^(?:0|[1-9][0-9]*)$`)
	facingsText = pattern(`^blind_spots=([0-9]{1,7}) board=([0-6/]+)$`)
)

func parseTruth(text string) (truth, error) {
	if countText().MatchString(text) {
		return truth{aCount, func(count string) bool { return count == text }}, nil
	}
	match := facingsText().FindStringSubmatch(text)
	if match == nil {
		return truth{}, fmt.Errorf("found the ground truth %s, expected a count or blind_spots=N board=ROW/ROW", quote(text))
	}
	fewest, _ := strconv.Atoi(match[1]) // seven digits fit
	rows := strings.Split(match[2], "/")
	if slices.ContainsFunc(rows, func(row string) bool { return len(row) != len(rows[0]) }) {
		return truth{}, errors.New("found rows of several lengths in the ground truth, expected one length")
	}
	board := solver.Grid{Height: len(rows), Width: len(rows[0]), Cells: []byte(strings.Join(rows, ""))}
	asked := someFacings
	if !strings.ContainsAny(match[2], "12345") {
		asked = noFacings
	}
	reachesFewest := func(facings string) bool {
		blind, err := cctv.BlindSpots(board, []byte(facings))
		return err == nil && blind == fewest
	}
	return truth{asked, reachesFewest}, board.Check(solver.CCTV)
}

// shownBytes is how much of a user's text a message shows.
const shownBytes = 60

func quote(text string) string {
	if len(text) > shownBytes {
		return strconv.Quote(strings.ToValidUTF8(text[:shownBytes], "")) + "..."
	}
	return strconv.Quote(text)
}

func endOf(text string) string { return strings.ToValidUTF8(text[max(0, len(text)-shownBytes):], "") }
