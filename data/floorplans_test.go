package data

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func TestARunWithOnePlanUnderTwoNamesGoesOn(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, os.WriteFile("a.txt", []byte("#..\n...\n"), 0o666))
	succeed(t, os.WriteFile("b.txt", []byte("2 3\n600\n000\n"), 0o666))
	flags := gen.Flags{Layout: "a.txt,b.txt", Cameras: "1"}
	both, merged, err := Sweep(solver.CCTV, flags, "run")
	if err != nil || len(both) != 1 || merged != 1 {
		t.Fatalf("got %v, %d merged, %v", both, merged, err)
	}
	both = append(both, both[0])
	both[1].Layout = "b.txt"
	succeed(t, Create(t.Context(), "run", Manifest{Puzzle: solver.CCTV, Flags: flags, Settings: both, N: 1}, Shard{}, nil))
	if got, merged, err := Sweep(solver.CCTV, flags, "run"); err != nil || !slices.Equal(got, both) || merged != 0 {
		t.Errorf("got %v, %d merged, %v", got, merged, err)
	}
}

// Users have manifests like this one. If this test fails, mend the reader and not the file.
func TestAStoredPlanIsReadAndGuarded(t *testing.T) {
	stored, err := os.ReadFile(filepath.Join("testdata", "layout-manifest.json"))
	if err != nil {
		t.Fatal(err)
	}
	read := func(old, changed string) (*storedManifest, error) {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, manifestFile), []byte(strings.Replace(string(stored), old, changed, 1)), 0o666); err != nil {
			t.Fatal(err)
		}
		return readManifest(dir)
	}
	manifest, err := read("", "")
	if err != nil {
		t.Fatal(err)
	}
	if cells := manifest.Settings[0].Plan.Grid().Cells; string(cells) != "060000"+"060660"+"000000" {
		t.Errorf("the plan is %s", cells)
	}
	for _, change := range [][2]string{{`"060000"`, `"006000"`}, {`"060000"`, `"06000"`}, {`"060000"`, `"0x0000"`}, {`"plans"`, `"other"`}} {
		if _, err := read(change[0], change[1]); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("with %s: %v", change[1], err)
		}
	}
}
