package export

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

//go:embed card.md.tmpl
var cardTemplate string

// card is what the dataset's README says. The user's own text appears only in Commands.
type card struct {
	*Summary
	Options     Options
	Title       string
	Fingerprint string
	Puzzles     []solver.Puzzle
	Percents    []string
	Balance     string
	Baselines   []baseline
	Columns     []cardColumn

	Commands, Fence string
}

type cardColumn struct{ Name, Type, Meaning string }

// puzzleNames returns the puzzles that the runs are of.
func (j *job) puzzleNames() []solver.Puzzle {
	return slices.DeleteFunc(solver.Puzzles(), func(name solver.Puzzle) bool {
		return !slices.ContainsFunc(j.study.Runs, func(run *data.Run) bool { return run.Manifest.Puzzle == name })
	})
}

func (p *parquetFormat) card() ([]byte, error) {
	c := card{
		Summary: &p.job.summary, Options: p.job.options, Puzzles: p.job.puzzleNames(),
		Fingerprint: p.fingerprint(), Commands: p.commands(),
	}
	var names []string
	for _, name := range c.Puzzles {
		names = append(names, string(name))
	}
	c.Title = strings.Join(names, " and ")
	c.Balance = strings.Join(namesOf(p.job.balance), "`, and within each over those of `")
	for split := range p.job.shares.names {
		c.Percents = append(c.Percents, p.job.shares.percent(split))
	}
	for _, column := range p.columns {
		c.Columns = append(c.Columns, cardColumn{column.name, column.typeName(), column.meaning})
	}
	if c.Options.Ask != askFacings { // there, guessing the answer means nothing
		c.Baselines = p.baselines()
	}
	// Nothing in a file name can close a fence that is longer than any run of backticks inside.
	for c.Fence = "```"; strings.Contains(c.Commands, c.Fence); {
		c.Fence += "`"
	}
	return render(cardTemplate, c)
}

func render(source string, values any) ([]byte, error) {
	parsed, err := template.New("").Parse(source)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, values)
	return text.Bytes(), err
}

// fingerprint makes the card's header change with the rows. Hugging Face's library caches a folder by its name and that header,
// and would give the old rows for a dataset that is made anew.
func (p *parquetFormat) fingerprint() string {
	var checksums []byte
	for _, split := range p.splits {
		checksums = fmt.Append(checksums, split.checksums)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(checksums))
}

// commands returns a POSIX shell script that makes the dataset again.
func (p *parquetFormat) commands() string {
	var lines, dirs []string
	for i, run := range p.job.study.Runs {
		// The card is for publishing, so it gives no real path, and a folder's name only where the rows depend on it.
		dir := "boardmill-run"
		if p.usesRunNames() {
			dir = "boardmill-runs/" + p.job.study.Names[i]
		}
		lines = append(lines, run.Command(dir))
		dirs = append(dirs, dir)
	}
	words := slices.Concat([]string{"boardmill", "export"}, dirs, []string{"-o", "boardmill-dataset"}, p.job.flags())
	return spellControls(strings.Join(append(lines, shellescape.QuoteCommand(words)), "\n"))
}

func (p *parquetFormat) usesRunNames() bool {
	isRun := func(c column) bool { return c.name == "run" }
	return slices.ContainsFunc(p.columns, isRun) ||
		strings.Contains(strings.Join(namesOf(p.job.balance), " ")+" "+p.job.options.Where, "run")
}

// flags returns the options as the export command takes them, but for defaults.
func (j *job) flags() (words []string) {
	add := func(flag, value, usual string) {
		if value != usual {
			words = append(words, flag, value)
		}
	}
	add("--format", j.options.Format, "parquet")
	add("--ask", j.options.Ask, "")
	add("--labels", strings.Join(namesOf(j.labels), ","), "")
	add("--status", j.options.Status, "solved")
	add("--where", j.options.Where, "")
	if j.options.Unique {
		words = append(words, "--unique")
	}
	add("--balance", strings.Join(namesOf(j.balance), ","), "")
	add("--limit", strconv.FormatInt(j.options.Limit, 10), "0")
	add("--split", j.shares.String(), "train=100")
	return words
}

// spellControls rewrites a script so that it is harmless to a terminal and is valid UTF-8, and still means the same.
// Whatever it replaces is inside single quotes, as quoting leaves no such character bare.
func spellControls(script string) string {
	const kept = "\n\u200c\u200d" // joiners belong to the spelling of words and emoji
	var text strings.Builder
	for script != "" {
		character, size := utf8.DecodeRuneInString(script)
		isBroken := character == utf8.RuneError && size == 1
		if unicode.IsGraphic(character) && !isBroken || strings.ContainsRune(kept, character) {
			text.WriteString(script[:size])
		} else {
			text.WriteString(`'"$(printf '`)
			for _, b := range []byte(script[:size]) {
				fmt.Fprintf(&text, `\%03o`, b)
			}
			text.WriteString(`')"'`)
		}
		script = script[size:]
	}
	return text.String()
}
