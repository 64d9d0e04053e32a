// What the pages that explain and compare runs have in common.

/** @import { Insight, Note } from "./explain-types.js" */
import { Failure } from "./api.js";
import { el } from "./dom.js";
import { table } from "./tables.js";

/** @param {Note[]} notes */
export function noteTable(notes) {
  return table(["The algorithm's note", "At (s)"], notes, ({ text, time }) => [text, time]);
}

/** @param {Insight} insight @returns {(Node | string)[]} */
export function showInsight({ sentence, prospects }) {
  const rows = table(
    ["Resource", "Knowledge", "Running", "Queued", "Work left (core-s)", "Would start", "Would be back"],
    prospects,
    (p) => [p.resource + (p.chosen ? " ✓" : ""), p.source, p.load?.running, p.load?.queued, p.load?.work, p.start, p.back],
    (p) => ({ ariaCurrent: String(p.chosen) }),
  );
  return [el("p", {}, sentence), rows];
}

/** @type {WeakMap<HTMLElement, AbortController>} */
const filling = new WeakMap();

/**
 * Fills a box with what some work gives, or with why it failed. It abandons the
 * work that the box was waiting for.
 * @param {HTMLElement} box
 * @param {(signal: AbortSignal) => Promise<(Node | string)[]>} work
 */
export async function fill(box, work) {
  filling.get(box)?.abort();
  const controller = new AbortController();
  filling.set(box, controller);
  box.ariaBusy = "true";
  if (!box.hasChildNodes()) box.append(el("p", { className: "text-secondary" }, "Making the run again, to watch it…"));
  const parts = await work(controller.signal).catch((error) => {
    if (!(error instanceof Failure) && !controller.signal.aborted) throw error;
    return [el("div", { className: "problems" }, error.message)];
  });
  if (controller.signal.aborted) return;
  box.replaceChildren(...parts);
  box.ariaBusy = "false";
}
