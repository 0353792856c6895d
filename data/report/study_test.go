package report_test

import (
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/fixture"
	"github.com/boardmill/boardmill/data/report"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// writeStudy returns the page and the figures of a study, by the names of their files.
func writeStudy(t *testing.T, runs ...*data.Run) map[string]string {
	t.Helper()
	return writeReport(t, report.Output{}, runs...)
}

func writeReport(t *testing.T, output report.Output, runs ...*data.Run) map[string]string {
	t.Helper()
	study, err := data.NewStudy(t.Context(), runs...)
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(t.TempDir(), "new", "figures")
	output.Page, output.Figures = filepath.Join(folder, "page"), folder
	if err := report.WriteStudy(t.Context(), study, output); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err == nil && filepath.Ext(entry.Name()) == ".svg" {
			err = xml.Unmarshal(content, new(struct{}))
		}
		if err != nil {
			t.Fatalf("%s: %v", entry.Name(), err)
		}
		files[entry.Name()] = string(content)
	}
	if drawings := strings.Count(files["page"], `<svg xmlns`); len(files) <= drawings {
		t.Errorf("%d files for %d drawings", len(files), drawings)
	}
	return files
}

func expectFiles(t *testing.T, files, want map[string]string) {
	t.Helper()
	for name, content := range want {
		if got := strings.Join(strings.Fields(files[name]), " "); got != content {
			t.Errorf("%s is %s, want %s", name, got, content)
		}
	}
}

const quartileHeadings = "cameras,boards,solved,timeout,failed,p25,p25_is_bound,median,median_is_bound,p75,p75_is_bound "

func TestTimeoutsMakeFiguresBounds(t *testing.T) {
	// With one camera the slowest board times out, and with two, all but the fastest.
	run := fixture.Run(t, solver.CCTV, gen.Flags{Size: "10", Cameras: "1,2"}, 4, func(row *data.Row) {
		number := row.ID / 2
		row.ElapsedUS, row.Nodes = 100*(number+1), number+1
		if number == 3 || number > 0 && row.Setting.Cameras == 2 {
			row.Status, row.UpperBound, row.ElapsedUS, row.Nodes = data.Timeout, int32(number), 1000, 50
		}
	})
	files := writeStudy(t, run)
	expectFiles(t, files, map[string]string{
		"median-elapsed_us-against-cameras.csv": quartileHeadings + "1,4,3,1,0,100,false,200,false,300,false 2,4,1,3,0,100,false,1000,true,1000,true",
		"median-nodes-against-cameras.csv":      quartileHeadings + "1,4,3,1,0,1,false,2,false,3,false 2,4,1,3,0,1,false,50,true,50,true",
		"solved-against-time.csv":               "cameras,elapsed_us,solved,boards 1,100,1,4 1,200,2,4 1,300,3,4 1,1000,3,4 2,100,1,4 2,1000,1,4",
		"histogram-gap.csv":                     "least,greatest,solved,unsolved 1,1,0,1 2,2,0,1 3,3,0,2",
	})
	expect(t, files["page"], "The median is 300 µs, and the 99th percentile ≥1 ms.", "at least", "an arrow marks",
		"1 4 3 1 0 100 µs 200 µs 300 µs ≥400 µs 1 2 3 ≥14 3", "2 4 1 3 0 100 µs ≥1 ms ≥1 ms ≥775 µs", "stopped after 1 ms")
}

func TestAnExpressionOfSomeRows(t *testing.T) {
	run := fixture.Run(t, solver.CCTV, gen.Flags{Size: "10", Cameras: "1,2"}, 3, func(row *data.Row) { answer(row, 10*row.ID) })
	files := writeReport(t, report.Output{Of: "(blind_spots - 20) / 100", Where: "id < 4"}, run)
	expectFiles(t, files, map[string]string{"histogram-value-01.csv": "cameras,least,greatest,count 1,-0.2,-0.2,1 1,0,0,1"})
	expect(t, files["page"], "where id < 4", "in 2 settings, out of 6", "!unfinished", "1 2 -0.1 1.3 0.14 -0.2 -0.2 -0.2 0 0",
		"Least (blind_spots - 20) / 100 0 blind spots", "Greatest (blind_spots - 20) / 100 30 blind spots")
	expect(t, "<body>"+files["histogram-value-02.svg"], "cameras 2", "share of values", "(blind_spots - 20) / 100")
	if files["board-least.svg"] == "" || files["board-least.svg"] == files["board-greatest.svg"] {
		t.Error("the boards are missing or the same")
	}
}

func TestNodesAreNoDifficultyAtJudgeSize(t *testing.T) {
	fill := func(row *data.Row) { row.Nodes = 1000 / int64(row.Setting.Height) * row.ID }
	expect(t, write(t, fixture.Run(t, solver.CCTV, gen.Flags{Cameras: "1,2"}, 3, fill)), "!search nodes", "!asiest", "!ardest", "effort is not charted")
	files := writeStudy(t, fixture.Run(t, solver.CCTV, gen.Flags{Size: "8,100"}, 2, fill))
	expect(t, files["page"], "Easiest 0 blind spots, 10 nodes id 1:", "Hardest solved 0 blind spots, 30 nodes id 3:", "Of 2 boards")
}

func TestSeveralRunsAreOneStudy(t *testing.T) {
	sized := func(size string, n int64) *data.Run {
		return fixture.Run(t, solver.CCTV, gen.Flags{Size: size, Cameras: "5%,10%"}, n, func(row *data.Row) { answer(row, int64(row.Setting.Cameras)*n) })
	}
	large, fewer, small := sized("20", 2), sized("10", 1), sized("10", 3)
	files := writeStudy(t, large, fewer, small)
	expectFiles(t, files, map[string]string{
		"mean-answer-against-cameras.csv": "size,cameras_percent,boards,solved,timeout,failed,mean,mean_margin,mean_lower_bound,mean_upper_bound " +
			"10x10,5,3,3,0,0,15,0,15,15 10x10,10,3,3,0,0,30,0,30,30 20x20,5,2,2,0,0,40,0,40,40 20x20,10,2,2,0,0,80,0,80,80",
	})
	expect(t, files["page"], "share 2 settings", "!unfinished", "!against walls", "80 blind spots, 0 nodes id 1 of "+large.Dir, "15 blind spots, 0 nodes id 0 of "+small.Dir)

	own := fixture.Imported(t, "mine.txt", []data.Row{{Setting: &gen.Setting{Puzzle: solver.CCTV, Height: 1, Width: 2}, Source: "mine.txt:1", Cells: []byte("00")}}, func(*data.Row) {})
	expect(t, writeStudy(t, small, own)["page"], "own boards", "in 3 shapes")

	study, _ := data.NewStudy(t.Context(), small, fixture.Run(t, solver.Princess, gen.Flags{}, 1, func(*data.Row) {}))
	if err := report.WriteStudy(t.Context(), study, report.Output{Page: filepath.Join(t.TempDir(), "page")}); !errors.As(err, new(*solver.InputError)) {
		t.Errorf("with two puzzles: %v", err)
	}
}

// With 25 S, every one of the 3,546 groups counts.
func TestCensusOfOwnBoardsIsWeightedByTheirShareOfS(t *testing.T) {
	board := data.Row{Setting: &gen.Setting{Puzzle: solver.Princess, Height: 5, Width: 5, GroupSize: 7, MinS: 4}, Source: "s.txt:1", Cells: []byte(strings.Repeat("S", 25))}
	expect(t, write(t, fixture.Imported(t, "s.txt", []data.Row{board}, func(row *data.Row) { answer(row, 3546) })), "Its mean is 3546.00.")
}

func TestEffortIsExactWithVeryManyDistinctTimes(t *testing.T) {
	if os.Getenv("BOARDMILL_LONG") == "" {
		t.Skip("charts 600,000 distinct times")
	}
	run := fixture.Run(t, solver.CCTV, gen.Flags{Size: "1x65", Cameras: "0,1", Walls: "0"}, 300_000, func(row *data.Row) { row.ElapsedUS = row.ID })
	files := writeStudy(t, run)
	expect(t, files["page"], "Of 600,000 boards")
	expectFiles(t, files, map[string]string{
		"median-elapsed_us-against-cameras.csv": quartileHeadings +
			"0,300000,300000,0,0,149998,false,299998,false,449998,false 1,300000,300000,0,0,149999,false,299999,false,449999,false",
	})
}
