package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/dustin/go-humanize"
)

// page is the content of a report.
type page struct {
	*study
	subjectGallery, effortGallery []chart
	panelCharts                   []chart
	panelCaption                  string
	boards                        []exhibit
}

type headline struct{ label, value, detail string }

// chart is a drawing, as markup in which all text is escaped, and plain text about it.
type chart struct {
	name           string // of its files
	drawing        string
	titled         string // for its file, if the drawing alone does not say what it shows
	title, caption string
	numbers        table
	isIdle         bool // it shows nothing worth room on the page, as a single bar or a flat line does
}

func compose(ctx context.Context, runs *data.Study, output Output) (*page, error) {
	s, err := newStudy(ctx, runs, output.Of, output.Where)
	if err != nil {
		return nil, err
	}
	p := &page{study: s, effortGallery: s.effortCharts()}
	p.subjectGallery = slices.Concat(s.trends(s.meanSubject()), s.heatMaps(s.meanSubject()), s.distribution())
	p.panelCharts, p.panelCaption = s.panels()
	p.boards, err = s.exhibits(ctx)
	return p, err
}

func (s *study) title() string {
	const mostNamed = 4
	var dirs []string
	for _, run := range s.Runs {
		dirs = append(dirs, run.Dir)
	}
	if len(dirs) > mostNamed {
		return fmt.Sprintf("%s and %d more runs", dirs[0], len(dirs)-1)
	}
	return strings.Join(dirs, ", ")
}

// heading leaves an expression as it was typed.
func (s *study) heading() string {
	if s.field.IsAnswer() {
		return capitalized(s.subject)
	}
	return s.subject
}

// subtitle names what the report describes, and what all its boards share.
func (s *study) subtitle() string {
	subtitle := fmt.Sprintf("%s of %s boards", s.subject, s.name)
	var shared []string
	for _, f := range s.fixed {
		value := f.levels[0].Text
		goesUnsaid := value == "" || value == "uniform" || value == "0" && f.label != f.name
		if !goesUnsaid && !s.isImported() {
			shared = append(shared, f.label+"="+value)
		}
	}
	if len(shared) > 0 {
		subtitle += ", at " + strings.Join(shared, " ")
	}
	if s.where != "" {
		subtitle += ", where " + s.where
	}
	return subtitle
}

func (s *study) warnings() (warnings []string) {
	for _, note := range s.Notes {
		warnings = append(warnings, note+".")
	}
	if s.stored < s.Planned() {
		what := "This run is"
		if len(s.Runs) > 1 {
			what = "Some of these runs are"
		}
		warnings = append(warnings, what+" unfinished or still running: "+outOf(s.stored, s.Planned())+" boards are stored.")
	}
	all := s.all
	if all.Solved == all.Boards {
		return warnings
	}
	warning := outOf(all.Boards-all.Solved, all.Boards) + " boards are unsolved. "
	if !all.LeavesOutUnsolved() {
		return append(warnings, warning+"They count as they were stopped; any comparison with a null is false.")
	}
	if s.hasEstimates() {
		return append(warnings, warning+estimateNote+" All else leaves them out, and since they are the hard ones, is biased.")
	}
	warning += fmt.Sprintf("The figures of %s leave them out, and since they are the hard ones, the figures are biased.", s.subject)
	if s.hasBounds() && !s.isSweep() {
		warning += fmt.Sprintf(" The bounds put the mean of all boards at %s.", boundsText(all))
	}
	return append(warnings, warning)
}

func (s *study) headlines() []headline {
	all := s.all
	scope := "in " + countOf(int64(len(s.samples)), s.kind())
	if all.Boards < s.stored {
		scope += ", out of " + humanize.Comma(s.stored)
	}
	unsolved := fmt.Sprintf("%s timed out, %s failed", humanize.Comma(all.Timeout), humanize.Comma(all.Failed))
	headlines := []headline{{"boards", humanize.Comma(all.Boards), scope}, {"solved", humanize.Comma(all.Solved), unsolved}}
	if all.mean().Float == nil || s.isSweep() {
		return headlines
	}
	interval, ofSolved := "", ""
	if marginText(all) != "-" {
		interval = fmt.Sprintf("± %s at 95%%", marginText(all))
	}
	if all.IsEstimated() {
		return append(headlines, headline{"mean " + s.subject + ", estimated", meanText(all), interval})
	}
	if interval != "" {
		interval += ", sd " + spreadText(all)
	}
	if all.LeavesOutUnsolved() {
		ofSolved = ", if solved"
	}
	extremes := "from " + percentileText(all.Group, 0) + " to " + percentileText(all.Group, 100)
	return append(headlines,
		headline{"mean " + s.subject + ofSolved, meanText(all), interval},
		headline{"median" + ofSolved, percentileText(all.Group, 50), extremes})
}

// effortRemarks says what the charts of effort leave out.
func (s *study) effortRemarks() (remarks []string) {
	if slices.ContainsFunc(s.samples, func(one *sample) bool { return !one.hasEffort() }) {
		remarks = append(remarks, "Boards of the judge's size take microseconds at most. "+
			"They are not timed and never time out, and their effort is not charted.")
	}
	if s.all.of(timeField).Count() > 0 && !s.isTimed() {
		remarks = append(remarks, "At least 90% of the timed boards took under a microsecond, which is too little to chart.")
	}
	return remarks
}
