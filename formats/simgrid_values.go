package formats

import (
	"fmt"
	"strconv"
	"strings"

	"schedlab/scenario"
	"schedlab/units"
)

// setPower reads a host's watts, which are listed for each power state as
// idle:busy, with or without a value for a light load between the two.
func setPower(m *scenario.Machine, e *element, state int) error {
	states := strings.Split(e.attribute("value"), ",")
	watts := strings.Split(states[min(state, len(states)-1)], ":")
	idle, idleErr := units.Parse(watts[0], units.Power)
	busy, busyErr := units.Parse(watts[len(watts)-1], units.Power)
	if state >= len(states) || len(watts) < 2 || idleErr != nil || busyErr != nil {
		return e.fail("value", "expected watts such as 100:120:200 for each power state")
	}
	m.IdlePower, m.BusyPower = idle/float64(m.Cores), busy/float64(m.Cores)
	return nil
}

// countRadical counts the numbers in a list such as "0-7,12", or "0-7;12" as SimGrid's manual has it.
func countRadical(radical string) (int, error) {
	count := 0
	for part := range strings.SplitSeq(strings.ReplaceAll(radical, ";", ","), ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseInt(strings.TrimSpace(from), 10, 32)
		last, lastErr := strconv.ParseInt(strings.TrimSpace(to), 10, 32)
		if firstErr != nil || lastErr != nil || last < first {
			return 0, fmt.Errorf("%.40q is neither a number nor a range such as 0-7", part)
		}
		count += int(last-first) + 1
	}
	return count, nil
}

// splitRates cuts a list of speeds or bandwidths. It refuses "1,5Gf", which SimGrid takes for 1f and 5Gf.
func splitRates(text string) ([]string, error) {
	const most = 1000
	rates := strings.SplitN(strings.ReplaceAll(text, ";", ","), ",", most)
	_, firstUnit := units.Split(rates[0])
	if _, lastUnit := units.Split(rates[len(rates)-1]); firstUnit == "" && lastUnit != "" {
		return nil, fmt.Errorf("%.40q is ambiguous: write a number like 1234.5, and give each in a list its unit", text)
	}
	return rates, nil
}

// parseFlops reads a speed such as "1.5Gf" or "2 gigaflops" as MIPS.
func parseFlops(text string) (float64, error) {
	number, unit := units.Split(text)
	for i, prefix := range []string{"", "kilo", "Mega", "Giga", "Tera", "Peta", "Exa"} {
		if unit == prefix[:min(1, len(prefix))]+"f" || unit == strings.ToLower(prefix)+"flops" || unit == "" {
			return units.Unit{Times: 1, Exponent: 3*i - 6}.Parse(number, units.Plain)
		}
	}
	return 0, fmt.Errorf("%.40q is not a speed such as 1Gf", text)
}

// readLink reads two attributes, of which either may be missing.
func readLink(e *element, bandwidth, latency string) (link platformLink, err error) {
	if rates := e.attribute(bandwidth); rates != "" {
		list, err := splitRates(rates) // a Wi-Fi link has several
		if err != nil {
			return link, e.fail(bandwidth, "%v", err)
		}
		text := list[0]
		bytesPerSecond := units.Unit{Times: 8}
		if link.bandwidth, err = bytesPerSecond.Parse(text, units.Bandwidth); err != nil {
			return link, e.fail(bandwidth, "%v", err)
		}
		if link.bandwidth <= 0 {
			return link, e.fail(bandwidth, "must be positive, not %.40s", text)
		}
	}
	if text := e.attribute(latency); text != "" {
		if strings.HasSuffix(text, "m") {
			text += "in"
		}
		if link.latency, err = units.Parse(text, units.Time); err != nil {
			return link, e.fail(latency, "%v", err)
		}
	}
	return link, nil
}
