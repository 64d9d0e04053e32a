#!/usr/bin/env python3
"""Time each stock algorithm, reader and export on the command line, at a usual size and at ten times that.

Times are CPU seconds of whole processes. A line is marked if ten times the input took over 20 times as long.
"""
import argparse
import io
import json
import pathlib
import random
import resource
import subprocess
import tempfile
import zipfile

CLUSTERS = {"resources": 20, "cores": 16, "speed": {"uniform": [500, 2000]}, "price": {"uniform": [1, 5]}, "bandwidth": 1e9}
LENGTH = {"lognormal": {"mean": 50000, "sd": 80000}}


def generated(tasks, testbed=CLUSTERS, **more):
    return {"generate": {"testbed": testbed, "tasks": tasks, "length": LENGTH, "input": 1e4, **more}}


def bag(n):
    return generated(n)


def stream(n):
    return generated(n, arrivals={"load": 0.9}, resource="in-turn")


def admitted(n):
    return {**stream(n), "params": {"capacity": 1000}}


def overload(n):
    return generated(n, arrivals={"load": 1.5}, cores={"choice": [1, 1, 2, 4, 8]}, estimate_factor={"uniform": [1, 3]})


def labelled(n):
    return generated(n, labels=[{"name": "gpu", "resources": 0.2, "tasks": 0.3}], memory=1e9)


def failing(n):
    return generated(n, {**CLUSTERS, "mtbf": 2000, "mttr": 100})


def wide(n):
    return generated(n, {**CLUSTERS, "resources": 500}, arrivals={"load": 0.9})


def on_terms(n):
    return {**stream(n), "terms": {"tasks": {"deadline_factor": 20}, "users": {"budget_factor": 3}}}


def workflow(n):
    return generated(n, workflow={"ccr": 0.5})


def congested(n):
    return generated(n, {**CLUSTERS, "resources": 100, "cores": 4}, workflow={"ccr": 1})


def rented(n):
    types = [
        {"price": price, "bandwidth": 1e9, "machines": [{"speed": speed}], "rental": {"limit": 50, "boot": 30, "interval": 600}}
        for price, speed in ((1, 1000), (5, 3000))
    ]
    return {
        "testbed": {"resources": types},
        "generate": {"tasks": 50, "length": LENGTH, "workflow": {"ccr": 0.2}, "stream": {"workflows": n // 50, "load": 0.2}},
        "terms": {"workflows": {"deadline_factor": 4}},
    }


def storage(n):
    nodes = {"nodes": n // 10, "capacity": {"uniform": [3e9, 5e10]}, "bandwidth": {"choice": [1e6, 8e6, 12e6]}}
    return {"generate": {"storage": nodes, "tasks": n, "store": {"choice": [5e6, 1e9, 4e9]}, "arrivals": {"gap": 3600}}}


def peers(n):
    lattice = {"resources": round((n / 10) ** 0.5) ** 2, "latency": 0.005}
    return {**generated(n, lattice, overlay={"near": "lattice", "far": 1}, arrivals={"load": 0.5}, resource="random"),
            "brokers": "per-resource"}


def windows(n):
    site = {"network": "none", "resources": [{"machines": [{"cores": 80, "speed": 1000}]}]}
    return {"testbed": site, "generate": {"rectangles": {"windows": n // 100}}}


ALGORITHMS = [  # a workload, its usual size, and the algorithms that it suits
    (stream, 10_000, "pinned random round-robin time-opt olb met mct min-min energy-aware srpt ga"),
    (bag, 5_000, "mct min-min max-min sufferage time-opt cost-time-opt srpt conservative"),
    (bag, 500, "local-search ga pso"),
    (admitted, 10_000, "priority"),
    (overload, 10_000, "fcfs easy mct srpt"),
    (overload, 300, "conservative"),
    (labelled, 5_000, "easy conservative mct"),
    (failing, 5_000, "mct easy heft priority"),
    (wide, 5_000, "olb met mct min-min easy heft srpt"),
    (congested, 5_000, "random heft"),
    (on_terms, 10_000, "time-opt cost-opt cost-time-opt edf"),
    (workflow, 2_000, "heft cpop peft min-min round-robin"),
    (rented, 2_000, "autoscaler ic-pcp"),
    (storage, 10_000, "hcm-sndm first-fit-storage random-storage"),
    (peers, 5_000, "discovery"),
    (windows, 10_000, "pack-r"),
]


def swf(n, rng):
    jobs = (f"{i + 1} {60 * i} 0 {rng.randint(1, 900)} 4 -1 -1 4 1000 -1 1 1 1 1 1 1 -1 -1" for i in range(n))
    return "; MaxProcs: 64\n" + "\n".join(jobs)


def etc(n, rng):
    return "\n".join(" ".join(str(rng.randint(1, 9999)) for _ in range(16)) for _ in range(n))


def parents(n, rng):
    return [sorted({rng.randrange(i) for _ in range(2)}) if i else [] for i in range(n)]


def dax(n, rng):
    def uses(file, link):
        return f'<uses file="f{file}.fits" link="{link}" register="true" transfer="true" type="data" size="4222080"/>'

    above = parents(n, rng)
    jobs = (f'<job id="j{i}" name="step" runtime="{rng.randint(1, 99)}">{uses(i, "output")}{"".join(uses(p, "input") for p in ps)}</job>'
            for i, ps in enumerate(above))
    edges = (f'<child ref="j{i}">' + "".join(f'<parent ref="j{p}"/>' for p in ps) + "</child>" for i, ps in enumerate(above))
    return '<adag version="2.1">' + "\n".join([*jobs, *edges]) + "</adag>"


def wfformat(n, rng):
    tasks = [{"name": "step", "id": f"t{i}", "parents": [f"t{p}" for p in ps], "inputFiles": [f"f{p}" for p in ps], "outputFiles": [f"f{i}"]}
             for i, ps in enumerate(parents(n, rng))]
    files = [{"id": f"f{i}", "sizeInBytes": 4222080} for i in range(n)]
    runs = [{"id": f"t{i}", "runtimeInSeconds": rng.randint(1, 99)} for i in range(n)]
    return json.dumps({"schemaVersion": "1.5", "workflow": {"specification": {"tasks": tasks, "files": files}, "execution": {"tasks": runs}}})


def batsim(n, rng):
    jobs = [{"id": i, "subtime": 60 * i, "res": rng.randint(1, 8), "profile": "p"} for i in range(n)]
    return json.dumps({"nb_res": 16, "jobs": jobs, "profiles": {"p": {"type": "delay", "delay": 50}}})


def table(n, rng):
    return "id;length (MI);input\n" + "\n".join(f"t{i};{rng.randint(1, 9999)},5;2 kB" for i in range(n))


def inline(n, rng):
    return json.dumps({"tasks": [{"id": f"t{i}", "length": rng.randint(1, 9999)} for i in range(n)]})


def yaml(n, rng):
    return "tasks:\n" + "".join(f"- {{id: t{i}, length: {rng.randint(1, 9999)}}}\n" for i in range(n))


def xlsx(n, rng):
    """A workbook of the fewest parts, with its texts in a shared list as spreadsheets keep them."""
    texts = ["id", "length", *(f"t{i}" for i in range(n))]
    rows = ['<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c></row>']
    rows += [f'<row r="{r}"><c r="A{r}" t="s"><v>{r}</v></c><c r="B{r}"><v>{rng.randint(1, 9999)}</v></c></row>' for r in range(2, n + 2)]
    schemas = "http://schemas.openxmlformats.org"
    main, links = f'xmlns="{schemas}/spreadsheetml/2006/main"', f"{schemas}/officeDocument/2006/relationships"

    def link(kind, target):
        return f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r" Type="{links}/{kind}" Target="{target}"/></Relationships>'

    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", link("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml"))
        book.writestr("xl/workbook.xml", f'<workbook {main} xmlns:r="{links}"><sheets><sheet name="S" sheetId="1" r:id="r"/></sheets></workbook>')
        book.writestr("xl/worksheets/sheet1.xml", f'<worksheet {main}><sheetData>{"".join(rows)}</sheetData></worksheet>')
        book.writestr("xl/sharedStrings.xml", f"<sst {main}>" + "".join(f"<si><t>{text}</t></si>" for text in texts) + "</sst>")
    return data.getvalue()


class Timer:
    def __init__(self, schedlab, folder, only):
        self.schedlab, self.folder, self.only = schedlab, folder, only

    def write(self, name, content):
        if isinstance(content, dict):
            content = json.dumps(content)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def seconds(self, args):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([self.schedlab, *args], cwd=self.folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def row(self, what, n, command):
        """Time command(n) and command(10 n), each a list of arguments."""
        if self.only not in what:
            return
        try:
            usual, large = self.seconds(command(n)), self.seconds(command(10 * n))
        except subprocess.CalledProcessError as failure:
            raise SystemExit(f"{what}: {failure.stderr.decode()}")
        print(f"{what:36} {n:>8,} {usual:7.2f} s {large:7.2f} s {'  <--' if large > 20 * usual else ''}", flush=True)


def main(timer):
    print(f"{'':36} {'size':>8} {'usual':>9} {'ten times':>9}")
    for workload, usual, names in ALGORITHMS:
        for name in names.split():
            timer.row(f"{name} on {workload.__name__}", usual,
                      lambda n: ["run", timer.write("s.json", workload(n)), "--algorithm", name, "--summary"])
    testbed = timer.write("testbed.json", {"resources": [{"machines": [{"cores": 64, "speed": 1000}]}]})
    for reader in swf, etc, dax, wfformat, batsim, table, inline, yaml, xlsx:
        own_testbed = [] if reader is etc else ["--testbed", testbed]
        timer.row(f"read {reader.__name__}", 20_000, lambda n: [
            "run", "--application", timer.write("input", reader(n, random.Random(1))), *own_testbed, "--algorithm", "random", "--summary"])
    for flags in "--format text", "--format json", "--format csv", "--format evalys", "--print-scenario":
        timer.row(f"run {flags}", 100_000, lambda n: ["run", timer.write("s.json", stream(n)), "--algorithm", "random", *flags.split()])
    for flags in "--format text", "--format csv", "--format json", "--report r.html", "--bundle b.zip", "--tables t":
        timer.row(f"compare {flags}", 2_000, lambda n: [
            "compare", timer.write("e.json", {**bag(60), "algorithms": ["random", "mct"], "repetitions": n // 2}), *flags.split()])
    for command in "explain s.json --algorithm mct", "diff s.json mct olb":
        timer.row(command.split()[0], 10_000, lambda n: timer.write("s.json", stream(n)) and command.split())


if __name__ == "__main__":
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("schedlab", help="the binary")
    cli.add_argument("--only", default="", help="time only the lines that contain this")
    args = cli.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Timer(pathlib.Path(args.schedlab).resolve(), pathlib.Path(scratch), args.only))
