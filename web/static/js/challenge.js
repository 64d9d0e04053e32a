// The form that searches for a losing case, and what it finds.

/** @import { Item, Problem } from "./api.js" */
import { api, Failure, itemPath, request } from "./api.js";
import { el, find, toast } from "./dom.js";
import { attempt, describe, onSubmit, wholeNumber } from "./forms.js";
import { Kept } from "./kept.js";
import { followAlgorithm, paramValues } from "./params.js";
import { table } from "./tables.js";
import { queryOf, remember } from "./url.js";

/** @typedef {Record<string, string | number | object>} Row a task or a resource */
/** @typedef {{testbed: {resources: Row[]}, application: {tasks: Row[]}}} Scenario */
/**
 * @typedef {object} SearchEvent
 * @property {{stage: string, done: number, planned: number, best?: string}} [progress]
 * @property {{text: string, failure?: Problem[]}} [finding]
 * @property {Scenario} [scenario]
 * @property {Item[]} [runs]
 * @property {{status: number, message: string, problems: Problem[]}} [error]
 */

const form = find("#challenge", HTMLFormElement);
const searching = find("#searching", HTMLElement);
const found = find("#finding", HTMLElement);
const metric = find("[name=metric]", HTMLSelectElement);
const [paramsA, paramsB] = ["a", "b"].map((side) => {
  const box = find(`#params-${side}`, HTMLElement);
  followAlgorithm(find(`#${side}`, HTMLSelectElement), box);
  return box;
});

/** @param {Record<string, string>} fields */
function requestOf({ a, b, metric, brokers, testbed, vary, ...numbers }) {
  return {
    a,
    params_a: paramValues(paramsA),
    ...(metric === "failure" ? {} : { b, params_b: paramValues(paramsB), metric }),
    testbed,
    brokers: brokers === "central" ? undefined : brokers,
    vary: vary.split(",").filter((key) => key.trim()),
    ...Object.fromEntries(["seed", "tasks", "resources", "trials"].map((key) => [key, wholeNumber(key, numbers[key])])),
  };
}

/** @param {Response} response @returns {AsyncGenerator<SearchEvent>} */
async function* eventsOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; (chunk = await reader?.read()) && !chunk.done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** @param {SearchEvent} event */
function show({ progress, finding, scenario, runs, error }) {
  if (error) throw new Failure(error.status, error.message, error.problems);
  if (progress) {
    const bar = find("progress", HTMLProgressElement, searching);
    if (progress.planned) bar.value = progress.done / progress.planned;
    else bar.removeAttribute("value");
    find("span", HTMLElement, searching).textContent = [progress.stage, progress.best].filter(Boolean).join("; ");
  }
  if (finding) {
    const failure = finding.failure ? el("div", { className: "problems" }, finding.failure.map(describe).join("\n")) : "";
    found.replaceChildren(el("p", { className: "verdict" }, finding.text), failure, ...(scenario ? showScenario(scenario) : []));
    found.hidden = false;
    found.scrollIntoView({ block: "nearest", behavior: "instant" });
  }
  if (runs) found.querySelector(".btn-list")?.prepend(...runLinks(runs));
}

/** @param {Item[]} runs those of A and B, or the one that fails */
function runLinks([a, b]) {
  if (!b) return [el("a", { className: "btn btn-primary", href: itemPath(a) }, "Open the run")];
  return [
    el("a", { className: "btn btn-primary", href: `${itemPath(a)}/diff?with=${b.id}` }, "Where do they part?"),
    el("a", { className: "btn", href: `${itemPath(a)}/explain` }, "Why does A wait?"),
  ];
}

/** @param {Scenario} scenario */
function showScenario(scenario) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(scenario, null, 2)], { type: "application/json" }));
  const save = el("button", { type: "button", className: "btn" }, "Save as a testbed and an application");
  save.addEventListener("click", () =>
    attempt(found, save, async () => {
      /** @type {{items: Item[]}} */
      const { items } = await api(
        "POST /api/files?file=case.json&name=Found+case",
        new Blob([JSON.stringify({ ...scenario, algorithm: undefined })]),
      );
      const chosen = queryOf({ application: items[0].id, algorithm: find("#a", HTMLSelectElement).value });
      save.after(el("a", { className: "btn", href: `/runs/new?${chosen}` }, "Simulate it"));
      toast("Saved as “Found case”.");
      save.disabled = true;
    }),
  );
  return [
    el(
      "div",
      { className: "btn-list" },
      el("a", { className: "btn", href, download: "case.json" }, "Download the scenario"),
      save,
    ),
    rowTable(scenario.application.tasks.map((task, i) => ({ task: String(i + 1), ...task }))),
    rowTable(scenario.testbed.resources),
  ];
}

/** @param {Row[]} rows */
function rowTable(rows) {
  const keys = [...new Set(rows.flatMap(Object.keys))];
  const cell = (/** @type {Row[string]} */ value) =>
    typeof value === "object"
      ? JSON.stringify(value)
          .replace(/["[\]{}]/g, "")
          .replace(/[,:]/g, "$& ")
      : value;
  return table(keys, rows, (row) => keys.map((key) => cell(row[key])));
}

/** @type {Kept<{query: string, outcome: SearchEvent[]}>} So that Back returns to what was found. */
const lastSearch = new Kept("tab", "challenge");
const last = lastSearch.read();
if (last?.query === location.search) last.outcome.forEach(show);

onSubmit(form, async (fields) => {
  const body = requestOf(fields);
  const controller = new AbortController();
  /** @type {SearchEvent[]} */
  const outcome = [];
  remember(Object.fromEntries(Object.entries(fields).filter(([key]) => !key.startsWith("params."))));
  find("#cancel", HTMLElement).onclick = () => controller.abort();
  [searching.hidden, found.hidden] = [false, true];
  show({ progress: { stage: "starting", done: 0, planned: 0 } });
  try {
    for await (const event of eventsOf(await request("POST /api/challenges", body, controller.signal))) {
      show(event);
      if (!event.progress) outcome.push(event);
    }
    lastSearch.write({ query: location.search, outcome });
  } catch (error) {
    if (controller.signal.aborted) toast("The search is cancelled.");
    else
      throw error instanceof Failure
        ? error
        : new Failure(0, "The connection was lost. Search again: the same seed finds the same.");
  } finally {
    searching.hidden = true;
  }
});

const showRival = () => (find("#b", HTMLSelectElement).disabled = paramsB.hidden = metric.value === "failure");
metric.addEventListener("change", showRival);
showRival();
