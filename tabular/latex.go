package tabular

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// rowsOnPage is as many rows as fit in one float. LaTeX would drop the rest off the page.
const rowsOnPage = 38

// WriteLaTeX writes the table as a float, or as one for each page that it fills.
// It is scaled down if it is wider than the text.
func (t Table) WriteLaTeX(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, `% Needs \usepackage{booktabs,graphicx}`)
	alignment := bytes.Repeat([]byte{'l'}, len(t.Header))
	for i := range alignment {
		if t.Numeric(i) {
			alignment[i] = 'r'
		}
	}
	page := t
	for first := 0; first == 0 || first < len(t.Rows); first += rowsOnPage {
		if first > 0 {
			page.Title = t.Title + " (continued)"
			fmt.Fprintln(out, `\clearpage\addtocounter{table}{-1}`)
		}
		page.Rows = t.Rows[first:min(first+rowsOnPage, len(t.Rows))]
		page.writeFloat(out, string(alignment))
	}
	return out.Flush()
}

func (t Table) writeFloat(out io.Writer, alignment string) {
	const (
		opening = `\begin{table}
  \centering
  \caption{%s}
  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
  \begin{tabular}{%s}
    \toprule
`
		closing = `    \bottomrule
  \end{tabular}}
\end{table}
`
	)
	writeRow := func(row []Entry) {
		cells := make([]string, len(row))
		for i, e := range row {
			cells[i] = e.latex()
		}
		fmt.Fprintf(out, "    %s \\\\\n", strings.Join(cells, " & "))
	}
	fmt.Fprintf(out, opening, Text(t.Title).latex(), alignment)
	writeRow(t.headerRow())
	fmt.Fprintln(out, `    \midrule`)
	for _, row := range t.Rows {
		writeRow(row)
	}
	fmt.Fprint(out, closing)
}

// latex sets a bare number as mathematics, and all else as text.
func (e Entry) latex() string {
	if _, err := strconv.ParseFloat(e.Text, 64); !e.Number || err != nil {
		return latexEscapes().Replace(Printable(e.Text))
	}
	if digits, exponent, found := strings.Cut(strings.ToLower(e.Text), "e"); found {
		power, _ := strconv.Atoi(exponent) // it is part of a number
		return fmt.Sprintf(`$%s \times 10^{%d}$`, digits, power)
	}
	return "$" + e.Text + "$"
}

// latexEscapes keeps text as it is. It braces [ and *, which would be arguments of
// the \\ before them, and names the usual Greek letters and signs that pdfLaTeX lacks.
var latexEscapes = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{
		`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
		`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`,
		`|`, `\textbar{}`, `[`, `{[}`, `]`, `{]}`, `*`, `{*}`, `--`, `-{}-{}`, `"`, `\texttt{"}`, `−`, `$-$`,
	}
	const signs = `αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu µmu νnu ξxi πpi
		ρrho σsigma τtau υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega
		≤leq ≥geq ≠neq ≈approx ∞infty`
	for sign := range strings.FieldsSeq(signs) {
		_, size := utf8.DecodeRuneInString(sign)
		pairs = append(pairs, sign[:size], `$\`+sign[size:]+`$`)
	}
	return strings.NewReplacer(pairs...)
})
