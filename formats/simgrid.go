package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"schedlab/fault"
	"schedlab/formats/table"
	"schedlab/scenario"
)

// platform reads a SimGrid platform. A host becomes a resource, and a cluster
// one resource with many machines. SimGrid's routes have no counterpart: each
// resource keeps only the link that lies next to it.
type platform struct {
	file      string
	resources []scenario.Resource
	lines     []int32
	current   *scenario.Resource // what a <prop> belongs to
	state     int                // its initial power state
	links     map[string]platformLink
	nextTo    map[string]string // the link next to each host
	from, to  string            // the ends of the open <route>, unless they have their links
	tally
}

type platformLink struct{ bandwidth, latency float64 }

func newPlatform(file string) *platform {
	return &platform{file: file, links: map[string]platformLink{}, nextTo: map[string]string{}}
}

func (p *platform) visit(e *element) (err error) {
	if e.attribute("availability_file", "speed_file", "state_file", "bandwidth_file", "latency_file") != "" {
		p.add("traces of speed, bandwidth, latency or state left out")
	}
	switch e.name {
	case "zone", "AS":
	case "host", "peer", "cluster", "cabinet":
		return p.addResource(e)
	case "prop":
		return p.addProperty(e)
	case "link":
		p.add("links left out, unless they lie next to a host")
		p.links[e.attribute("id")], err = readLink(e, "bandwidth", "latency")
	case "host_link":
		p.nextTo[e.attribute("id")] = e.attribute("up")
	case "route":
		p.add("routes left out")
		p.beginRoute(e.attribute("src"), e.attribute("dst"))
	case "link_ctn":
		if e.parent == "route" {
			p.extendRoute(e.attribute("id"))
		}
	case "zoneRoute", "ASroute", "bypassRoute", "bypassZoneRoute", "bypassASroute":
		p.add("routes left out")
	case "include":
		return e.fail("file", "other files cannot be included: put their content here")
	default:
		p.leaveOut(e)
	}
	return err
}

func (p *platform) beginRoute(from, to string) {
	p.from, p.to = "", ""
	if from != to && p.nextTo[from] == "" {
		p.from = from
	}
	if from != to && p.nextTo[to] == "" {
		p.to = to
	}
}

// extendRoute gives a route's first link to its source, and its last to its destination.
func (p *platform) extendRoute(link string) {
	if p.from != "" {
		p.nextTo[p.from], p.from = link, ""
	}
	if p.to != "" {
		p.nextTo[p.to] = link
	}
}

func (p *platform) addProperty(e *element) error {
	r, name, value := p.current, strings.Clone(e.attribute("id")), strings.Clone(e.attribute("value"))
	if r == nil || !slices.Contains([]string{"host", "peer", "cluster"}, e.parent) {
		p.add("properties of other things than hosts and clusters left out")
		return nil
	}
	if r.Attributes == nil {
		r.Attributes = map[string]string{}
	}
	if r.Attributes[name] = value; len(r.Attributes) > table.MaxColumns {
		return tooMany(p.file, table.MaxColumns, "properties of one host")
	}
	if name == "wattage_per_state" || name == "watt_per_state" {
		p.add("hosts or clusters whose power was divided evenly among their cores")
		return setPower(&r.Machines[0], e, p.state)
	}
	return nil
}

func (p *platform) addResource(e *element) error {
	if len(p.resources) == scenario.MaxResources {
		return tooMany(p.file, scenario.MaxResources, "hosts and clusters")
	}
	machine, err := p.readMachine(e)
	if p.current = nil; err != nil {
		return err
	}
	if machine.Speed == 0 || e.attribute("state") == "OFF" {
		p.add("hosts skipped because they are off or their speed is 0")
		return nil
	}
	link, err := p.ownLink(e)
	if err != nil {
		return err
	}
	if machine.Count > 1 {
		p.add("clusters whose hosts share one link, as fast as that of one host")
	}
	p.resources = append(p.resources, scenario.Resource{
		Name: strings.Clone(e.attribute("id")), Machines: []scenario.Machine{machine}, Bandwidth: link.bandwidth, Latency: link.latency,
	})
	p.current, p.lines = &p.resources[len(p.resources)-1], append(p.lines, int32(e.place.Line))
	return nil
}

// ownLink joins the links that a cluster or a peer describes into one, as slow as the slowest.
func (p *platform) ownLink(e *element) (joined platformLink, err error) {
	for _, names := range [][2]string{{"bw", "lat"}, {"bb_bw", "bb_lat"}, {"limiter_link"}, {"bw_in"}, {"bw_out"}} {
		link, err := readLink(e, names[0], names[1])
		if err != nil {
			return joined, err
		}
		if joined.latency += link.latency; link.bandwidth > 0 {
			joined.bandwidth = min(scenario.Limit(joined.bandwidth), link.bandwidth)
		}
	}
	if e.attribute("bw_in") != e.attribute("bw_out") {
		p.add("peers given the lesser of their two bandwidths")
	}
	if e.attribute("coordinates") != "" {
		p.add("coordinates left out, with the latencies that they stand for")
	}
	if topology := e.attribute("topology"); topology != "" && topology != "FLAT" {
		p.add("topologies of clusters left out")
	}
	return joined, nil
}

func (p *platform) readMachine(e *element) (m scenario.Machine, err error) {
	if share := e.attribute("availability"); share != "" && strings.TrimRight(share, ".0") != "1" {
		p.add("hosts taken at full speed, whatever their availability")
	}
	speeds, err := splitRates(e.attribute("speed", "power"))
	if err != nil {
		return m, e.fail("speed", "%v", err)
	}
	p.state, err = strconv.Atoi(cmp.Or(e.attribute("pstate"), "0"))
	if err != nil || p.state < 0 || p.state >= len(speeds) {
		return m, e.fail("pstate", "%q is not the position of one of its %d speeds", e.attribute("pstate"), len(speeds))
	}
	if len(speeds) > 1 {
		p.add("hosts or clusters whose other power states were left out")
	}
	if m.Speed, err = parseFlops(speeds[p.state]); err != nil {
		return m, e.fail("speed", "%v", err)
	}
	if m.Cores, err = strconv.Atoi(cmp.Or(e.attribute("core"), "1")); err != nil || m.Cores < 1 {
		return m, e.fail("core", "%q is not a positive whole number", e.attribute("core"))
	}
	if m.Count = 1; e.name == "cluster" || e.name == "cabinet" {
		if m.Count, err = countRadical(e.attribute("radical")); err != nil {
			return m, e.fail("radical", "%v", err)
		}
	}
	return m, nil
}

func (p *platform) finish() (*Document, error) {
	if len(p.resources) == 0 {
		return nil, fault.At(fault.Place{File: p.file, Line: 1}, "the platform has no host and no cluster")
	}
	for i := range p.resources {
		r := &p.resources[i]
		if r.Name == "master_host" || r.Attributes["role"] == "master" || r.Attributes["role"] == "storage" {
			p.add("hosts that take tasks here, though Batsim keeps them as its master or for storage")
		}
		name := p.nextTo[r.Name] // a split-duplex link is named with _UP or _DOWN
		link := cmp.Or(p.links[name], p.links[strings.TrimSuffix(strings.TrimSuffix(name, "_UP"), "_DOWN")])
		if link.bandwidth > 0 && r.Bandwidth == 0 {
			r.Bandwidth, r.Latency = link.bandwidth, link.latency
			p.add("hosts given the link next to them on their first route")
		} else if r.Bandwidth == 0 {
			p.add("hosts with no link, whose bandwidth is unlimited")
		}
	}
	doc := New()
	doc.Given, doc.Format, doc.Scenario.Testbed.Resources = Testbed, "SimGrid", p.resources
	doc.testbedAt = below("resources", atLines(p.file, p.lines))
	doc.warn(p.file, p.notes())
	return doc, nil
}
