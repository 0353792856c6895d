package report_test

import (
	"errors"
	"fmt"
	"html"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/fixture"
	"github.com/boardmill/boardmill/data/report"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

var (
	tag       = regexp.MustCompile(`<[^>]*>`)
	bitmap    = regexp.MustCompile(`base64,[^"]*`)
	notNumber = regexp.MustCompile(`NaN|Inf|%!`)
)

// write returns the report of a run.
func write(t *testing.T, run *data.Run) string {
	t.Helper()
	path := filepath.Join(run.Dir, "report.html")
	if err := report.Write(t.Context(), run, path); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if fault := notNumber.Find(bitmap.ReplaceAll(content, nil)); fault != nil || !utf8.Valid(content) {
		t.Fatalf("the report of %s has %q or is not UTF-8", run.Manifest.Command(run.Dir), fault)
	}
	return string(content)
}

// expect looks for phrases in the text that a reader sees.
func expect(t *testing.T, page string, phrases ...string) {
	t.Helper()
	_, body, _ := strings.Cut(page, "<body>")
	text := strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(body, " "))), " ")
	for _, phrase := range phrases {
		phrase, absent := strings.CutPrefix(phrase, "!")
		if strings.Contains(text, phrase) == absent {
			t.Errorf("%q: found is %v in:\n%s", phrase, absent, text)
		}
	}
}

func answer(row *data.Row, value int64) {
	row.LowerBound, row.UpperBound, row.GroupCount.Small = int32(value), int32(value), value
}

func TestSweepWithUnsolvedBoards(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{Size: "10", Cameras: "1,2", Walls: "0%,10%"}, 10, func(row *data.Row) {
		answer(row, 10)
		row.Nodes, row.ElapsedUS = 5, 2000
		switch row.ID {
		case 7, 30:
			answer(row, 3)
		case 8:
			answer(row, 24)
		case 21:
			row.Nodes = 1
		case 22:
			row.Nodes = 900
		case 33:
			row.Status, row.UpperBound = data.Timeout, 20
		case 34:
			row.Status, row.UpperBound = data.Timeout, 39
		case 39:
			row.Status = 0
		}
	})
	expect(t, write(t, run),
		"unfinished or still running: 39 of 40 boards", "2 of 39 boards have no exact answer", "2 timed out, 0 failed", "mean of all",
		"!if solved", "!mean of all boards", "!Distribution of blind spots", "--size 10 --cameras 1,2 --walls 0%,10% -n 10 --seed 1",
		"Mean blind spots against cameras", "Mean blind spots against walls", "Mean blind spots by cameras and walls", "A wide bar", "An orange corner",
		"Distribution of solve time.", "Distribution of search nodes.", "Share unsolved by cameras and walls",
		"Fewest blind spots 3 blind spots, 5 nodes, 2 ms id 7:", "Most blind spots 24 blind spots, 5 nodes, 2 ms id 8:",
		"Easiest 10 blind spots, 1 node, 2 ms id 21:", "Hardest solved 10 blind spots, 900 nodes, 2 ms id 22:", "Timed out 10 to 39 blind spots",
		"at size=10x10 types=12345", "!census", "!against size")
}

func TestOneSettingIsHeadedByItsMean(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{Size: "10"}, 3, func(row *data.Row) {
		answer(row, 9+row.ID)
		if row.ID == 2 {
			row.Status, row.UpperBound = data.Timeout, 14
		}
	})
	files := writeStudy(t, run)
	expect(t, files["page"], "mean blind spots, if solved 9.5", "mean of all boards 10.0..11.0", "Distribution of blind spots", "!Gaps of the timeouts")
	expect(t, "<body>"+files["histogram-gap.svg"], "Gaps of the timeouts", "share of timeouts")
}

func TestTimeRanksBoardsThatNeedNoSearch(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{Size: "10"}, 4, func(row *data.Row) {
		answer(row, row.ID)
		row.Nodes, row.ElapsedUS = 0, []int64{20, 90, 30, 10}[row.ID]
	})
	expect(t, write(t, run), "Hardest solved 1 blind spot, 0 nodes, 90 µs id 1:", "Most blind spots; easiest 3 blind spots", "!search nodes")
}

func TestTimesBelowTheClocksStepAreNotCharted(t *testing.T) {
	run := fixture.Run(t, solver.Princess, gen.Flags{Size: "4", GroupSize: "3,4"}, 20, func(row *data.Row) { row.ElapsedUS = row.ID / 39 * 5000 })
	expect(t, write(t, run), "took under a microsecond", "!solve time", "!mean time", "!ardest")
}

func TestAFailedSettingShowsWithItsCause(t *testing.T) {
	run := fixture.Run(t, solver.Princess, gen.Flags{Size: "6,7"}, 2, func(row *data.Row) {
		answer(row, row.ID)
		if row.Setting.Height == 7 {
			row.Status, row.Error = data.Failed, "out of memory"
		}
	})
	expect(t, write(t, run), "2 of 4 boards have no exact answer", "Failed out of memory id 1:", "Share unsolved against size")
}

func TestFlagsThatOnlyFollowAnotherAreNotSwept(t *testing.T) {
	solved := func(row *data.Row) { answer(row, row.ID) }
	expect(t, write(t, fixture.Run(t, solver.CCTV, gen.Flags{Size: "8,16", Cameras: "5%"}, 3, solved)), "against size", "!against walls", "!against cameras")
	expect(t, write(t, fixture.Run(t, solver.Princess, gen.Flags{Size: "4", GroupSize: "3,6"}, 3, solved)), "against group-size", "!against min-s")
	// Two levels of walls, and not the three counts that they come to.
	expect(t, write(t, fixture.Run(t, solver.CCTV, gen.Flags{Size: "8,16", Walls: "0%,25%"}, 3, solved)), "walls 0% 25%", "16x16 25% 3")
}

// Each of the 3,546 groups has at least four S with the chance 1/2 at an s-rate of 50%, and surely at 100%.
func TestCensusIsWeightedByTheRate(t *testing.T) {
	run := fixture.Run(t, solver.Princess, gen.Flags{SRate: "50%,100%"}, 4, func(row *data.Row) { answer(row, 400*row.ID) })
	files := writeStudy(t, run)
	expect(t, files["page"], "census (exact)", "Lines are the census", "They are not timed", "!Hardest")
	if means := files["mean-answer-against-s-rate.csv"]; !strings.Contains(means, ",1773\n") || !strings.Contains(means, ",3546\n") {
		t.Errorf("the census's means are not in %s", means)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<script>alert("가")</script>&amp;'.txt`
	setting := &gen.Setting{Puzzle: solver.CCTV, Height: 1, Width: 2, Cameras: 1}
	page := write(t, fixture.Imported(t, name, []data.Row{{Setting: setting, Source: name + ":1", Cells: []byte("10")}}, func(*data.Row) {}))
	if strings.Contains(page, "<script") {
		t.Error("the name became markup")
	}
	expect(t, page, "id 0: "+name+":1", `--from '<script>alert("가")</script>&amp;'"'"'.txt'`)
}

func TestControlCharactersAreSpelledOut(t *testing.T) {
	const name = "a\x1b[2J\u202e\xff.txt"
	setting := &gen.Setting{Puzzle: solver.CCTV, Height: 1, Width: 2, Cameras: 1}
	run := fixture.Imported(t, name, []data.Row{{Setting: setting, Source: name + ":1", Cells: []byte("10")}}, func(*data.Row) {})
	for file, content := range writeReport(t, report.Output{Of: "id +\v1", Where: "source != '\x07'"}, run) {
		if strings.ContainsAny(content, "\x1b\u202e\v\a") || !utf8.ValidString(content) {
			t.Errorf("%s has a control character", file)
		}
	}
	expect(t, write(t, run), `id 0: a\x1b[2J\u202e\xff.txt:1`)
}

func TestSizeIsBounded(t *testing.T) {
	for _, flags := range []gen.Flags{{Cameras: "1..25", Walls: "0..39"}, {Size: "4..8", Cameras: "0..7", Walls: "0..8", Types: "1,2,3,4,5"}, {Size: "1024", Cameras: "1%"}} {
		page := write(t, fixture.Run(t, solver.CCTV, flags, 2, func(row *data.Row) {
			answer(row, row.ID*7919%53)
			row.ElapsedUS = row.ID
		}))
		if len(page) > 600_000 {
			t.Errorf("%+v: %d bytes", flags, len(page))
		}
	}
}

// Charts must cope with ranges that are empty, a single point, or past float64.
func TestAnyResultsMakeAReport(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	sweeps := []gen.Flags{{}, {Size: "3,2x9", Cameras: "0,50%", Walls: "0"}, {Size: "1x1", Cameras: "0,1", Walls: "0", Types: "1,5"}}
	for round := range 48 {
		puzzle, flags := solver.CCTV, sweeps[round/2%len(sweeps)]
		if round%2 == 1 {
			puzzle, flags = solver.Princess, gen.Flags{Size: []string{"2", "2,3"}[random.IntN(2)], SRate: []string{"0", "0,1,0.000001"}[random.IntN(2)]}
		}
		statuses := [][]data.Status{{data.Solved}, {data.Solved}, {0}, {data.Timeout}, {data.Failed}, {0, data.Solved, data.Timeout, data.Failed}}[random.IntN(6)]
		spread, shift, shiftSpread := int64(1)<<(10*random.IntN(3)), []uint{0, 70, 1020, 3000}[random.IntN(4)], []uint{1, 200}[random.IntN(2)]
		run := fixture.Run(t, puzzle, flags, 1+random.Int64N(3), func(row *data.Row) {
			answer(row, random.Int64N(spread))
			row.Status, row.ElapsedUS, row.Nodes = statuses[random.IntN(len(statuses))], random.Int64N(spread*spread), random.Int64N(spread)
			if shift > 0 {
				row.GroupCount.Small, row.GroupCount.Big = 0, new(big.Int).Lsh(big.NewInt(1+random.Int64N(spread)), shift+random.UintN(shiftSpread))
			}
			switch row.Status {
			case data.Timeout:
				row.UpperBound++
			case data.Failed:
				row.Error = "out of memory"
			}
		})
		expect(t, write(t, run), fmt.Sprintf("boardmill run %s -o", puzzle))
		of := []string{"-answer", "1e-30 * (id - 1) / 3", "answer == 0", "1 / 0", "elapsed_us", "answer / 7", "(id - 1) * 1e300", "id * 5e-324", "-0.1"}[round%9]
		if page := writeReport(t, report.Output{Of: of}, run)["page"]; notNumber.MatchString(page) {
			t.Errorf("round %d: the report of %s has %s", round, of, notNumber.FindString(page))
		}
	}
}

func TestAFailureChangesNothing(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{}, 10, func(*data.Row) {})
	before, part := write(t, run), run.Path(run.Parts()[0])
	for _, name := range []string{".", "manifest.json", "results.parquet/report.html", "missing/report.html"} {
		var bad *solver.InputError
		if err := report.Write(t.Context(), run, filepath.Join(run.Dir, name)); !errors.As(err, &bad) {
			t.Errorf("writing to %s: %v", name, err)
		}
	}
	if again := write(t, run); again != before {
		t.Error("the same run gave another report")
	}
	if err := os.Truncate(part, 50); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(run.Dir, "report.html")
	var damage *data.DamageError
	if err := report.Write(t.Context(), run, path); !errors.As(err, &damage) || damage.Path != part {
		t.Errorf("with a damaged part: %v", err)
	}
	after, err := os.ReadFile(path)
	if left, _ := filepath.Glob(filepath.Join(run.Dir, ".*.tmp")); err != nil || string(after) != before || left != nil {
		t.Errorf("the old report is not as it was, or %v is left: %v", left, err)
	}
}
