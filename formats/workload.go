package formats

import (
	"cmp"
	"fmt"
	"strings"

	"schedlab/fault"
	"schedlab/formats/tree"
	"schedlab/scenario"
	"schedlab/units"
)

// ReferenceSpeed is the speed, in MIPS, at which a format's run times in seconds are taken.
const ReferenceSpeed = 1000

// workload returns an empty application in an outside format.
func workload(format string) *Document {
	doc := New()
	doc.Given, doc.Format = Application, format
	return doc
}

// imply gives a workload the testbed that it was recorded on.
func (d *Document) imply(resources ...scenario.Resource) {
	d.Implied = true
	d.Scenario.Testbed = scenario.Testbed{Network: scenario.NoNetwork, Resources: resources}
}

// cluster returns a space-shared resource of the reference speed.
func cluster(name string, cores int) scenario.Resource {
	return scenario.Resource{Name: name, Machines: []scenario.Machine{{Cores: cores, Speed: ReferenceSpeed}}}
}

// atLines locates paths that begin with the position of a row, given each row's line.
func atLines(file string, lines []int32) locator {
	return func(path tree.Path) fault.Place {
		if i := position(path); i >= 0 && i < len(lines) {
			return fault.Place{File: file, Line: int(lines[i])}
		}
		return fault.Place{File: file}
	}
}

func tooMany(file string, limit int, things string) error {
	return fault.New(fault.Limit, "%s holds more than the limit of %d %s", cmp.Or(file, "this"), limit, things)
}

// appendNumbers appends the numbers of a line that has spaces between them.
func appendNumbers(numbers []float64, line []byte) ([]float64, error) {
	text := view(line)
	for {
		start := 0
		for start < len(text) && text[start] <= ' ' {
			start++
		}
		if text = text[start:]; text == "" {
			return numbers, nil
		}
		v, n := units.One.Scan(text)
		if strings.HasPrefix(text, "-1") { // half of the values of a trace
			v, n = -1, len("-1")
		}
		if n < len(text) && text[n] > ' ' {
			if n = strings.IndexFunc(text, func(r rune) bool { return r <= ' ' }); n < 0 {
				n = len(text)
			}
			var err error
			if v, err = units.Parse(text[:n], units.Plain); err != nil {
				return numbers, fmt.Errorf("%.40q is not a number", text[:n])
			}
		}
		numbers, text = append(numbers, v), text[n:]
	}
}
