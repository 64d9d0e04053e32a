package formats

import (
	"cmp"
	"strings"

	"schedlab/fault"
	"schedlab/scenario"
	"schedlab/units"
)

// dax reads a Pegasus DAX workflow, of version 2 or 3. The schema has no run times:
// they are the attribute that Pegasus's workflow generator adds, or a profile.
type dax struct {
	*workflow
	needs    []daxNeeds           // of each job
	programs map[string]*daxNeeds // of each <executable>, which hold for its jobs

	// What the elements that are being read belong to.
	job, child, dataFile int32
	owner                *daxNeeds
	firstUse             int // of the <uses>
}

// daxNeeds is what a job says of its run.
type daxNeeds struct{ seconds, cores scenario.Opt[float64] }

func newDAX(file string) *dax {
	atLine := func(line int32) fault.Place { return fault.Place{File: file, Line: int(line)} }
	return &dax{workflow: newWorkflow(file, atLine), programs: map[string]*daxNeeds{}}
}

func (d *dax) visit(e *element) (err error) {
	switch {
	case e.name == "adag":
		err = fault.At(e.place, "a workflow cannot lie within another")
	case e.parent == "adag":
		err = d.visitTop(e)
	case e.parent == "child" && e.name == "parent":
		d.edges = append(d.edges, edge{d.names.number(e.attribute("ref")), d.child, int32(e.place.Line)})
	case e.parent == "uses" || e.parent == "file":
		if d.dataFile != unknown && e.attribute("key") == "size" {
			err = d.setSize(e, e.text)
		}
	case e.name == "profile" || e.name == "metadata":
		err = d.profile(e)
	case d.job != unknown && e.parent != "argument" && e.parent != "profile":
		err = d.visitInJob(e)
	case e.parent == "child":
		d.leaveOut(e)
	}
	if err != nil {
		return err
	}
	return d.checkRoom()
}

func (d *dax) visitTop(e *element) error {
	d.job, d.dataFile, d.owner, d.firstUse = unknown, unknown, nil, len(d.uses)
	switch e.name {
	case "dag", "dax":
		d.add("sub-workflows read as single tasks")
		return d.addJob(e)
	case "job":
		return d.addJob(e)
	case "child":
		d.child = d.names.number(e.attribute("ref"))
	case "file":
		d.dataFile = d.files.number(e.attribute("name"))
	case "executable":
		name := e.attribute("name")
		d.owner = cmp.Or(d.programs[name], &daxNeeds{})
		d.programs[name] = d.owner
	case "filename", "metadata", "invoke", "transformation": // they say nothing of the work
	default:
		d.leaveOut(e)
	}
	return nil
}

func (d *dax) addJob(e *element) error {
	d.job, d.needs = d.addTask(int32(e.place.Line)), append(d.needs, daxNeeds{})
	d.owner = &d.needs[d.job]
	d.setKind(d.job, e.attribute("name"))
	return cmp.Or(
		d.identify(d.job, d.names.number(e.attribute("id"))),
		setOnce(&d.owner.seconds, e, "runtime", e.attribute("runtime"), units.Time),
		setOnce(&d.owner.cores, e, "cores", e.attribute("cores"), units.Plain))
}

func (d *dax) visitInJob(e *element) error {
	link := strings.ToLower(e.attribute("link"))
	switch e.name {
	case "uses":
	case "stdin":
		link = "input"
	case "stdout", "stderr":
		link = "output"
	case "argument", "invoke":
		return nil
	default:
		d.leaveOut(e)
		return nil
	}
	name := e.attribute("file", "name")
	if name == "" {
		return e.fail("name", "a file needs a name")
	}
	d.dataFile, d.firstUse = d.files.number(name), len(d.uses)
	if link == "input" || link == "inout" {
		d.uses = append(d.uses, use{d.job, d.dataFile, noSize, false})
	}
	if link == "output" || link == "inout" {
		d.uses = append(d.uses, use{d.job, d.dataFile, noSize, true})
	}
	if len(d.uses) == d.firstUse {
		d.add("files left out, being neither input nor output")
	}
	return d.setSize(e, e.attribute("size"))
}

// setSize gives a size to the last <uses> or <file>.
func (d *dax) setSize(e *element, text string) error {
	var size scenario.Opt[float64]
	if err := setOnce(&size, e, "size", text, units.Bytes); err != nil || !size.Given {
		return err
	}
	bytes := d.sized(d.dataFile, size.Value)
	for i := d.firstUse; i < len(d.uses); i++ {
		d.uses[i].size = bytes
	}
	return nil
}

// profile reads a <profile> or a <metadata> of a job or an executable.
func (d *dax) profile(e *element) error {
	if d.owner == nil {
		return nil
	}
	key := strings.ToLower(e.attribute("key"))
	switch strings.ToLower(cmp.Or(e.attribute("namespace"), "pegasus")) + ":" + key {
	case "pegasus:runtime", "pegasus:job.runtime":
		return setOnce(&d.owner.seconds, e, key, e.text, units.Time)
	case "pegasus:cores", "condor:request_cpus":
		return setOnce(&d.owner.cores, e, key, e.text, units.Plain)
	}
	d.add("profiles and metadata left out")
	return nil
}

// setOnce reads a number, unless there is none or an earlier one.
func setOnce(into *scenario.Opt[float64], e *element, key, text string, unit units.Quantity) error {
	if text == "" || into.Given {
		return nil
	}
	v, err := units.Parse(text, unit)
	if err != nil {
		return e.fail(key, "%v", err)
	}
	*into = scenario.Some(v)
	return nil
}

func (d *dax) finish() (*Document, error) {
	for i, needs := range d.needs {
		if program := d.programs[d.tasks.Kind.At(i)]; program != nil {
			needs = daxNeeds{cmp.Or(needs.seconds, program.seconds), cmp.Or(needs.cores, program.cores)}
		}
		if !needs.seconds.Given {
			return nil, fault.At(d.locate(d.spots[i]), "job %q has no runtime, so it cannot be simulated", d.tasks.ID[i])
		}
		d.setRunTime(int32(i), needs.seconds.Value)
		d.setCores(int32(i), needs.cores.Value)
	}
	return d.document("DAX")
}
