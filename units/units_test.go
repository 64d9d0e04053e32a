package units_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"schedlab/units"
)

func TestParse(t *testing.T) {
	for q, cases := range map[units.Quantity]map[string]float64{
		units.Bytes:     {"15 GB": 15e9, "1.1GB": 1.1e9, "2 KiB": 2048, "3 KB": 3000, "4 mb": 4e6, " 1e3 ": 1000, "1.5e-3 kB": 1.5},
		units.Bandwidth: {"100 Mbit/s": 1e8, "5 mbps": 5e6, "1 MBps": 8e6, "1 MB/s": 8e6, "1 Mb/s": 1e6, "2 GBIT/S": 2e9},
		units.Time:      {"2.5 h": 9000, "0.1 ms": 1e-4, "1.1 min": 66, "-2 s": -2, "3 Days": 259200},
	} {
		for text, want := range cases {
			if got, err := units.Parse(text, q); got != want || err != nil {
				t.Errorf("%q gave %v, %v; want %v", text, got, err, want)
			}
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, cause := range map[string]string{
		"": "not a number", "NaN": "not a number", "inf": "not a number", "1,5": "1234.5", "1.2.3": "not a number", "-": "not a number",
		"1e999": "too large", "3 s": "not a unit of bytes", "1 Gb": "ambiguous", "0x10": "not a unit",
	} {
		if v, err := units.Parse(text, units.Bytes); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, %v; want an error with %q", text, v, err, cause)
		}
	}
}

func TestParseRoundsAsStrconvDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.StringMatching(`[0-9]{1,20}(\.[0-9]{0,24})?`).Draw(t, "number")
		for unit, exponent := range map[string]string{"": "", " ms": "e-3", " ns": "e-9"} {
			want, _ := strconv.ParseFloat(number+exponent, 64)
			if got, err := units.Parse(number+unit, units.Time); got != want || err != nil {
				t.Fatalf("%s%s gave %v, %v; want %v", number, unit, got, err, want)
			}
		}
	})
}

func TestShow(t *testing.T) {
	for got, want := range map[string]string{
		units.Show(15e9, units.Bytes): "15 GB", units.Show(0.01, units.Time): "10 ms", units.Show(0, units.Time): "0 s",
		units.Show(1234567, units.Bandwidth): "1.235 Mbit/s", units.Show(123456.7, units.Plain): "123457",
		units.Exact(9000, units.Time): "2.5 h", units.Exact(100, units.Time): "100 s", units.Bare(math.Copysign(0, -1)): "0",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestExactReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.Float64Range(0, 1e30).Draw(t, "v")
		q := rapid.SampledFrom([]units.Quantity{units.Plain, units.Time, units.Bytes, units.Bandwidth}).Draw(t, "quantity")
		if got, err := units.Parse(units.Exact(v, q), q); got != v || err != nil {
			t.Fatalf("%q gave %v, %v; want %v", units.Exact(v, q), got, err, v)
		}
	})
}

func TestWords(t *testing.T) {
	if got := units.Capitalised("é, " + units.Plural(1, "task") + " of " + units.Plural(1_002_003, "task")); got != "É, 1 task of 1,002,003 tasks" {
		t.Error(got)
	}
	names := []string{"t", "t2", "T9", "t010", "t11", "t-1", "u"}
	if !slices.IsSortedFunc(names, func(a, b string) int { return strings.Compare(units.NameKey(a), units.NameKey(b)) }) {
		t.Errorf("%q are not in order", names)
	}
}
