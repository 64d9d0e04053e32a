// Package charts turns analyses, runs and workloads into figures: options for
// Apache ECharts, with the words and links of each mark. It draws nothing
// itself; web/static/js/figure.js does, on pages and in reports.
//
// Series differ in symbol and dash as well as colour, so that figures survive
// grey print. No formatter is made from users' text.
package charts

import (
	"encoding/json"
	"slices"

	echarts "github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"schedlab/gantt"
)

// Figure is one chart.
type Figure struct {
	ID      string          `json:"id" doc:"Unique among the figures of one answer, and fit for a file name."`
	Title   string          `json:"title"`
	Caption string          `json:"caption"`
	Wide    bool            `json:"wide" doc:"Whether it wants the page's whole width."`
	Option  json.RawMessage `json:"option" doc:"An option of Apache ECharts."`
	Marks   [][]Mark        `json:"marks" doc:"By series and position in its data; null for a series that has none."`
}

// Mark is what one piece of data says when pointed at, and where it leads.
type Mark struct {
	Tip  string `json:"tip" doc:"Lines of plain text."`
	Cell *Cell  `json:"cell,omitempty" doc:"The runs behind it."`
}

// Cell names one algorithm's repetitions at one point of an experiment.
type Cell struct {
	Point     int `json:"point"`
	Algorithm int `json:"algorithm"`
}

// plot is a figure in the making.
type plot struct {
	Figure
	base   *echarts.BaseConfiguration
	legend []string
}

// axis is a title and, unless the axis is numeric, its categories.
type axis struct {
	title      string
	categories []string
}

func (a axis) kind() string {
	if a.categories != nil {
		return "category"
	}
	return "value"
}

// newPlot starts a figure with two axes.
func newPlot(f Figure, x, y axis) *plot {
	base := &echarts.NewLine().BaseConfiguration
	labels := opts.AxisLabel{HideOverlap: opts.Bool(true), Width: 140, Overflow: "truncate"}
	base.XAxisList = []opts.XAxis{{
		Type: x.kind(), Name: x.title, NameLocation: "middle", NameGap: 28, Data: x.categories, Scale: opts.Bool(true),
		AxisLabel: new(labels), SplitLine: &opts.SplitLine{Show: opts.Bool(false)},
	}}
	base.YAxisList = []opts.YAxis{{Type: y.kind(), Name: y.title, NameLocation: "middle", NameGap: 36, Data: y.categories, AxisLabel: new(labels)}}
	base.GridList = []opts.Grid{{Left: "24", Right: "24", Top: "16", Bottom: "16"}} // ECharts adds room for labels
	return &plot{Figure: f, base: base}
}

// add appends a series. One that has a name is in the legend.
func (p *plot) add(s echarts.SingleSeries, marks []Mark) {
	p.base.MultiSeries = append(p.base.MultiSeries, s)
	p.Marks = append(p.Marks, marks)
	if n := len(p.legend); s.Name != "" && (n == 0 || p.legend[n-1] != s.Name) {
		p.legend = append(p.legend, s.Name)
	}
}

// figure finishes the plot. Its numbers are finite, so encoding cannot fail.
func (p *plot) figure() Figure {
	shown := len(p.legend) > 1
	p.base.Legend = opts.Legend{Show: opts.Bool(shown), Top: "0", Data: p.legend}
	if shown && p.base.MultiSeries[0].Type != "line" {
		p.base.ItemWidth = 14 // of the legend, whose symbols are then as wide as they are high
	}
	if shown && len(p.base.GridList) > 0 {
		p.base.GridList[0].Top = "44"
	}
	p.base.Animation = opts.Bool(false)
	p.Option, _ = json.Marshal(p.base.JSON())
	return p.Figure
}

var (
	symbols = []string{"circle", "rect", "triangle", "diamond", "emptyCircle", "emptyRect", "emptyTriangle"}
	dashes  = []string{"solid", "dashed", "dotted"}
	colours = slices.Concat(gantt.Palette, []string{"#8a8a8a", "#d55e00", "#17becf", "#c2418c"})
)

func colourOf(i int) string { return colours[i%len(colours)] }

// styled returns a series of a kind, such as "line", in the ith style.
func styled(kind, name string, i int) echarts.SingleSeries {
	return echarts.SingleSeries{
		Type: kind, Name: name, Symbol: symbols[i%len(symbols)], SymbolSize: 8,
		ItemStyle: &opts.ItemStyle{Color: colourOf(i)},
		LineStyle: &opts.LineStyle{Color: colourOf(i), Width: 2, Type: dashes[i%len(dashes)]},
	}
}

// xy is a point of a series.
type xy = [2]float64

// curve returns a line through points that are too many for symbols.
func curve(name string, i int, points []xy) echarts.SingleSeries {
	s := styled("line", name, i)
	s.Symbol, s.Data = "none", points
	return s
}

// stride returns the step that takes at most limit of n things.
func stride(n, limit int) int { return max(1, (n+limit-1)/limit) }
