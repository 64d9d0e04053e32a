package charts

import (
	"fmt"
	"math"
	"slices"

	echarts "github.com/go-echarts/go-echarts/v2/charts"

	"schedlab/units"
)

const maxBins = 16

// histogram counts tasks by a value that is not negative, in round classes that
// grow geometrically if most values are far below the largest. It returns nothing
// if all values are the same.
func histogram(f Figure, quantity string, values []float64) []Figure {
	if len(values) == 0 || slices.Min(values) == slices.Max(values) {
		return nil
	}
	tops, whole := binTops(values), allWhole(values)
	counts := make([]int, len(tops))
	for _, v := range values {
		bin, _ := slices.BinarySearch(tops, v)
		counts[min(bin, len(tops)-1)]++
	}
	labels, marks := make([]string, len(tops)), make([]Mark, len(tops))
	for i, top := range tops {
		labels[i] = "≤ " + short(top)
		class := "up to " + units.Round(top)
		if top == 0 || whole && (top == 1 || i > 0 && top-tops[i-1] == 1) {
			labels[i], class = units.Round(top), units.Round(top)
		} else if i > 0 {
			class = "over " + units.Round(tops[i-1]) + ", " + class
		}
		marks[i].Tip = fmt.Sprintf("%s: %s\n%d of %d tasks (%.3g%%)", quantity, class, counts[i], len(values), 100*float64(counts[i])/float64(len(values)))
	}
	p := newPlot(f, axis{quantity, labels}, axis{title: "tasks"})
	p.base.YAxisList[0].MinInterval = 1
	p.add(echarts.SingleSeries{Type: "bar", Data: counts, Color: colourOf(0), BarCategoryGap: "12%"}, marks)
	return []Figure{p.figure()}
}

// binTops returns the highest value of each class. Zero has a class of its own.
func binTops(values []float64) []float64 {
	var tops []float64
	least, most, sum, positive := math.Inf(1), slices.Max(values), 0.0, 0.0
	for _, v := range values {
		if v > 0 {
			least, sum, positive = min(least, v), sum+v, positive+1
		} else {
			tops = []float64{0}
		}
	}
	least = max(least, most*1e-7)
	if most > 30*least && most > 5*sum/positive {
		for top := roundUp(least, 1, 3); ; top = roundUp(top*1.5, 1, 3) {
			if tops = append(tops, top); top >= most {
				return tops
			}
		}
	}
	width := roundUp(max(most-least, most/100)/maxBins, 1, 2, 5)
	if allWhole(values) {
		width = max(width, 1)
	}
	for n := math.Ceil(least / width); n <= math.Ceil(most/width); n++ {
		tops = append(tops, n*width)
	}
	return tops
}

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Floor(v) })
}

// roundUp returns the least number not below v that is one of the digits times a power of ten.
func roundUp(v float64, digits ...float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(max(v, 1e-300))))
	for _, digit := range digits {
		if digit*power >= v {
			return digit * power
		}
	}
	return 10 * power
}

// short writes a round number in few characters.
func short(v float64) string {
	for i, prefix := range []string{"T", "G", "M", "k"} {
		if size := math.Pow(1000, float64(4-i)); v >= size {
			return units.Round(v/size) + prefix
		}
	}
	return units.Round(v)
}
