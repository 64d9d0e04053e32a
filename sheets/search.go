package sheets

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"schedlab/fault"
	"schedlab/formats/tree"
	"schedlab/units"
)

// Search asks for some of a sheet's rows, in some order. It changes nothing:
// the order of a sheet is part of what is simulated.
type Search struct {
	Sheet  string `json:"sheet"`
	Text   string `json:"text,omitempty" doc:"Words that a row must all have, in any letter case. COLUMN=VALUE asks for a whole cell."`
	Sort   string `json:"sort,omitempty" doc:"A column's key, after a minus sign for descending order. Empty cells come last."`
	Offset int    `json:"offset,omitempty" minimum:"0"`
	Limit  int    `json:"limit" minimum:"1" maximum:"1000"`
	Pages  []Page `json:"pages,omitempty" doc:"Edited pages, to search in place of the stored ones."`
}

// Found is some of the rows that a search matches.
type Found struct {
	Total int   `json:"total" doc:"How many match."`
	Hits  []Hit `json:"hits"`
}

// Hit is a row and its place, from 0.
type Hit struct {
	Page  int `json:"page"`
	Row   int `json:"row"`
	Cells Row `json:"cells"`
}

// match is a row that was found. It does not keep the cells, since a million may match.
type match struct {
	page, row   int
	entry, part int // which row of which entry it is, unless its page was edited
	key         sortKey
}

// searcher makes one search of a table.
type searcher struct {
	*table
	terms  []term
	by     tree.Field // the zero value for the sheet's own order
	edited map[int][]Row
}

// Find searches all the pages of a sheet.
func (b *Book) Find(q Search) (*Found, error) {
	t, err := b.table(q.Sheet, 0)
	if err != nil {
		return nil, err
	}
	column, descending := strings.CutPrefix(q.Sort, "-")
	s := &searcher{table: t, terms: t.termsOf(q.Text), edited: map[int][]Row{}}
	var known bool
	if s.by, known = t.column(column); !known && column != "" {
		return nil, fault.At(fault.Place{Key: "sort"}, "%s", fault.Unknown("column", column, tree.Keys(t.columns())))
	}
	for _, page := range q.Pages {
		if page.Sheet == q.Sheet {
			s.edited[page.Number] = page.Rows
		}
	}

	matches := s.scanAll()
	if column != "" {
		slices.SortFunc(matches, func(a, b match) int {
			return cmp.Or(a.key.compare(b.key, descending), a.page-b.page, a.row-b.row)
		})
	}
	found := &Found{Total: len(matches), Hits: []Hit{}}
	rest := matches[min(q.Offset, len(matches)):]
	for _, m := range rest[:min(q.Limit, len(rest))] {
		found.Hits = append(found.Hits, Hit{m.page, m.row, s.cells(m)})
	}
	return found, nil
}

// scanAll scans the pages side by side, since writing their cells is what takes time.
func (s *searcher) scanAll() []match {
	byPage := make([][]match, s.pages())
	var scanning errgroup.Group
	scanning.SetLimit(runtime.GOMAXPROCS(0))
	for page := range byPage {
		scanning.Go(func() error {
			byPage[page] = s.scan(page)
			return nil
		})
	}
	_ = scanning.Wait() // None fails.
	return slices.Concat(byPage...)
}

func (s *searcher) scan(page int) (matches []match) {
	next := 0
	consider := func(entry int, rows []Row) {
		for part, row := range rows {
			if s.accepts(row) {
				matches = append(matches, match{page, next, entry, part, sortKeyOf(s.by, row[s.by.Key])})
			}
			next++
		}
	}
	if rows, edited := s.edited[page]; edited {
		consider(0, rows)
		return matches
	}
	for entry := range s.entriesOn(page) {
		consider(entry, s.rows(entry))
	}
	return matches
}

func (s *searcher) cells(m match) Row {
	if rows, edited := s.edited[m.page]; edited {
		return rows[m.row]
	}
	return s.rows(m.entry)[m.part]
}

func (s *searcher) accepts(row Row) bool {
	return !isBlank(row) && !slices.ContainsFunc(s.terms, func(t term) bool { return !t.isIn(row) })
}

// term is one word of a search, in lower case: part of any cell or, if it has a column, the whole of that one.
type term struct {
	column tree.Field
	text   string
}

func (t *table) termsOf(text string) (terms []term) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		name, value, equates := strings.Cut(word, "=")
		if column, known := t.column(name); known && equates {
			terms = append(terms, term{column, value})
		} else {
			terms = append(terms, term{text: word})
		}
	}
	return terms
}

func (t term) isIn(row Row) bool {
	if t.column.Key != "" {
		return sortKeyOf(t.column, row[t.column.Key]) == sortKeyOf(t.column, t.text)
	}
	for _, text := range row {
		if strings.Contains(strings.ToLower(text), t.text) {
			return true
		}
	}
	return false
}

// sortKey is a cell's value: its number if it has one, in the column's bare unit, and otherwise its text.
type sortKey struct {
	number float64
	text   string
}

// blank is the key of an empty cell.
var blank = sortKey{number: math.Inf(1)}

func sortKeyOf(column tree.Field, text string) sortKey {
	if text = strings.TrimSpace(text); text == "" {
		return blank
	}
	if isNumeric(column) {
		if number, err := units.Parse(text, column.Unit); err == nil {
			return sortKey{number: number}
		}
	}
	return sortKey{math.MaxFloat64, units.NameKey(text)}
}

// compare puts empty cells last in either direction.
func (k sortKey) compare(other sortKey, descending bool) int {
	order := cmp.Or(cmp.Compare(k.number, other.number), strings.Compare(k.text, other.text))
	if descending && k != blank && other != blank {
		return -order
	}
	return order
}
