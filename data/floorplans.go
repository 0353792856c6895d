package data

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/internal/planfile"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// Sweep is SweepWithNotes without its notes. It returns the number of settings that were merged.
//
// Deprecated: Use SweepWithNotes, which tells the user where the 1s of a floor plan were read as walls.
func Sweep(puzzle solver.Puzzle, flags gen.Flags, dir string) (settings []gen.Setting, merged int, err error) {
	return sweep(puzzle, flags, dir, func(string) {})
}

// SweepWithNotes is gen.Sweep that also reads the layouts that are files: floor plans, in any of their forms.
// For a file that is gone it takes the copy of the run in dir, if there is one. dir may be empty.
// It tells note what a user may not expect: how a plan was read, and that settings were merged.
func SweepWithNotes(puzzle solver.Puzzle, flags gen.Flags, dir string, note func(string)) ([]gen.Setting, error) {
	settings, merged, err := sweep(puzzle, flags, dir, note)
	if merged > 0 {
		note(fmt.Sprintf("%d of %d settings came out equal to an earlier one, and were merged", merged, merged+len(settings)))
	}
	return settings, err
}

func sweep(puzzle solver.Puzzle, flags gen.Flags, dir string, note func(string)) ([]gen.Setting, int, error) {
	stored := new(storedManifest)
	if dir != "" && flags.Layout != "" {
		if manifest, err := readManifest(dir); err == nil {
			stored = manifest
		}
	}
	read := map[string]gen.Plan{}
	settings, merged, err := gen.SweepPlans(puzzle, flags, func(path, name string) (_ gen.Plan, err error) {
		read[name], err = readPlan(path, note)
		if errors.Is(err, fs.ErrNotExist) {
			read[name], err = stored.keptPlan(path, name)
		}
		return read[name], err
	})
	// A run that has one plan under two names goes on with both.
	if err == nil && stored.Puzzle == puzzle && stored.Flags == flags && maps.Equal(plansIn(stored.Settings), read) {
		return stored.Settings, merged + len(settings) - len(stored.Settings), nil
	}
	return settings, merged, err
}

func readPlan(path string, note func(string)) (gen.Plan, error) {
	file, err := os.Open(path)
	if err != nil {
		return gen.Plan{}, err
	}
	defer func() { _ = file.Close() }() // only read
	board, remark, err := planfile.Read(file, path)
	if err != nil {
		return gen.Plan{}, err
	}
	if remark != "" {
		note(remark)
	}
	return gen.NewPlan(board)
}

// keptPlan returns a run's copy of the plan that it was given under this same path.
func (m *Manifest) keptPlan(path, name string) (gen.Plan, error) {
	isPath := func(item string) bool { return strings.TrimSpace(item) == path }
	if slices.ContainsFunc(strings.Split(m.Flags.Layout, ","), isPath) {
		return planNamed(m.Settings, name), nil
	}
	cause := fmt.Sprintf("found %q, expected uniform, rooms:N or a file, and there is no such file", path)
	return gen.Plan{}, &solver.InputError{Place: "--layout", Cause: cause}
}

// planNamed returns a plan of the settings. For a name that was merged into another it returns the first, which merges again.
func planNamed(settings []gen.Setting, name string) (first gen.Plan) {
	for i := range settings {
		if settings[i].Layout == name {
			return settings[i].Plan
		}
		first = cmp.Or(first, settings[i].Plan)
	}
	return first
}

// plansIn returns the plans of the settings by their names.
func plansIn(settings []gen.Setting) map[string]gen.Plan {
	plans := map[string]gen.Plan{}
	for i := range settings {
		if settings[i].Plan != (gen.Plan{}) {
			plans[settings[i].Layout] = settings[i].Plan
		}
	}
	return plans
}

// planRows returns the plans of the settings as a manifest stores them.
func planRows(settings []gen.Setting) map[string][]string {
	rows := map[string][]string{}
	for name, plan := range plansIn(settings) {
		grid := plan.Grid()
		for row := range slices.Chunk(grid.Cells, grid.Width) {
			rows[name] = append(rows[name], string(row))
		}
	}
	return rows
}

// attachPlans undoes planRows.
func attachPlans(settings []gen.Setting, stored map[string][]string) error {
	plans := map[string]gen.Plan{}
	for name, rows := range stored {
		cells := []byte(strings.Join(rows, ""))
		plan, err := gen.NewPlan(solver.Grid{Height: len(rows), Width: len(cells) / max(1, len(rows)), Cells: cells})
		if err != nil {
			return fmt.Errorf("the plan %q: %w", name, err)
		}
		plans[name] = plan
	}
	for i := range settings {
		settings[i].Plan = plans[settings[i].Layout]
	}
	return nil
}
