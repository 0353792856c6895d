package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/dustin/go-humanize"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// page is the content of a report.
type page struct {
	*study
	subjectGallery, effortGallery []chart
	panelCharts                   []chart
	boards                        []exhibit
}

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
	p.panelCharts = s.panels()
	p.boards, err = s.exhibits(ctx)
	return p, err
}

func (s *study) title() string {
	if len(s.Runs) == 1 {
		return s.Runs[0].Dir
	}
	return s.Runs[0].Dir + " and " + countOf(int64(len(s.Runs)-1), "more run")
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
		warnings = append(warnings, "The work is unfinished or still running: "+outOf(s.stored, s.Planned())+" boards are stored.")
	}
	if all := s.all; all.Solved < all.Boards {
		warnings = append(warnings, outOf(all.Boards-all.Solved, all.Boards)+" boards have no exact answer. "+all.Caveat())
	}
	return warnings
}

// headlines gives no figure of a sweep's boards together, as it would mean nothing.
func (s *study) headlines() (tiles g.Group) {
	add := func(label, value, detail string) {
		if value != "-" {
			tiles = append(tiles, h.Div(h.Dt(text(label)), h.Dd(text(value)), h.Dd(text(detail))))
		}
	}
	all := s.all
	scope := "in " + countOf(int64(len(s.samples)), s.kind())
	if all.Boards < s.stored {
		scope += ", out of " + humanize.Comma(s.stored)
	}
	add("boards", humanize.Comma(all.Boards), scope)
	add("solved", humanize.Comma(all.Solved), humanize.Comma(all.Timeout)+" timed out, "+humanize.Comma(all.Failed)+" failed")
	if s.isSweep() {
		return tiles
	}
	var ifSolved, interval string
	if all.meanIsBiased() {
		ifSolved = ", if solved"
	}
	if margin := all.Text("mean_margin"); margin != "-" {
		interval = "± " + margin + " at 95%"
	}
	add("mean "+s.subject+ifSolved, all.Text("mean"), interval)
	if !all.isEstimated() {
		add("median"+ifSolved, all.Text("median"), "from "+all.Text("min")+" to "+all.Text("max"))
	}
	add("mean of all boards", all.Text("mean_bounds"), "as their bounds allow")
	return tiles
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
