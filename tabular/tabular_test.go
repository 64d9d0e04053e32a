package tabular

import (
	"slices"
	"strings"
	"testing"
)

func TestUsersTextStaysTextInTables(t *testing.T) {
	table := Table{Title: "50% & more", Header: []string{"=name", "p"}, Rows: [][]Entry{
		{Text("@a_b\n{\\x}"), Rounded(1.234e-9, 2)}, {Text("[c]"), Number(-1.0 / 3)},
	}}
	var csv, latex, text strings.Builder
	if table.WriteCSV(&csv) != nil || table.WriteLaTeX(&latex) != nil || table.WriteText(&text) != nil {
		t.Fatal("writing failed")
	}
	if want := "'=name,p\n\"'@a_b\n{\\x}\",1.234e-09\n[c],-0.3333333333333333\n"; csv.String() != want {
		t.Errorf("the CSV is %q", csv.String())
	}
	for _, want := range []string{`\caption{50\% \& more}`, `{lr}`, `@a\_b \{\textbackslash{}x\} & $1.2 \times 10^{-9}$ \\`, `{[}c{]} & $-0.33333$ \\`} {
		if !strings.Contains(latex.String(), want) {
			t.Errorf("no %s in\n%s", want, latex.String())
		}
	}
	if want := "50% & more\n=name             p\n@a_b {\\x}   1.2e-09\n[c]        -0.33333\n"; text.String() != want {
		t.Errorf("the text is\n%s", text.String())
	}
}

func TestLaTeXOfALongTableWithUnits(t *testing.T) {
	row := []Entry{{Text: "1 byte", Value: 1, Number: true}, Text("α≤1")}
	var latex strings.Builder
	if err := (Table{Header: []string{"a", "b"}, Rows: slices.Repeat([][]Entry{row}, rowsOnPage+1)}).WriteLaTeX(&latex); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{`1 byte & $\alpha$$\leq$1 \\`: rowsOnPage + 1, `\begin{table}`: 2, "a & b": 2, "(continued)": 1} {
		if got := strings.Count(latex.String(), part); got != want {
			t.Errorf("%s stands %d times, want %d", part, got, want)
		}
	}
}
