// A run's task table. The server filters, sorts and pages it.

import { api } from "./api.js";
import { coalesced } from "./coalesced.js";
import { el, find } from "./dom.js";
import { attempt } from "./forms.js";
import { Pager } from "./pager.js";
import { replaceTable, sorter } from "./tables.js";
import { queryOf, recalled, remember } from "./url.js";

/** @typedef {{id: string, status: string, reason?: string, deadline?: number, late?: boolean} & Record<string, string | number>} Row */

const COLUMNS = [
  { key: "id", title: "Task" },
  { key: "user", title: "User" },
  { key: "resource", title: "Resource" },
  { key: "cores", title: "Cores", decimals: 0 },
  { key: "submit", title: "Submit (s)", decimals: 3 },
  { key: "arrive", title: "Arrive (s)", decimals: 3 },
  { key: "start", title: "Start (s)", decimals: 3 },
  { key: "end", title: "End (s)", decimals: 3 },
  { key: "back", title: "Back (s)", decimals: 3 },
  { key: "wait", title: "Wait (s)", decimals: 3 },
  { key: "deadline", title: "Deadline (s)", decimals: 3 },
  { key: "cost", title: "Cost", decimals: 2 },
];

/** @typedef {typeof COLUMNS[number]} Column */

/** The columns that a task has only if it is done. Its reason takes their place. */
const OF_DONE = ["arrive", "start", "end", "back", "wait"];

/** The table's keys in the URL have this prefix, since the Gantt chart's are there too. */
const PREFIX = "tasks.";

/** @param {HTMLElement} card @param {(id: string) => void} pick is told of a task that was clicked */
export function showTasks(card, pick) {
  const form = find("form", HTMLFormElement, card);
  const table = find("table", HTMLTableElement, card);
  const filters = [...form.elements].map((field) => /** @type {HTMLInputElement} */ (field));
  const columns = COLUMNS.filter(({ key }) => key !== "deadline" || card.dataset.deadlines !== undefined);
  let sort = recalled(`${PREFIX}sort`);

  const load = coalesced(() =>
    attempt(card, null, async () => {
      const state = { ...Object.fromEntries(filters.map(({ name, value }) => [name, value])), sort, offset: pager.offset || "" };
      remember(Object.fromEntries(Object.entries(state).map(([key, value]) => [PREFIX + key, value])));
      /** @type {{total: number, rows: Row[]}} */
      const { total, rows } = await api(`GET ${card.dataset.src}?${queryOf({ ...state, limit: pager.size })}`);
      replaceTable(table, header(columns, sort, sortBy), body(columns, rows, pick));
      pager.show(total, "task");
    }),
  );
  const pager = new Pager(card, 25, load);
  const restart = () => {
    pager.offset = 0;
    load();
  };
  const sortBy = (/** @type {string} */ next) => {
    sort = next;
    restart();
  };

  for (const field of filters) field.value = recalled(PREFIX + field.name);
  pager.offset = Math.max(0, parseInt(recalled(`${PREFIX}offset`)) || 0);
  form.addEventListener("input", restart);
  form.addEventListener("submit", (event) => event.preventDefault());
  load();
}

/** @param {Column[]} columns @param {string} sort @param {(sort: string) => void} sorted */
function header(columns, sort, sorted) {
  const cells = columns.map(({ key, title, decimals }) =>
    el("th", { className: decimals === undefined ? "" : "text-end" }, sorter(title, key, sort, sorted)),
  );
  return el("thead", {}, el("tr", {}, ...cells));
}

/** @param {Column[]} columns @param {Row[]} rows @param {(id: string) => void} pick */
function body(columns, rows, pick) {
  const formats = columns.map(({ key, decimals = 0 }) => {
    const digits = rows.every((row) => Number.isInteger(row[key] ?? 0)) ? 0 : decimals;
    return new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  });
  const lines = rows.map((row) => {
    const line = el("tr", {}, ...columns.flatMap(({ key }, i) => cell(row, key, formats[i])));
    line.dataset.task = row.id;
    line.addEventListener("click", () => getSelection()?.isCollapsed && pick(row.id)); // and not a drag that selects its text
    return line;
  });
  return el("tbody", {}, ...lines);
}

/** @param {Row} row @param {string} key @param {Intl.NumberFormat} format @returns {HTMLElement[]} */
function cell(row, key, format) {
  const value = row[key];
  if (row.status !== "done" && OF_DONE.includes(key)) {
    const text = `${row.status} at ${format.format(Number(row.back))} s: ${row.reason ?? ""}`;
    return key === OF_DONE[0] ? [el("td", { colSpan: OF_DONE.length, className: "given-up" }, text)] : [];
  }
  if (key === "id")
    return [el("td", {}, el("button", { type: "button", className: "task-link", title: "Show in the Gantt chart" }, row.id))];
  if (typeof value === "string") return [el("td", {}, value || "—")];
  if (value === undefined) return [el("td", { className: "text-end" }, "—")];
  if (key === "deadline" && row.late)
    return [el("td", { className: "text-end late", title: String(value) }, `missed: ${format.format(value)}`)];
  return [el("td", { className: "text-end", title: String(value) }, format.format(value))];
}
