package report

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/report/internal/picture"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

//go:embed style.css
var style string

// document lays the page out. It avoids html/template, whose reflection makes the linker keep every method in the program.
func (p *page) document() g.Node {
	return h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.Link(h.Rel("icon"), h.Href("data:,")), // or browsers ask for one
			h.TitleEl(text(fmt.Sprintf("%s: %s report", p.title(), p.name))),
			h.StyleEl(g.Raw(style)),
		),
		h.Body(
			h.Header(
				h.H1(h.Small(text("boardmill report: "+p.subtitle())), text(p.title())),
				g.Map(p.warnings(), func(warning string) g.Node { return h.P(h.Class("warning"), text(warning)) }),
				h.Dl(p.headlines()),
				h.Pre(h.Title("The commands that reproduce these results"), p.commands()),
			),
			h.Main(
				section(p.heading(), gallery(p.subjectGallery)),
				section("Distributions by "+p.kind(), p.panelGrid()),
				section("Effort and timeouts", notes(p.effortRemarks()...), gallery(p.effortGallery)),
				section("Boards that stand out", p.boardGrid()),
				section(p.heading()+" by "+p.kind(), p.subjectListing()),
				section("Effort by "+p.kind(), p.effortListing()),
			),
		),
	))
}

// text is escaped, and shows all that is in it: a file's name may hold any bytes.
func text(content string) g.Node { return g.Text(figure.Visible(content)) }

// section is left out if it has no content.
func section(title string, content ...g.Node) g.Node {
	hasContent := slices.ContainsFunc(content, func(n g.Node) bool { return n != nil })
	return g.If(hasContent, h.Section(h.H2(text(title)), g.Group(content)))
}

func gallery(charts []chart) g.Node {
	charts = slices.DeleteFunc(slices.Clone(charts), func(c chart) bool { return c.isIdle })
	return g.If(len(charts) > 0, h.Div(h.Class("charts"), g.Map(charts, func(c chart) g.Node {
		return h.Figure(h.Class("chart"), g.Raw(c.drawing), h.FigCaption(h.B(text(c.title+".")), text(" "+c.caption)))
	})))
}

func (p *page) panelGrid() g.Node {
	caption := fmt.Sprintf("Share of %ss against %s, for %d of %s. Each has its own scales.",
		p.counted(), p.subject, len(p.panelCharts), countOf(int64(len(p.samples)), p.kind()))
	if len(p.census) > 0 {
		caption += " Lines are the census of 5x5 boards."
	}
	return g.If(slices.ContainsFunc(p.panelCharts, func(c chart) bool { return !c.isIdle }), g.Group{
		h.Div(h.Class("panels"), g.Map(p.panelCharts, func(c chart) g.Node {
			return h.Figure(h.FigCaption(h.B(text(c.title)), text(" "+c.caption)), g.Raw(c.drawing))
		})),
		notes(caption),
	})
}

func notes(remarks ...string) g.Node {
	joined := strings.Join(remarks, " ")
	return g.If(joined != "", h.P(h.Class("note"), text(joined)))
}

func (p *page) commands() (lines g.Group) {
	for _, run := range p.Runs {
		for line := range strings.SplitSeq(run.Command(run.Dir), "\n") {
			lines = append(lines, text(line), g.Text("\n"))
		}
	}
	return lines[:len(lines)-1]
}

func (p *page) boardGrid() g.Node {
	return g.If(len(p.boards) > 0, g.Group{
		h.Div(h.Class("boards"), g.Map(p.boards, func(e exhibit) g.Node {
			isStrip := e.row.Setting.Width > max(16, 3*e.row.Setting.Height)
			return h.Figure(g.If(isStrip, h.Class("strip")), g.Raw(e.drawing),
				h.FigCaption(h.B(text(e.title)), text(e.caption), h.Br(), text(e.origin)))
		})),
		h.P(h.Class("note"), g.Map(p.puzzle.legend, func(key picture.Key) g.Node {
			return g.Group{h.Span(h.I(h.Style("background:"+key.Colour)), text(key.Meaning)), text(" ")}
		}), h.Code(text("boardmill show DIR ID --svg FILE")), text(" draws any board.")),
	})
}

func (t table) node() g.Node {
	line := func(cell func(...g.Node) g.Node, cells []string) g.Node {
		return h.Tr(g.Map(cells, func(content string) g.Node { return cell(text(content)) }))
	}
	return h.Div(h.Class("table"), h.TabIndex("0"), h.Table(
		h.THead(line(h.Th, t.headings)),
		h.TBody(g.Map(t.rows, func(cells []string) g.Node { return line(h.Td, cells) })),
	))
}
