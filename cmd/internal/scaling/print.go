package scaling

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

const longestBar = 60

// WriteText writes the report for a terminal that many columns wide (0 means 80).
func (r *Report) WriteText(w io.Writer, width int) error {
	var text bytes.Buffer
	m := r.Machine
	fmt.Fprintf(&text, "%s, %s, seed %d\n", r.Puzzle, r.settingsText(), r.Seed)
	fmt.Fprintf(&text, "%s, %d repeats; no board got two different answers\n",
		terminal.Counted(r.Boards, "board"), len(r.Points[0].Seconds))
	fmt.Fprintf(&text, "%s, %s available, %s/%s, %s\n", cmp.Or(m.Model, "Unknown processor"), cpusText(m.CPUs), m.OS, m.Arch, m.Go)
	if m.Affinity {
		text.WriteString("Each point is held to its CPUs by affinity and GOMAXPROCS.\n\n")
	} else {
		text.WriteString("Only GOMAXPROCS holds a point to its CPUs here: system calls may use others.\n\n")
	}
	r.writeTable(&text)
	r.writeChart(&text, cmp.Or(width, 80))
	r.writeStages(&text)
	r.writeFit(&text)
	_, err := text.WriteTo(w)
	return err
}

func (r *Report) settingsText() string {
	if len(r.Settings) == 1 {
		return r.Settings[0]
	}
	return fmt.Sprintf("%d settings from %s", len(r.Settings), r.Settings[0])
}

func (r *Report) writeTable(text *bytes.Buffer) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprint(table, "CPUs\tboards/s\t95% interval\tspeed-up\tefficiency\tCPU time\t\n")
	for _, p := range r.Points {
		_, _ = fmt.Fprintf(table, "%d\t%s\t%s..%s\t%.2f\t%.2f\t%.2fs\t\n", p.CPUs, rateText(p.BoardsPerSecond),
			rateText(p.Interval.Low), rateText(p.Interval.High), p.Speedup, p.Efficiency, p.CPUSeconds)
	}
	_ = table.Flush() // into memory
}

// writeChart draws each speed-up as a bar, and dots from there to the ideal.
func (r *Report) writeChart(text *bytes.Buffer, width int) {
	var longest float64
	for _, p := range r.Points {
		longest = max(longest, p.Speedup, r.idealSpeedup(p))
	}
	room := min(longestBar, width-len("  CPUs  "))
	if len(r.Points) < 2 || room < 1 {
		return
	}
	columns := func(speedup float64) int { return int(math.Round(speedup / longest * float64(room))) }
	fmt.Fprintf(text, "\nSpeed-up over %s (· ideal)\n", cpusText(r.Points[0].CPUs))
	for _, p := range r.Points {
		bar := max(1, columns(p.Speedup))
		dots := max(0, columns(r.idealSpeedup(p))-bar)
		fmt.Fprintf(text, "%6d  %s%s\n", p.CPUs, strings.Repeat("█", bar), strings.Repeat("·", dots))
	}
}

func (r *Report) writeStages(text *bytes.Buffer) {
	s := r.Stages
	fmt.Fprintf(text, "\nWhere the time went, at %s\n", cpusText(s.CPUs))
	whole := max(s.Generate+s.Solve+s.Encode+s.Write, 1e-9)
	line := func(name string, seconds float64, remark string) {
		perBoard := humanize.SIWithDigits(seconds/float64(r.Boards), 1, "s")
		fmt.Fprintf(text, "  %-8s %5.1f%% %9s a board%s\n", name, 100*seconds/whole, perBoard, remark)
	}
	line("generate", s.Generate, "")
	line("solve", s.Solve, "")
	line("encode", s.Encode, "")
	line("write", s.Write, ", beside the workers")
	fmt.Fprintf(text, "\nSerial or under a lock, measured: %.3f%% of the work\n", 100*s.SerialShare)
}

func (r *Report) writeFit(text *bytes.Buffer) {
	fit := r.Fit
	if fit == nil {
		fmt.Fprintf(text, "Serial fraction: not fitted, as %s\n", r.NoFit)
		return
	}
	fmt.Fprintf(text, "Serial fraction, fitted to %d points: %.1f%% (%.1f%%..%.1f%%)\n",
		fit.Points, 100*fit.SerialFraction, 100*fit.Interval.Low, 100*fit.Interval.High)
	p := fit.Projection
	fmt.Fprintf(text, "Projection, not a measurement: a speed-up of %.1f (%.1f..%.1f) on %d CPUs\n",
		p.Speedup, p.Interval.Low, p.Interval.High, p.CPUs)
	if fit.Points == 2 {
		text.WriteString("Any two points fit Amdahl's law, so nothing here tests it.\n")
	}
}

// WriteBenchstat writes a line for each timed pass, in the format of Go's benchmarks. An op is a board.
// The heading leaves out the number of boards, as benchstat compares only files whose headings agree.
func (r *Report) WriteBenchstat(w io.Writer) error {
	var text bytes.Buffer
	fmt.Fprintf(&text, "goos: %s\ngoarch: %s\n", r.Machine.OS, r.Machine.Arch)
	if r.Machine.Model != "" {
		fmt.Fprintf(&text, "cpu: %s\n", r.Machine.Model)
	}
	fmt.Fprintf(&text, "boards: %s, seed %d\nUnit boards/s better=higher\n", r.settingsText(), r.Seed)
	boards := float64(r.Boards)
	for _, p := range r.Points {
		for _, seconds := range p.Seconds {
			fmt.Fprintf(&text, "BenchmarkRun/puzzle=%s/cpus=%d\t%d\t%.2f ns/op\t%.6f boards/s\n",
				r.Puzzle, p.CPUs, r.Boards, seconds*1e9/boards, boards/seconds)
		}
	}
	_, err := text.WriteTo(w)
	return err
}

func cpusText(count int) string { return english.Plural(count, "CPU", "CPUs") }

func rateText(rate float64) string {
	if rate >= 99.5 {
		return humanize.Comma(int64(math.Round(rate)))
	}
	return fmt.Sprintf("%.3g", rate)
}
