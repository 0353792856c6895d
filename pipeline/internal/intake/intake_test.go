package intake_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline/internal/intake"
	"github.com/boardmill/boardmill/solver"
)

// read returns a line for each board, then for each note, then for the error.
func read(ctx context.Context, puzzle solver.Puzzle, paths ...string) (string, error) {
	var boards, notes []string
	var err error
	describer, _ := intake.NewDescriber(puzzle, gen.Flags{}, func(note string) { notes = append(notes, "note: "+note) })
	for batch, failure := range describer.Boards(ctx, paths) {
		if err = failure; err != nil {
			break
		}
		cells := batch.Cells
		for i, setting := range batch.Settings {
			board := solver.Grid{Height: setting.Height, Width: setting.Width, Cells: cells[:setting.Height*setting.Width]}
			cells = cells[len(board.Cells):]
			line := fmt.Sprintf("%s:%d %dx%d %s", batch.File, batch.Lines[i], board.Height, board.Width, board.Cells)
			if rule := fmt.Sprintf(" %d %d", setting.GroupSize, setting.MinS); rule != " 0 0" && rule != " 7 4" {
				line += rule
			}
			boards = append(boards, line)
			if err := board.Check(puzzle); err != nil {
				return "", err
			}
		}
	}
	return filepath.ToSlash(strings.Join(append(boards, notes...), "\n")), err
}

// inFolder makes the files in a new folder, and goes there.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

// expect reads the paths. A want that starts with "!" is part of an InputError.
func expect(t *testing.T, want string, puzzle solver.Puzzle, paths ...string) {
	t.Helper()
	got, err := read(t.Context(), puzzle, paths...)
	if cause, isFault := strings.CutPrefix(want, "!"); isFault {
		if _, is := errors.AsType[*solver.InputError](err); !is || !strings.Contains(filepath.ToSlash(err.Error()), cause) {
			t.Errorf("got %v, want bad input with %q", err, cause)
		}
	} else if err != nil || got != want {
		t.Errorf("got %.400q, %v\nwant %.400q", got, err, want)
	}
}

const (
	header = "height,width,board\n"
	object = `{"height":1,"width":3,"board":"010"}`
)

var fileCases = []struct{ name, text, want string }{
	{"text.in", "Board\n1 3\n0 1 0\n", "text.in:2 1x3 010\nnote: text.in: skipped text on line 1"},
	{"grid.csv", "Board,,\n0,1,0\n", "grid.csv:2 1x3 010\nnote: grid.csv: skipped text on line 1"},
	{"sizes.csv", "height,width\n1,3\n0,1,0\n", "sizes.csv:2 1x3 010\nnote: sizes.csv: skipped text on line 1"},
	{"plain.csv", header + "1,3,010\n\n,,\n1,1,5", "plain.csv:2 1x3 010\nplain.csv:5 1x1 5"},
	{"table.txt", header + "1,3,010\n", "table.txt:2 1x3 010"},
	{"excel.csv", "\ufeffsep=;\r\n\"BOARD\";Note;Width;Height\r\n'010;\"a\r\nb\";3,0;1\r\n5;;1;1\r\n", "excel.csv:3 1x3 010\nexcel.csv:5 1x1 5"},
	{"wide.tsv", "\xff\xfe" + strings.Join(strings.Split("height\twidth\tboard\n1\t3\t010\n", ""), "\x00") + "\x00", "wide.tsv:2 1x3 010"},
	{"mac.csv", "height,width,board\r1,3,010\r1,1,5\r", "mac.csv:2 1x3 010\nmac.csv:3 1x1 5"},
	{"titled.csv", "Board\n\n" + header + "1,3,010\nThe end\n", "titled.csv:4 1x3 010\nnote: titled.csv: skipped text that is not in the table, first on line 1"},
	{"joined.csv", header + "1,3,010\nboard,height,width\n5,1,1\n", "joined.csv:2 1x3 010\njoined.csv:4 1x1 5"},
	{"rows.csv", header + "2,3,\"0 1 0\n0 0 6\"\n2,2,01/06\n", "rows.csv:2 2x3 010006\nrows.csv:4 2x2 0106"},
	{"formula.csv", header + "1,3,\"=\"\"010\"\"\"\n1,3,=\"010\"\n", "formula.csv:2 1x3 010\nformula.csv:3 1x3 010"},
	{"inches.csv", "note,height,width,board\n5\" wall,1,3,010\n", "inches.csv:2 1x3 010"},
	{"table.md", "| height | width | board |\n|---|---|---|\n| 1 | 3 | 010 |\n", "table.md:3 1x3 010"},
	{"objects", object + "\r\n\n" + `{"board":"\u0035","height":1.0,"width":"1","x": NaN}`, "objects:1 1x3 010\nobjects:3 1x1 5"},
	{"nested.jsonl", `{"height":2,"width":2,"board":[[0,1],[0,6]]}`, "nested.jsonl:1 2x2 0106"},

	{"zeros.csv", header + "1,3,10\n", "!zeros.csv:2: found 2 cells, expected 3 for a 1x3 board: if it lost its leading zeros"},
	{"rounded.csv", header + "8,8,1.2E+63\n", `!rounded.csv:2: found the number "1.2E+63"`},
	{"cell.csv", header + "2,2,0107\n", `!cell.csv:2: found "7" in row 2, column 2`},
	{"turned.csv", header + "3,2,010/006\n", "!turned.csv:2: found a row of 3 cells"},
	{"huge.csv", header + "2000000000,2000000000,0\n", "!huge.csv:2: found \"2000000000\" for height"},
	{"half.csv", header + "1.5,2,010\n", "!half.csv:2: found \"1.5\" for height"},
	{"bare.csv", header + ",,010\n", "!bare.csv:2: found nothing for height"},
	{"shifted.csv", header + "1,1,0,1,0\n", "!shifted.csv:2: found 5 fields"},
	{"quote.csv", "height,width,board,note\n1,3,010,\"a\n1,1,5,b\n", "!quote.csv:2: found a stray or unclosed"},
	{"boards.csv", "board\n010006\n000000\n", "!boards.csv:1: found no column height"},
	{"cellless.csv", "id,height,width\n1,2,3\n2,3,4\n", "!cellless.csv:1: found no column board"},
	{"twice.csv", "height,width,board,Board\n1,1,5,0\n", "!twice.csv:1: found two columns named board"},
	{"both.txt", "1 1\n5\n" + header + "1,3,010\n", "!both.txt: found boards above"},
	{"empty.csv", header, "!empty.csv: found no boards"},
	{"cut.jsonl", object + "\n" + object[:20], "!cut.jsonl:2: found bad JSON"},
	{"keyless.jsonl", object + "\n" + `{"height":1,"board":"010"}`, "!keyless.jsonl:2: found 0 keys named width"},
	{"book.xlsx", "PK\x03\x04", "!save it as CSV"},
	{"empty.parquet", "", "!empty.parquet: found damage"},
}

func TestFiles(t *testing.T) {
	for _, c := range fileCases {
		t.Run(c.name, func(t *testing.T) {
			inFolder(t, map[string]string{c.name: c.text})
			expect(t, c.want, solver.CCTV, c.name)
		})
	}
}

func TestPrincessRule(t *testing.T) {
	inFolder(t, map[string]string{
		"a.csv": "height,width,board,Group Size,min-s\n1,2,jh,2.0,0\n1,1,S,,NA\n",
		"b.csv": "height,width,board,group_size\n1,1,S,0\n",
	})
	expect(t, "a.csv:2 1x2 SY 2 0\na.csv:3 1x1 S", solver.Princess, "a.csv")
	expect(t, `!b.csv:2: found "0" for group_size`, solver.Princess, "b.csv")
}

func TestLongRows(t *testing.T) {
	cells := strings.Repeat("01", solver.MaxSide*solver.MaxSide/2)
	inFolder(t, map[string]string{
		"a.csv":   header + "1024,1024," + cells,
		"a.jsonl": `{"height":1024,"width":1024,"board":"` + cells + `"}`,
		"b.csv":   header + `1,1,"` + strings.Repeat(cells, 17),
		"b.jsonl": strings.Repeat(cells, 17),
	})
	expect(t, "a.csv:2 1024x1024 "+cells+"\na.jsonl:1 1024x1024 "+cells, solver.CCTV, "a.csv", "a.jsonl")
	expect(t, "!b.csv:2: found a row of over", solver.CCTV, "b.csv")
	expect(t, "!b.jsonl:1: found a row of over", solver.CCTV, "b.jsonl")
}

func TestFolders(t *testing.T) {
	const board = "1 1\n5\n"
	inFolder(t, map[string]string{
		"own/b10.in": board, "own/B2.TXT": board + "0\n", "own/a.in": "title\n" + board, "own/._a.in": "\x00",
		"own/a.ans": "0\n", "own/README.md": "Boards.\n", "own/more.md": board, "own/old/c.in": board,
		"judge/train/10.in": board, "judge/train/9.in": board, "judge/test/0.in": board, "judge/test/0.ans": "0\n",
		"tables/train.jsonl": object, "tables/test.jsonl": "", "tables/validation.csv": header,
		"bad/1.in": board, "bad/2.in": "nothing\n", "none/notes.md": board,
	})
	expect(t, `own/a.in:2 1x1 5
own/B2.TXT:1 1x1 5
own/b10.in:1 1x1 5
note: left out of own: 2 files hold boards, such as own/more.md; give them their own --from
note: own/a.in: skipped text on line 1 (2 files have skipped text)`, solver.CCTV, "own")
	expect(t, "judge/test/0.in:1 1x1 5\njudge/train/9.in:1 1x1 5\njudge/train/10.in:1 1x1 5\ntables/train.jsonl:1 1x3 010", solver.CCTV, "judge", "tables")
	expect(t, "!bad/2.in:1:1: found no cctv board", solver.CCTV, "bad")
	expect(t, "!none/notes.md holds boards", solver.CCTV, "none")
	expect(t, "!missing: ", solver.CCTV, "bad", "missing")
}

func TestOutputsBesideInputsAreAnswers(t *testing.T) {
	const board = "1 1\n5\n"
	inFolder(t, map[string]string{
		"pairs/input1.txt": board, "pairs/output1.txt": "0\n", "pairs/a_Input.TXT": board, "pairs/a_OUTPUT.txt": "120\n",
		"pairs/output2.txt": board,
	})
	expect(t, "pairs/a_Input.TXT:1 1x1 5\npairs/input1.txt:1 1x1 5\npairs/output2.txt:1 1x1 5", solver.CCTV, "pairs")
}

func TestPartitionedTables(t *testing.T) {
	inFolder(t, map[string]string{
		"csv/height=1/width=2/group_size=NULL/data_0.csv": "board\nSY\n", "csv/height=10/width=1/a.csv": "id,board,height\n7,S,1\n",
		"json/_SUCCESS": "", "json/width=2/min_s=0/part-0.json": `{"height":1,"board":"YS"}`, "json/width=2/part-1.json": "",
		"json/_temporary/part-2.json": "{", "lacking/split=a/0.jsonl": `{"height":1,"board":"YS"}`,
	})
	expect(t, "csv/height=1/width=2/group_size=NULL/data_0.csv:2 1x2 SY\ncsv/height=10/width=1/a.csv:2 1x1 S", solver.Princess, "csv")
	for _, path := range []string{"json", "json/width=2/min_s=0"} {
		expect(t, "json/width=2/min_s=0/part-0.json:1 1x2 YS 7 0", solver.Princess, path)
	}
	expect(t, "!found 0 keys named width", solver.Princess, "lacking")
}

func TestAPartitionIsTheFilesOwn(t *testing.T) {
	const table = header + "1,1,S\n"
	inFolder(t, map[string]string{"group_size=3/a.csv": table, "store/b.csv": table, "min_s=1/.keep": ""})
	for link, target := range map[string]string{
		"folder": "group_size=3", "file.csv": "group_size=3/a.csv", "group_size=5": "store",
		"min_s=1/b.csv": "../store/b.csv", "links": "min_s=1",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	expect(t, "folder/a.csv:2 1x1 S 3 2", solver.Princess, "folder")
	expect(t, "file.csv:2 1x1 S 3 2", solver.Princess, "file.csv")
	expect(t, "group_size=5/b.csv:2 1x1 S 5 3", solver.Princess, "group_size=5")
	expect(t, "links/b.csv:2 1x1 S 7 1", solver.Princess, "links")

	t.Chdir("group_size=3")
	expect(t, "a.csv:2 1x1 S 3 2", solver.Princess, "a.csv")
	pipe := pipeToStdin(t)
	if _, err := pipe.WriteString(table); errors.Join(err, pipe.Close()) != nil {
		t.Fatal(err)
	}
	expect(t, "stdin:2 1x1 S", solver.Princess, "-")
}

func TestHiddenTestsAreNamed(t *testing.T) {
	const board = "1 1\n5\n"
	inFolder(t, map[string]string{"set/train/.x-0.in": board, "set/train/y-0.in": board, "set/train/.y-0.in.swp": board})
	const note = "note: left out of set: set/train/.x-0.in holds boards; give it its own --from"
	expect(t, "set/train/y-0.in:1 1x1 5\n"+note, solver.CCTV, "set")
}

func TestDeepAndLitteredFolders(t *testing.T) {
	const board = "1 1\n5\n"
	inFolder(t, map[string]string{
		"deep/a/b/c/d/1.in": board, "deep/info.json": "{}",
		"mixed/1.in": board, "mixed/a/b/c/d/2.in": board,
		"litter/test/1.in": board, "litter/Thumbs.db": "\xd0\xcf\x11\xe0", "litter/desktop.ini": "[.ShellClassInfo]",
		"litter/~$boards.csv": "\x00", "litter/lost+found/2.in": "\x00", "litter/__MACOSX/test/1.in": "\x00",
	})
	_ = os.Symlink("..", "deep/a/b/up") // a circle, where links can be made
	expect(t, "deep/a/b/c/d/1.in:1 1x1 5", solver.CCTV, "deep")
	expect(t, "mixed/1.in:1 1x1 5\nnote: left out of mixed: mixed/a/b/c/d/2.in holds boards; give it its own --from", solver.CCTV, "mixed")
	expect(t, "litter/test/1.in:1 1x1 5", solver.CCTV, "litter")
}

// pipeToStdin makes stdin a pipe, and returns its other end.
func pipeToStdin(t *testing.T) *os.File {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	stdin := os.Stdin
	os.Stdin = reader
	t.Cleanup(func() { os.Stdin, _, _ = stdin, writer.Close(), reader.Close() })
	return writer
}

func TestStdin(t *testing.T) {
	table, err := os.ReadFile("testdata/polars-zstd.parquet")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{"S": "stdin:1 1x1 S", header + "1,1,Y": "stdin:2 1x1 Y", string(table): threeBoards("stdin")} {
		writer := pipeToStdin(t)
		go func() {
			_, _ = writer.WriteString(text)
			_ = writer.Close()
		}()
		expect(t, want, solver.Princess, "-")
	}
}

func TestSilentStdinCanBeCancelled(t *testing.T) {
	pipeToStdin(t)
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := read(ctx, solver.CCTV, "-"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTextWithoutBoardsCanBeCancelled(t *testing.T) {
	inFolder(t, map[string]string{"words.txt": "no board here\n"})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := read(ctx, solver.CCTV, "words.txt"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzFile(f *testing.F) {
	for _, c := range fileCases {
		f.Add([]byte(c.text), true)
	}
	tables, _ := filepath.Glob("testdata/*.parquet")
	for _, path := range tables {
		table, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(table, false)
	}
	path := filepath.Join(f.TempDir(), "fuzzed")
	f.Fuzz(func(t *testing.T, content []byte, cctv bool) {
		puzzle := solver.Princess
		if cctv {
			puzzle = solver.CCTV
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := read(t.Context(), puzzle, path)
		if fault, is := errors.AsType[*solver.InputError](err); is && !strings.HasPrefix(fault.Place, path) || !is && (err != nil || got == "") {
			t.Fatalf("got %q and %v", got, err)
		}
	})
}
