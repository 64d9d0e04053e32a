package table

import (
	"math"
	"strings"

	"schedlab/fault"
)

// lastRow is what may show that a table ends with a total.
type lastRow struct {
	label   string // its first cell that is not empty
	unnamed int    // how many rows of the table have no name
	isNamed bool
}

func (t *Table) noteLabels(b *Block) {
	name := t.Find(t.Layout.Name)
	for row := 0; name >= 0 && row < b.Rows; row++ {
		if t.last.isNamed = b.Cell(row, name) != ""; !t.last.isNamed {
			t.last.unnamed++
		}
	}
	for i := 0; b.Rows > 0 && i < len(t.Columns); i++ {
		if cell := b.Cell(b.Rows-1, i); cell != "" && t.Columns[i].Header != "" {
			t.last.label = strings.Clone(cell)
			break
		}
	}
}

// CheckTotal refuses a last row that sums up the others: by its value, and by its
// label or by being the only one with no name.
func (t *Table) CheckTotal(rows int, value func(row int) float64) error {
	const tolerance = 1e-3
	if rows < 2 {
		return nil
	}
	divisor := 1.0
	switch strings.ToLower(strings.TrimRight(t.last.label, ":")) {
	case "total", "totals", "grand total", "sum", "gesamt", "gesamtergebnis", "ergebnis", "summe", "somme", "total général",
		"total general", "total geral", "totale", "totaal", "suma", "soma", "итог", "итого", "合计", "总计", "汇总", "合計", "集計", "합계", "총계", "요약":
	case "average", "mean", "avg", "mittelwert", "durchschnitt", "moyenne", "media", "média", "promedio", "среднее", "平均", "평균":
		divisor = float64(rows - 1)
	default:
		if t.last.isNamed || t.last.unnamed != 1 || rows < 3 {
			return nil
		}
	}
	sum := 0.0
	for i := range rows - 1 {
		sum += value(i) / divisor
	}
	if sum == 0 || math.Abs(sum-value(rows-1)) > tolerance*sum {
		return nil
	}
	return fault.At(t.index.Place(rows-1), "%q looks like the total or the mean of the rows above: delete it or, if it is a %s, give it another name",
		t.last.label, t.Layout.Noun)
}
