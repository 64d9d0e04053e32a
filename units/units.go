// Package units reads and shows numbers with units, such as "15 GB" and "2.5 h".
package units

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Quantity is what a number measures: the value of a struct tag `unit`.
type Quantity string

// The quantities. A bare number is in the unit named beside each.
const (
	Plain     Quantity = ""          // takes no unit
	Time      Quantity = "time"      // seconds
	Length    Quantity = "length"    // MI
	Speed     Quantity = "speed"     // MIPS
	Bytes     Quantity = "bytes"     // bytes
	Bandwidth Quantity = "bandwidth" // bit/s
	Power     Quantity = "power"     // watts
	Energy    Quantity = "energy"    // joules
	Frequency Quantity = "frequency" // MHz
)

// Unit is Times × 10^Exponent of a quantity's bare unit. The two are kept apart
// so that "1.1 GB" and "1100000000" are the very same number.
type Unit struct {
	Times    uint64
	Exponent int
}

// One is the unit of a bare number.
var One = Unit{Times: 1}

// named is a unit with its spellings, the usual one first.
type named struct {
	Unit
	names []string
	shown bool // Show may choose it
}

// known lists the units of each quantity; those that Show chooses ascend.
var known = sync.OnceValue(func() map[Quantity][]named {
	shown := func(times uint64, exponent int, names ...string) named {
		return named{Unit{times, exponent}, names, true}
	}
	other := func(times uint64, exponent int, names ...string) named {
		return named{Unit{times, exponent}, names, false}
	}
	all := map[Quantity][]named{
		Time: {
			other(1, -12, "ps"), other(1, -9, "ns"), shown(1, -6, "µs", "μs", "us"), shown(1, -3, "ms", "msec", "millisecond", "milliseconds"),
			shown(1, 0, "s", "sec", "secs", "second", "seconds"), shown(60, 0, "min", "mins", "minute", "minutes"),
			shown(3600, 0, "h", "hr", "hrs", "hour", "hours"), shown(86400, 0, "d", "day", "days"),
			other(7*86400, 0, "w", "week", "weeks"),
		},
		Length:    {shown(1, 0, "MI"), other(1, 3, "GI", "kMI"), other(1, 6, "TI")},
		Speed:     {shown(1, 0, "MIPS", "MI/s"), other(1, 3, "GIPS", "GI/s")},
		Power:     {other(1, -3, "mW"), shown(1, 0, "W", "watt", "watts"), shown(1, 3, "kW"), shown(1, 6, "MW")},
		Energy:    {shown(1, 0, "J"), shown(1, 3, "kJ"), shown(1, 6, "MJ"), shown(1, 9, "GJ"), other(36, 2, "Wh"), other(36, 5, "kWh")},
		Frequency: {shown(1, 0, "MHz", "MIPS"), shown(1, 3, "GHz")},
	}
	for i, p := range []string{"", "k", "M", "G", "T", "P"} {
		all[Bytes] = append(all[Bytes], shown(1, 3*i, p+"B", p+"byte", p+"bytes"))
		all[Bandwidth] = append(all[Bandwidth],
			shown(1, 3*i, p+"bit/s", p+"bits/s", p+"bps", p+"b/s", p+"bit", p+"baud"),
			other(8, 3*i, p+"B/s", p+"Bps", p+"byte/s", p+"bytes/s"))
	}
	for i, p := range []string{"Ki", "Mi", "Gi", "Ti", "Pi"} {
		times := uint64(1024) << (10 * i)
		all[Bytes] = append(all[Bytes], other(times, 0, p+"B"))
		all[Bandwidth] = append(all[Bandwidth],
			other(times, 0, p+"bit/s", p+"bps"), other(8*times, 0, p+"B/s", p+"Bps"))
	}
	return all
})

// Lookup returns the unit of that name. Letter case matters only where it tells
// two units apart, as in Mb/s and MB/s.
func Lookup(name string, q Quantity) (Unit, error) {
	spelt := name
	switch {
	case strings.HasPrefix(name, "K") && !strings.HasPrefix(name, "Ki"):
		spelt = "k" + name[1:]
	case q == Bandwidth && name == strings.ToLower(name) && strings.HasSuffix(name, "bps"):
		spelt = strings.TrimSuffix(name, "bps") + "bit/s"
	}
	var alike []named
	for _, u := range known()[q] {
		if slices.Contains(u.names, spelt) {
			return u.Unit, nil
		}
		if slices.ContainsFunc(u.names, func(n string) bool { return strings.EqualFold(n, spelt) }) {
			alike = append(alike, u)
		}
	}
	switch {
	case len(alike) > 1:
		return One, fmt.Errorf("the unit %q is ambiguous: write %s or %s", name, alike[0].names[0], alike[1].names[0])
	case len(alike) == 1 && q == Bytes && strings.HasSuffix(name, "b") && name != strings.ToLower(name):
		return One, fmt.Errorf("the unit %q is ambiguous: it means bits, so write %s for bytes", name, alike[0].names[0])
	case len(alike) == 1:
		return alike[0].Unit, nil
	case len(known()[q]) == 0:
		return One, fmt.Errorf("it takes a bare number, with no unit such as %q", name)
	}
	var usual []string
	for _, u := range known()[q] {
		if u.shown {
			usual = append(usual, u.names[0])
		}
	}
	return One, fmt.Errorf("%q is not a unit of %s, such as %s", name, q, strings.Join(usual, ", "))
}

// QuantityOf returns what a number such as "2 min" measures, by its unit. That is
// Plain if it has no unit that is known.
func QuantityOf(text string) Quantity {
	number, unit := Split(text)
	if number == "" {
		return Plain
	}
	all := []Quantity{Time, Length, Speed, Bytes, Bandwidth, Power, Energy, Frequency}
	for _, q := range all { // the very spelling comes first: W is not w
		if slices.ContainsFunc(known()[q], func(u named) bool { return slices.Contains(u.names, unit) }) {
			return q
		}
	}
	for _, q := range all {
		if _, err := Lookup(unit, q); err == nil {
			return q
		}
	}
	return Plain
}

// Base returns the name of the unit that a bare number is in, or "".
func Base(q Quantity) string {
	for _, u := range known()[q] {
		if u.Unit == One {
			return u.names[0]
		}
	}
	return ""
}
