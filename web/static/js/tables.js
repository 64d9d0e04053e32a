// Tables of text and numbers.

import { el } from "./dom.js";
import { figure } from "./words.js";

/** @typedef {Node | string | number | undefined} Cell */
/** @typedef {string | {title: Node | string, numeric: boolean}} Heading A plain title is over numbers if its column holds any. */

/**
 * Makes a table that scrolls within its box, or nothing if there are no items. Numbers stand to the right.
 * @template T
 * @param {Heading[]} header
 * @param {T[]} items
 * @param {(item: T) => Cell[]} cellsOf
 * @param {(item: T) => Partial<HTMLTableRowElement>} [marksOf]
 */
export function table(header, items, cellsOf, marksOf = () => ({})) {
  if (items.length === 0) return "";
  const rows = items.map(cellsOf);
  const holdsNumbers = (/** @type {number} */ i) => rows.some((row) => typeof row[i] === "number");
  const columns = header.map((heading, i) =>
    typeof heading === "string" ? { title: heading, numeric: holdsNumbers(i) } : heading,
  );
  const aligned = (/** @type {number} */ i) => ({ className: columns[i].numeric ? "text-end" : "words" });
  const cell = (/** @type {Cell} */ value, /** @type {number} */ i) =>
    el("td", aligned(i), typeof value === "number" ? figure(value, 6) : (value ?? "–"));

  const head = el("thead", {}, el("tr", {}, ...columns.map(({ title }, i) => el("th", aligned(i), title))));
  const body = el("tbody", {}, ...rows.map((row, i) => el("tr", marksOf(items[i]), ...row.map(cell))));
  return el(
    "div",
    { className: "table-responsive tall", tabIndex: 0 },
    el("table", { className: "table card-table numbers" }, head, body),
  );
}

/**
 * Makes a button that looks like a link, for a cell.
 * @param {string} text
 * @param {() => void} onclick
 */
export function link(text, onclick) {
  return el("button", { type: "button", className: "task-link", onclick }, text);
}

/**
 * Makes the button that sorts by a column. It is its heading's title.
 * @param {string} title
 * @param {string} key
 * @param {string} sort the present order: a key, after a minus sign if descending
 * @param {(sort: string) => void} sorted is told the next one: ascending, descending, then none
 */
export function sorter(title, key, sort, sorted) {
  const orders = ["", key, `-${key}`];
  const present = Math.max(0, orders.indexOf(sort));
  const button = el(
    "button",
    { type: "button", className: "sorter", title: `Sort by ${title}` },
    title,
    ["", " ↑", " ↓"][present],
  );
  button.dataset.sort = key;
  button.ariaPressed = String(present > 0);
  button.addEventListener("click", () => sorted(orders[(present + 1) % orders.length]));
  return button;
}

/**
 * Replaces a table, leaving the focus on the sorter that had it.
 * @param {HTMLElement} box
 * @param {...(Node | string)} parts
 */
export function replaceTable(box, ...parts) {
  const focused = box.querySelector("[data-sort]:focus")?.getAttribute("data-sort");
  box.replaceChildren(...parts);
  [...box.querySelectorAll("button")].find(({ dataset }) => focused && dataset.sort === focused)?.focus();
}
