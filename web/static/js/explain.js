// The page that says what set a run's makespan, and what a task's time was spent on.

/** @import { Answer, Chain, Part, Stretch, Task, Total } from "./explain-types.js" */
import { api } from "./api.js";
import { el, find } from "./dom.js";
import { fill, noteTable, showInsight } from "./explain-parts.js";
import { GanttChart } from "./gantt.js";
import { link, table } from "./tables.js";
import { queryOf, recalled, remember } from "./url.js";
import { figure } from "./words.js";

const LINKS = 200;

const chart = find("gantt-chart", GanttChart);
const taskBox = find("#task", HTMLElement);
let shown = recalled("task");

/** @param {Record<string, string | number>} question @param {AbortSignal} signal @returns {Promise<Answer>} */
function ask(question, signal) {
  return api(`GET ${chart.getAttribute("src")}/explain?${queryOf(question)}`, undefined, signal);
}

/** @param {string} id */
function taskLink(id) {
  return link(id, () => chart.find(id, false));
}

/** @param {Part} part @param {string} [className] */
function patch({ part, label }, className = "") {
  const span = el("span", { className, title: label });
  span.dataset.part = part;
  return span;
}

/** @param {Part} part */
function labelled(part) {
  return el("span", {}, patch(part, "part"), part.label);
}

/** @param {Total[]} totals */
function showTotals(totals) {
  const bar = el("div", { className: "split", ariaHidden: "true" });
  for (const total of totals) bar.appendChild(patch(total)).style.flexGrow = String(1000 * total.share);
  return [bar, table(["Spent on", "Seconds", "%"], totals, (t) => [labelled(t), t.seconds, Math.round(1000 * t.share) / 10])];
}

/** @param {Stretch[]} stretches @param {number} earlier */
function showStretches(stretches, earlier) {
  const title = earlier ? `The last ${stretches.length} of ${figure(stretches.length + earlier)}, in order` : "In order";
  const header = ["Spent on", "Task", "Resource", "From", "To", "Seconds"];
  return [
    el("h3", {}, title),
    table(header, stretches, (s) => [labelled(s), taskLink(s.task), s.resource, s.from, s.to, s.to - s.from]),
  ];
}

/** @param {Chain} chain */
function showChain({ text, totals, links, earlier }) {
  return [el("p", {}, text), ...(totals.length ? [...showTotals(totals), ...showStretches(links, earlier)] : [])];
}

/** @param {Task} task */
function showCauses({ parent, behind, others, on_chain }) {
  const causes = el("p");
  if (parent) causes.append("Its last parent was task ", taskLink(parent), ". ");
  behind.forEach(({ task, seconds }, i) => causes.append(i ? ", " : "In its way: ", taskLink(task), ` (${figure(seconds)} s)`));
  if (behind.length) causes.append(others ? `, and ${figure(others)} more. ` : ". ");
  if (on_chain) causes.append("It is on the chain that sets the makespan.");
  return causes.hasChildNodes() ? causes : "";
}

/** @param {string} id @param {string | number} decision "" for the one that placed it */
function showTask(id, decision) {
  shown = id;
  remember({ decision });
  fill(taskBox, async (signal) => {
    if (!id) return [el("p", { className: "text-secondary" }, "Click a task in the chart, or find one by its id.")];
    const { task, insight } = await ask({ task: id, decision }, signal);
    if (!task) return [];
    const decisions = table(
      ["Decision", "By", "At (s)"],
      task.decisions.length > 1 ? task.decisions : [],
      (d) => [link(`${d.number}: ${d.text}`, () => showTask(id, d.number)), d.by, d.time],
      (d) => ({ ariaCurrent: String(d.number === insight?.number) }),
    );
    const repeats = task.earlier + task.stretches.length > task.totals.length;
    return [
      el("p", {}, task.text),
      ...(task.totals.length ? showTotals(task.totals) : []),
      showCauses(task),
      ...(repeats ? showStretches(task.stretches, task.earlier) : []),
      ...(insight ? [el("h3", {}, "What the broker knew"), decisions, ...showInsight(insight)] : []),
      noteTable(task.notes),
    ];
  });
}

chart.addEventListener("pick", () => chart.picked !== shown && showTask(chart.picked, ""));
showTask(shown, recalled("decision"));
fill(find("#chain", HTMLElement), async (signal) => {
  const { chain } = await ask({ links: LINKS }, signal);
  if (chain?.last && !shown) chart.find(chain.last, false);
  return chain ? showChain(chain) : [];
});
