package data_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/fixture"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func studyOf(t *testing.T, runs ...*data.Run) *data.Study {
	t.Helper()
	study, err := data.NewStudy(t.Context(), runs...)
	if err != nil {
		t.Fatal(err)
	}
	return study
}

// listed returns the fields of the rows that a condition keeps, in the scan's order.
func listed(t *testing.T, study *data.Study, condition string, names ...string) (lines []string) {
	t.Helper()
	where, err := study.Filter(condition)
	if err != nil {
		t.Fatal(err)
	}
	err = study.Scan(t.Context(), data.Scan{Detail: data.Answers, Where: where, Readers: 3}, func(_ context.Context, piece *data.Piece) error {
		time.Sleep(time.Duration(3-piece.Reader) * time.Millisecond) // so that later pieces are ready first
		if err := piece.AwaitTurn(); err != nil {
			return err
		}
		return piece.Read(func(rows []data.Row) error {
			for i := range rows {
				var values []string
				for _, name := range names {
					field, err := study.Field("", name)
					if err != nil {
						return err
					}
					values = append(values, fmt.Sprint(field.In(piece.Run).Value(&rows[i])))
				}
				lines = append(lines, strings.Join(values, " "))
			}
			return nil
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func asStored(*data.Row) {}

func TestASharedSettingComesFromTheRunWithMoreOfItsBoards(t *testing.T) {
	// The first run plans more boards of 2 cameras, but has stored fewer.
	first := fixture.Run(t, solver.CCTV, gen.Flags{Cameras: "1,2"}, 3, func(row *data.Row) {
		if row.ID > 2 {
			row.Status = 0
		}
	})
	second := fixture.Run(t, solver.CCTV, gen.Flags{Cameras: "2,3"}, 2, asStored)
	study := studyOf(t, first, second, first)
	wantLines(t, listed(t, study, "", "id", "cameras"), "0 1", "2 1", "0 2", "1 3", "2 2", "3 3")
	if len(study.Notes) != 2 || study.Planned() != 3+2+2 {
		t.Errorf("plans %d boards, with the notes %q", study.Planned(), study.Notes)
	}
	// Both folders are called run.
	name := filepath.Base(filepath.Dir(second.Dir)) + "-run"
	wantLines(t, listed(t, study, fmt.Sprintf("run == %q and id == 3", name), "run"), name)
}

func TestShardsAddUpToTheirRun(t *testing.T) {
	shard := func(n int64, ids ...int64) *data.Run {
		return fixture.Run(t, solver.CCTV, gen.Flags{Cameras: "1,2"}, n, func(row *data.Row) {
			if !slices.Contains(ids, row.ID) {
				row.Status = 0
			}
		})
	}
	study := studyOf(t, shard(2, 1, 2), shard(2, 0, 1, 3), shard(70, 0, 138))
	wantLines(t, listed(t, study, "", "id"), "2", "1", "3", "0", "138")
	planned := []int64{study.PlannedIn(0), study.PlannedIn(1), study.PlannedIn(2)}
	if !slices.Equal(planned, []int64{1, 2, 69}) || !strings.Contains(strings.Join(study.Notes, " "), "boardmill merge") {
		t.Errorf("plans %v boards, with the notes %q", planned, study.Notes)
	}
}

func TestAFieldOfTheOtherPuzzleIsNull(t *testing.T) {
	cctv := fixture.Run(t, solver.CCTV, gen.Flags{Size: "10,20", Cameras: "2.5%"}, 1, asStored)
	princess := fixture.Run(t, solver.Princess, gen.Flags{}, 1, func(row *data.Row) { row.GroupCount.Small = 5 })
	study := studyOf(t, cctv, princess)
	wantLines(t, listed(t, study, "blind_spots == 0 or group_count == 5", "size", "answer", "cameras_percent", "walls_percent", "layout", "s_rate"),
		"10x10 0 2.5 10 uniform <nil>", "20x20 0 2.5 10 uniform <nil>", "5x5 5 <nil> <nil> <nil> 0.5")
	wantLines(t, listed(t, study, "gap != 1", "size"), "10x10", "20x20")
	if _, err := study.Puzzle(); !errors.As(err, new(*solver.InputError)) {
		t.Errorf("two puzzles gave %v", err)
	}
}

// What a field says that it needs must be enough, for the user's own boards too.
func TestEachFieldIsTheSameAtItsOwnDetail(t *testing.T) {
	vary := func(row *data.Row) {
		row.Status, row.ElapsedUS, row.Nodes = data.Status(1+row.ID%3), row.ID+1, row.ID+2
		if row.Status == data.Timeout {
			row.UpperBound = 3
		}
	}
	own := data.Row{Setting: &gen.Setting{Puzzle: solver.CCTV, Height: 1, Width: 3, Cameras: 1, Walls: 1}, Source: "a:1", Cells: []byte("106")}
	for _, run := range []*data.Run{
		fixture.Run(t, solver.CCTV, gen.Flags{Walls: "0,10%"}, 3, vary),
		fixture.Run(t, solver.Princess, gen.Flags{}, 3, vary),
		fixture.Imported(t, "a", []data.Row{own, own, own}, vary),
	} {
		for _, field := range data.Fields(run.Manifest.Puzzle) {
			fields, texts := []data.Field{field.In(run)}, map[data.Detail][]byte{}
			for _, detail := range slices.Compact([]data.Detail{data.Everything, field.Detail()}) {
				for _, part := range run.Parts() {
					if err := run.Read(part, detail, func(rows []data.Row) error {
						for i := range rows {
							texts[detail] = rows[i].AppendJSON(texts[detail], fields)
						}
						return nil
					}); err != nil {
						t.Fatal(err)
					}
				}
			}
			if got, want := string(texts[field.Detail()]), string(texts[data.Everything]); got != want || field.Meaning == "" {
				t.Errorf("%s, which means %q: got %s, want %s", field.Name, field.Meaning, got, want)
			}
		}
	}
}

func TestAFailedVisitReleasesThoseThatWait(t *testing.T) {
	study, failure := studyOf(t, fixture.Run(t, solver.CCTV, gen.Flags{}, 10, asStored)), errors.New("failure")
	err := study.Scan(t.Context(), data.Scan{Readers: 2}, func(_ context.Context, piece *data.Piece) error {
		if piece.Index == 0 {
			return failure
		}
		if piece.AwaitTurn() == nil {
			t.Error("a piece got its turn after a failure")
		}
		return nil
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func TestRowTellsAMissingResultFromAWrongID(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{}, 3, func(row *data.Row) { row.Status = data.Status(row.ID % 2) })
	if row, err := run.Row(1); err != nil || row.ID != 1 || len(row.Cells) != 64 {
		t.Errorf("got %v, %v", row, err)
	}
	if _, err := run.Row(2); !errors.Is(err, data.ErrNotStored) {
		t.Errorf("got %v", err)
	}
	if _, err := run.Row(3); !errors.As(err, new(*solver.InputError)) {
		t.Errorf("got %v", err)
	}
}

func TestMisuseFromGoIsAnError(t *testing.T) {
	unknown := data.Row{Setting: &gen.Setting{Puzzle: "chess"}}
	for _, rows := range [][]data.Row{nil, {{}}, {unknown}} {
		if _, err := new(data.Encoder).Encode(rows); err == nil {
			t.Errorf("encoded %v", rows)
		}
	}
	if text, err := json.Marshal(unknown); err == nil || data.Columns("chess") != nil {
		t.Errorf("an unknown puzzle gave %s", text)
	}
	if !errors.Is(&data.DamageError{Cause: fs.ErrInvalid}, fs.ErrInvalid) {
		t.Error("DamageError hides its cause")
	}
}

func TestARowMarshalsTheSameByValue(t *testing.T) {
	row := data.Row{Setting: &gen.Setting{Puzzle: solver.Princess}, Source: "\"<é>\x1b\":1"}
	byValue, _ := json.Marshal(row)
	byPointer, _ := json.Marshal(&row)
	var keys struct{ Source string }
	if err := json.Unmarshal(byValue, &keys); err != nil || keys.Source != row.Source || string(byValue) != string(byPointer) {
		t.Errorf("got %s and %s, %v", byValue, byPointer, err)
	}
}
