// The page that compares two runs: linked Gantt charts, and their decisions side by side.

/** @import { Answer, Decision, Diff, Movers, Step } from "./explain-types.js" */
import { api } from "./api.js";
import { el, find } from "./dom.js";
import { fill, noteTable, showInsight } from "./explain-parts.js";
import { GanttChart } from "./gantt.js";
import { link, table } from "./tables.js";
import { recalled, remember } from "./url.js";
import { figure, plural, withUnit } from "./words.js";

/** How many decisions are listed, and how many of them before the present one. */
const [LISTED, BEFORE] = [7, 2];

const parting = find("#parting", HTMLElement);
const stepper = find("#stepper", HTMLElement);
const numberField = find("input", HTMLInputElement, stepper);
const charts = [":first-child", ":last-child"].map((side) => find(`.sides > ${side} gantt-chart`, GanttChart));
/** The task that each chart was last told to pick, as opposed to one that was clicked. */
const told = ["", ""];
let present = 0;

/** @param {string} query @param {AbortSignal} signal @returns {Promise<Diff>} */
function ask(query, signal) {
  return api(`GET ${parting.dataset.src}&${query}`, undefined, signal);
}

/** @param {string[]} tasks one for each chart, or "" */
function pick(tasks) {
  charts.forEach((chart, side) => {
    told[side] = tasks[side];
    if (chart.picked !== tasks[side]) chart.find(tasks[side], false);
  });
}

/** @param {Diff} diff @param {number} number */
function stepTo(diff, number) {
  present = Math.max(1, Math.min(Math.round(number) || 1, Math.max(...diff.decisions)));
  numberField.value = String(present);
  remember({ decision: present === diff.parting ? "" : present });
  fill(find("#steps", HTMLElement), async (signal) => {
    const { steps } = await ask(`from=${Math.max(1, present - BEFORE)}&steps=${LISTED}`, signal);
    const step = steps.find((s) => s.number === present);
    if (step) dwell(diff, step);
    return [showSteps(diff, steps)];
  });
}

/** @param {Diff} diff @param {Step[]} steps */
function showSteps(diff, steps) {
  const worded = (/** @type {Decision | undefined} */ d) => d && `${figure(d.time)} s: ${d.text}`;
  return table(
    ["No.", ...diff.names, "Same?"],
    steps,
    (s) => [link(String(s.number), () => stepTo(diff, s.number)), worded(s.a), worded(s.b), s.same ? "=" : "≠"],
    (s) => ({ ariaCurrent: String(s.number === present), className: s.same ? "same" : "" }),
  );
}

/**
 * Shows a step's tasks in the charts, and what each broker knew.
 * @param {Diff} diff
 * @param {Step} step
 */
function dwell(diff, step) {
  const decisions = [step.a, step.b];
  pick(decisions.map((decision) => decision?.task ?? ""));
  fill(find("#knowledge", HTMLElement), async (signal) => {
    const sides = charts.map(async (chart, side) => {
      if (!decisions[side]) return [];
      /** @type {Answer} */
      const { insight } = await api(`GET ${chart.getAttribute("src")}/explain?decision=${step.number}`, undefined, signal);
      return insight ? [el("h3", {}, `What ${diff.names[side]} knew`), ...showInsight(insight), noteTable(insight.notes)] : [];
    });
    return (await Promise.all(sides)).flat();
  });
}

/** @param {Diff} diff @param {Movers} movers @param {string} how */
function showMovers({ names }, { count, most }, how) {
  const rows = table(["Task", ...names, "Change (s)", "Mostly"], most, (m) => [
    link(m.task, () => pick([m.task, m.task])),
    ...m.where.map((where, side) => `${where}, ${figure(m.back[side])} s`),
    m.change,
    m.mostly.label,
  ]);
  return count ? [el("h3", {}, `${plural(count, "task")} ${how}`), rows] : [];
}

/** @param {Diff} diff */
function start(diff) {
  const figures = table(["Figure", ...diff.names], diff.figures, (f) => [withUnit(f), ...f.values]);
  find("#movers", HTMLElement).replaceChildren(
    figures || el("p", { className: "text-secondary" }, "Their summaries are the same."),
    ...showMovers(diff, diff.sooner, `back sooner under ${diff.names[1]}`),
    ...showMovers(diff, diff.later, `back later under ${diff.names[1]}`),
    ...showMovers(diff, diff.fates, "with another fate"),
  );
  stepper.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement)
      stepTo(diff, target.dataset.step === "0" ? diff.parting : present + Number(target.dataset.step));
  });
  numberField.addEventListener("change", () => stepTo(diff, numberField.valueAsNumber));
  document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
    const typing = target instanceof HTMLInputElement || target instanceof HTMLSelectElement || ctrlKey || metaKey;
    if (!typing && (key === "j" || key === "k")) stepTo(diff, present + (key === "j" ? 1 : -1));
  });
  stepTo(diff, Number(recalled("decision")) || diff.parting);
}

charts[0].pair(charts[1]);
charts.forEach((chart, side) =>
  chart.addEventListener("pick", () => chart.picked !== told[side] && pick([chart.picked, chart.picked])),
);
fill(parting, async (signal) => {
  const diff = await ask("steps=1", signal);
  start(diff);
  return [el("p", { className: "verdict" }, diff.text)];
});
