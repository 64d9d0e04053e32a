// Words what is known of a task, a query, a lease or an outage.

/** @import { Detail, Picture } from "./gantt-types.js" */
import { el } from "./dom.js";
import { swatch } from "./gantt-paint.js";
import { duration, instant } from "./gantt-time.js";

/** @param {Detail} detail @param {Picture} picture @returns {HTMLElement[]} its title, facts, stages and notes */
export function describe(detail, picture) {
  const at = (/** @type {number} */ time) => instant(time, picture.end);
  const facts = (detail.facts ?? []).map(({ name, value }) =>
    el("span", {}, el("span", { className: "text-secondary" }, name), ` ${value}`),
  );
  const stages = (detail.stages ?? []).map(({ name, phase, from, to }) =>
    el(
      "tr",
      {},
      el("td", {}, swatch(picture.styles[phase]), name),
      el("td", { className: "text-end fw-medium" }, duration(to - from)),
      el("td", { className: "text-end text-secondary" }, `${at(from)} – ${at(to)}`),
    ),
  );
  const notes = (detail.notes ?? []).map(({ time, text }) =>
    el("div", {}, el("span", { className: "text-secondary" }, at(time)), ` ${text}`),
  );
  return [
    el("div", { className: "gantt-title" }, detail.title),
    el("div", { className: "gantt-facts" }, ...facts),
    el("table", { className: "gantt-stages" }, ...stages),
    el("div", { className: "gantt-notes" }, ...notes),
  ];
}
