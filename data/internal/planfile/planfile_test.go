package planfile

import (
	"errors"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

const header = "type octile\nheight 2\nwidth 4\nmap\n"

func TestForms(t *testing.T) {
	const clean = header + ".GS@\nOTW.\n"
	for name, text := range map[string]string{
		"clean.map":    clean,
		"windows.MAP":  "\ufeff" + strings.ReplaceAll(clean, "\n", " \r\n\r\n"),
		"old-mac.txt":  strings.ReplaceAll(clean, "\n", "\r"),
		"utf16.map":    "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"by-hand":      "# the first floor\nWidth\t4\nHeight  2\nMap\n  ...@\n  @@@.",
		"board.txt":    "2 4\n0 0 0 6\n6 6 6 0\n",
		"lower.map":    header + "eEs@\notwg\n",
		"drawing.txt":  "...#\n###.\n",
		"drawing.map":  "2 4\n. . . #\n# # # .\n",
		"notes.md":     "# Floor 1.\n\n```\n...#\n###.\n```\n",
		"is-board.map": "2 4\n0 0 0 6\n6 6 6 0\n",
	} {
		plan, note, err := Read(strings.NewReader(text), name)
		if err != nil || note != "" || plan.Height != 2 || plan.Width != 4 || string(plan.Cells) != "00066660" {
			t.Errorf("%s: got %dx%d %s, %v", name, plan.Height, plan.Width, plan.Cells, err)
		}
	}
}

func TestOnesAreWalls(t *testing.T) {
	const zero, one = "0.000000000000000000e+00 ", "1.000000000000000000e+00 "
	for _, text := range []string{
		"0001\n1110\n", "0 0 0 1E0\n1.00E+00 1 1 0", "2 4\n0 0 0 1\n1 1 1 0\n", "0,0,0,1\r\n1,1,1,0", "0.0;0.0;0.0;1.0\n1.0;1.0;1.0;0.0\n",
		"[[0, 0, 0, 1], [1, 1, 1, 0]]", "[[0. 0. 0. 1.]\n [1. 1. 1. 0.]]", "grid = [\n [0, 0, 0, 1],\n [1, 1, 1, 0],\n]\n",
		"# the first floor\n" + zero + zero + zero + one + "\n" + one + one + one + zero,
	} {
		plan, note, err := Read(strings.NewReader(text), "f.txt")
		if err != nil || plan.Width != 4 || string(plan.Cells) != "00066660" || !strings.Contains(note, "1s are read as walls") {
			t.Errorf("%q: got %+v, %q, %v", text, plan, note, err)
		}
	}
	if plan, _, _ := Read(strings.NewReader("0 1 6\n1 1 0\n"), "f.txt"); string(plan.Cells) != "016110" {
		t.Errorf("a board with a wall reads as %s", plan.Cells)
	}
	if _, note, _ := Read(strings.NewReader("0 1 2\n1 1 0\n"), "f.txt"); !strings.Contains(note, "empty room") {
		t.Errorf("a board without walls has the note %q", note)
	}
}

func TestOtherFilesAreToldTheForms(t *testing.T) {
	for _, text := range []string{
		"", "image: map.pgm\nresolution: 0.05\n", "P2\n3 2\n255\n0 254 0\n0 0 0\n", "0 100 -1\n0 0 100\n",
		"0.0 0.5 1.0\n0.0 0.0 1.0\n", "#S.#\n#..#\n####\n", "####\n#..#\n###\n", "#####\n#   #\n#####\n",
	} {
		if plan, _, err := Read(strings.NewReader(text), "f.txt"); err == nil || !strings.HasSuffix(err.Error(), forms) {
			t.Errorf("%q: got %+v, %v", text, plan, err)
		}
	}
}

func TestFaultsHaveALineAndACause(t *testing.T) {
	for want, text := range map[string]string{
		"f.map:1: the file ends":                        "",
		`f.map:1: found "..@.", expected "type octile"`: "..@.\n....\n",
		`f.map:2: found the height "1025"`:              "type octile\nheight 1025\n",
		`f.map:2: found the width "four"`:               "type octile\nwidth four\n",
		"f.map:2: found a second height":                "height 2\nheight 2\nmap\n",
		`f.map:3: found "map", expected "height H"`:     "type octile\nheight 2\nmap\n",
		"f.map:5: the map ends after 1 of the 2 rows":   header + "....\n",
		"f.map:6: found a row of width 3":               header + "....\n...\n",
		`f.map:6: found "é" as cell 3`:                  header + "....\n..é.\n",
		"f.map:8: found more text":                      header + "....\n....\n\n....\n",
		"f.txt:4: found a second board":                 "1 3\n0 0 6\n\n1 3\n0 6 6\n",
		"f.txt: found over 32 MiB":                      strings.Repeat("\n", maxBytes+1),
	} {
		path, _, _ := strings.Cut(want, ":")
		_, _, err := Read(strings.NewReader(text), path)
		if !errors.As(err, new(*solver.InputError)) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(header + ".GS@\nOTW.\n")
	f.Add("2 2\n0 6\n1 0\n")
	f.Add("###\n#.#\n")
	f.Add("[[0., 1.0, 1], [1, 1, 1]]")
	f.Fuzz(func(t *testing.T, text string) {
		plan, _, err := Read(strings.NewReader(text), "f.map")
		if err != nil && !errors.As(err, new(*solver.InputError)) {
			t.Fatalf("%v is not an input error", err)
		}
		if err == nil && plan.Check(solver.CCTV) != nil {
			t.Fatalf("accepted %+v", plan)
		}
	})
}
