// An experiment's page, which fills in while the experiment runs.

import { api, Failure } from "./api.js";
import { coalesced } from "./coalesced.js";
import { el, find } from "./dom.js";
import { RunList } from "./experiment-runs.js";
import { Gallery } from "./figure.js";
import { onSubmit, showProblems } from "./forms.js";
import { table } from "./tables.js";
import { queryOf, recalled, remember } from "./url.js";
import { grouped } from "./words.js";

/** @import { Figure } from "./figure.js" */
/** @typedef {{name: string, label: string, unit?: string, doc?: string, higher?: boolean}} Metric */
/** @typedef {{state: string, problem?: string, runs: number, finished: number}} Progress */
/**
 * @typedef {object} Table
 * @property {string} name
 * @property {string} title
 * @property {string[]} header
 * @property {boolean[]} numeric
 * @property {string[][] | null} rows
 * @property {number} total
 */
/**
 * @typedef {object} View
 * @property {Progress} progress
 * @property {Metric} metric
 * @property {boolean} recorded
 * @property {Metric[] | null} metrics
 * @property {string} baseline
 * @property {string} verdict
 * @property {number} failed
 * @property {{run: number, message: string}} [failure]
 * @property {string[] | null} warnings
 * @property {Figure[] | null} figures
 * @property {Table[] | null} tables
 */

const card = find("#experiment", HTMLElement);
const src = card.dataset.src ?? "";
const form = find(".question", HTMLFormElement, card);
const runs = new RunList(src);
const question = { metric: recalled("metric"), baseline: recalled("baseline"), better: recalled("better") };

/** @type {View | undefined} */
let shown;
let timer = 0;

const gallery = import("../lib/echarts.js").then(
  (echarts) => new Gallery(echarts, find("#figures", HTMLElement), ({ point, algorithm }) => openRuns(`${point}.${algorithm}`)),
);

const refresh = coalesced(async () => {
  clearTimeout(timer);
  const began = performance.now();
  let again = false;
  try {
    /** @type {View} */
    const view = await api(`GET ${src}/view?${queryOf(question)}`);
    again = view.progress.state === "running" && card.dataset.binned === undefined;
    if (JSON.stringify(view) !== JSON.stringify(shown)) await show(view);
    showProblems(card, view.progress.problem ? [{ message: `It stopped: ${view.progress.problem}` }] : []);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    showProblems(card, error.problems);
    again = error.status === 0 || error.status >= 500; // The server may be restarting.
  }
  if (again) timer = setTimeout(refresh, pauseAfter(began));
});

/**
 * Watching should cost the experiment little, so the page looks less often as it ages, and where looking is slow.
 * @param {number} began the page's age at the start of the last look, in milliseconds
 */
function pauseAfter(began) {
  const [shortest, longest, youth, thrift] = [40, 1500, 2000, 8];
  const forAge = Math.min(shortest + began / thrift, longest);
  const forCost = began > youth ? thrift * (performance.now() - began) : 0;
  return Math.max(forAge, forCost);
}

/** @param {View} view */
async function show(view) {
  shown = view;
  showProgress(view.progress);
  showQuestion(view);
  find(".verdict", HTMLElement).textContent = view.verdict;
  Object.assign(find("#warnings", HTMLElement), { hidden: !view.warnings, textContent: view.warnings?.join("\n") ?? "" });
  const failures = find("#failures", HTMLElement);
  failures.hidden = !view.failure;
  find("span", HTMLElement, failures).textContent =
    `${grouped(view.failed)} failed, and are left out of the means. The first: ${view.failure?.message}`;
  showTables(view.tables ?? []);
  (await gallery).show(view.figures ?? []);
  card.dataset.state = view.progress.state;
}

/** @param {Progress} progress */
function showProgress({ state, runs, finished }) {
  const bar = find(".experiment-progress", HTMLElement);
  bar.hidden = state === "finished";
  Object.assign(find("progress", HTMLProgressElement), { max: runs, value: finished });
  const doing = card.dataset.binned === undefined ? state : "paused in the bin";
  find("span", HTMLElement, bar).textContent = `${grouped(finished)} of ${grouped(runs)} runs, ${doing}`;
  document.getElementById("cancel")?.toggleAttribute("hidden", state !== "running");
  document.getElementById("resume")?.toggleAttribute("hidden", state === "running" || state === "finished");
}

/** @param {View} view */
function showQuestion({ metric, metrics, recorded, baseline }) {
  const [metricField, betterField, baselineField] = form.querySelectorAll("select");
  const offered = metrics?.some(({ name }) => name === metric.name) ? metrics : [metric, ...(metrics ?? [])];
  if (offered.map(({ name }) => name).join() !== [...metricField.options].map(({ value }) => value).join()) {
    metricField.replaceChildren(...offered.map(({ name, label }) => new Option(label, name)));
  }
  metricField.value = metric.name;
  baselineField.value = baseline;
  betterField.value = metric.higher ? "higher" : "lower";
  betterField.closest("label")?.toggleAttribute("hidden", !recorded);
  find("#metric-doc", HTMLElement).textContent = metric.doc ?? "";
  for (const link of find("#downloads", HTMLElement).querySelectorAll("a")) {
    link.search = String(queryOf({ format: new URLSearchParams(link.search).get("format") ?? "", ...question }));
  }
}

/** @param {Table[]} tables Their cards are kept, so that each stays scrolled as it was. */
function showTables(tables) {
  const host = find("#tables", HTMLElement);
  tables
    .toReversed()
    .map(tableCard)
    .forEach((fresh, i) => {
      const old = host.children[i];
      const scrolled = old?.lastElementChild?.scrollTop ?? 0;
      if (old) old.replaceWith(fresh);
      else host.append(fresh);
      fresh.lastElementChild?.scrollTo({ top: scrolled, behavior: "instant" });
    });
}

/** @param {Table} table */
function tableCard({ name, title, header, numeric, rows, total }) {
  const link = (/** @type {string} */ format, /** @type {string} */ label) =>
    el("a", { className: "btn btn-sm", href: `${src}/table?${queryOf({ name, format, ...question })}`, download: "" }, label);
  const lines = rows ?? [];
  const part = lines.length < total ? `The first ${lines.length} of ${grouped(total)} rows` : "";
  const toolbar = [
    el("h2", { className: "table-title" }, title),
    el("span", { className: "text-secondary" }, part),
    link("csv", "CSV"),
    link("latex", "LaTeX"),
  ];
  const columns = header.map((heading, i) => ({ title: heading, numeric: numeric[i] }));
  return el(
    "div",
    { className: "card mb-3" },
    el("div", { className: "toolbar" }, ...toolbar),
    table(columns, lines, (row) => row),
  );
}

/** @param {string} which */
function openRuns(which) {
  if (shown && which) runs.open(which, shown.metric);
}

form.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) return;
  Object.assign(question, target.name === "metric" && { better: "" }, { [target.name]: target.value });
  remember(question);
  refresh();
});
find("#list-runs", HTMLElement).addEventListener("click", () => openRuns("0.0"));
find("#failures button", HTMLElement).addEventListener("click", () => openRuns("failed"));

const more = document.querySelector("#more form");
if (more instanceof HTMLFormElement) {
  onSubmit(more, async ({ repetitions }) => {
    await api(`POST ${src}/resume`, { repetitions: Number(repetitions) });
    location.reload();
  });
}

await refresh();
openRuns(recalled("runs"));
