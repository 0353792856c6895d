package export

import (
	_ "embed"
	"io"
	"strings"
	"text/template"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

//go:embed card.md.tmpl
var cardTemplate string

// card is what the dataset's README says. The user's file names appear only in Commands.
type card struct {
	*Summary
	Puzzle          solver.Puzzle
	Unique          bool
	Percents        []string
	Columns         []data.Column
	Meanings        map[string]string
	Commands, Fence string
}

var meanings = map[string]string{
	"id":              "The board's number in the run, from 0.",
	"setting":         "The flags that generated the board. Null for an imported board.",
	"source":          "The file and line of an imported board, else null.",
	"height":          "Rows of the board.",
	"width":           "Columns of the board.",
	"board":           "The cells row by row, one character each.",
	"status":          "Always `solved`.",
	"error":           "Always null.",
	"elapsed_us":      "Microseconds to solve. Null for boards within the judge's limits.",
	"cameras":         "The number of cameras.",
	"walls":           "The number of walls.",
	"types":           "The digits from which camera types were drawn. Null for an imported board.",
	"blind_spots":     "The answer: a proven minimum.",
	"lower_bound":     "Equal to `blind_spots`.",
	"upper_bound":     "Equal to `blind_spots`.",
	"facings":         "One way to reach the answer: `U`, `R`, `D` or `L` for each camera in reading order.",
	"nodes":           "Search effort, a measure of difficulty.",
	"group_size":      "Cells in a group.",
	"min_s":           "The fewest `S` in a group that counts.",
	"s_cells":         "The number of `S` on the board.",
	"s_rate":          "The chance with which each cell was made `S`. Null for an imported board.",
	"group_count":     "The answer. Null when it does not fit in 64 bits.",
	"group_count_big": "The answer's decimal digits when it does not fit, else null.",
}

func (j *job) writeCard(w io.Writer) error {
	const runDir = "boardmill-run" // the card is for publishing, and the real path would say too much
	manifest := &j.run.Manifest
	c := card{Summary: &j.summary, Puzzle: manifest.Puzzle, Unique: j.options.Unique, Columns: data.Columns(manifest.Puzzle), Meanings: meanings}
	for split := range j.shares.names {
		c.Percents = append(c.Percents, j.shares.percent(split))
	}
	c.Commands = manifest.Command(runDir) + "\nboardmill export " + runDir + " -o boardmill-dataset"
	if j.options.Unique {
		c.Commands += " --unique"
	}
	if j.options.Split != "" {
		c.Commands += " --split " + j.shares.String()
	}
	// Nothing in a file name can close a fence that is longer than any run of backticks inside.
	for c.Fence = "```"; strings.Contains(c.Commands, c.Fence); {
		c.Fence += "`"
	}
	parsed, err := template.New("card").Parse(cardTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(w, c)
}
