// The editor of a testbed, a storage table or an application.

import { api } from "./api.js";
import { TablePaster } from "./book-paste.js";
import { SheetSearch } from "./book-search.js";
import { el, find, findAll, pageData } from "./dom.js";
import { Editor } from "./editor.js";
import { attempt } from "./forms.js";
import { Grid } from "./grid.js";
import { Sheets } from "./sheets.js";
import { recalled, remember } from "./url.js";
import { grouped } from "./words.js";

/** @import { Problem } from "./api.js" */
/** @import { Cell } from "./grid.js" */
/** @import { Outline, Page, Row } from "./sheets.js" */

/** @typedef {Cell & { sheet: string, page: number }} Place */
/** @typedef {Place & { message: string }} Fault */

const root = find("#editor", HTMLElement);
const route = find("#editor-header", HTMLElement).dataset.route ?? "";
const settings = find("#settings", HTMLFormElement);
const help = find("#cell-help", HTMLElement);
const pageField = find("#page", HTMLInputElement);
const profileTab = document.querySelector("#profile-tab");
const tabs = findAll("[data-sheet]", HTMLElement);

/** @type {Editor<{ values: Row, pages: Page[] }>} */
const editor = new Editor({
  content: () => ({ values: /** @type {Row} */ (Object.fromEntries(new FormData(settings))), pages: sheets.edited }),
  saved: reopen,
  mark: markProblems,
  locks: true,
});
const paster = new TablePaster(route, append);
const grid = new Grid(find("#grid", HTMLElement), {
  changed: changeRows,
  selected: explain,
  left: () => find("#insert-row", HTMLElement).focus(),
  pasting: (text) => paster.take(text, sheets.sheet(page.sheet).columns, page.sheet === mainSheet),
});
const search = new SheetSearch({
  sheets: () => sheets,
  sheet: () => sheets.sheet(page.sheet),
  visit: (hit, column) => attempt(root, null, () => visit({ ...hit, sheet: page.sheet, column })),
});

/** @type {Outline} */
const newest = pageData("outline");
const mainSheet = newest.sheets[0].key;
let sheets = new Sheets(newest, source());
/** @type {Page} The page on show. */
let page = { sheet: mainSheet, number: 0, rows: [] };
/** @type {Fault[]} */
let faults = [];
/** @type {Set<string>} The columns to show besides the common ones, as "SHEET/COLUMN". */
const extraColumns = new Set();

function source() {
  return { route, item: editor.item?.id, version: editor.version };
}

/** @returns {Promise<Outline>} */
function fetchOutline() {
  return api(`GET ${route}/${editor.item?.id}/sheets?version=${editor.version}`);
}

async function start() {
  const draft = editor.resume();
  // Another's item shows only its newest version, which may change at any time.
  // A sheet of one page is sent whole, so its edit fits any version.
  if (!editor.item?.mine && newest.sheets.every(({ key }) => sheets.pages(key) === 1)) editor.version = 0;
  sheets = new Sheets(draft && editor.item ? await fetchOutline() : newest, source(), draft?.pages);
  for (const field of settings.elements) {
    if ("name" in field && "value" in field) field.value = (draft ?? newest).values[String(field.name)] ?? "";
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.value = "";
  }
  const asked = recalled("sheet");
  await open(sheets.sheet(asked).key, (Number.parseInt(recalled("page")) || 1) - 1);
  if (asked === "profile" && profileTab) await openProfile();
}

/** Reads the pages anew, since a save moves rows between them. */
async function reopen() {
  sheets = new Sheets(await fetchOutline(), source());
  const cell = selectedCell();
  await open(page.sheet, page.number);
  grid.select(cell);
}

function selectedCell() {
  const { from, keys } = grid.selection;
  return { row: from, column: keys[0] };
}

/**
 * @param {string} sheet
 * @param {number} number
 */
async function open(sheet, number) {
  page = await sheets.page(sheet, Math.max(0, Math.min(number, sheets.pages(sheet) - 1)));
  await draw();
  help.textContent = sheets.sheet(sheet).hint;
}

/** @param {Fault} fault */
function isHere(fault) {
  return fault.sheet === page.sheet && fault.page === page.number;
}

async function draw() {
  showPanel("grid");
  const sheet = sheets.sheet(page.sheet);
  const here = faults.filter(isHere);
  const used = new Set([...page.rows.flatMap(Object.keys), ...here.map(({ column }) => column)]);
  const isShown = (/** @type {string} */ key) => used.has(key) || extraColumns.has(`${sheet.key}/${key}`);
  const columns = sheet.columns.filter(({ key, common }) => common || isShown(key));
  const messages = new Map(here.map(({ row, column, message }) => [`${row}/${column}`, message]));
  await grid.show(columns, page.rows, sheets.rowNumber(page.number, 0), messages);

  const optional = sheet.columns.filter(({ common }) => !common);
  const checkboxes = optional.map(({ key, title, doc }) => {
    const box = el("input", {
      type: "checkbox",
      className: "form-check-input",
      value: key,
      checked: isShown(key),
      disabled: used.has(key),
    });
    return el("label", {}, box, el("b", {}, title), el("span", {}, doc));
  });
  find("#columns", HTMLElement).replaceChildren(...checkboxes);
  find("#columns-menu", HTMLElement).hidden = optional.length === 0;
  drawControls();
}

/** @param {"grid" | "found" | "profile"} panel what is in the place of the rows */
function showPanel(panel) {
  root.dataset.panel = panel;
  for (const tab of tabs) tab.ariaCurrent = String(panel !== "profile" && tab.dataset.sheet === page.sheet);
  if (profileTab) profileTab.ariaCurrent = String(panel === "profile");
}

async function openProfile() {
  await import("./figures.js");
  const gallery = document.createElement("figure-gallery");
  gallery.setAttribute("src", `${route}/${editor.item?.id}/figures`);
  showPanel("profile");
  remember({ sheet: "profile", page: "" });
  find("#profile", HTMLElement).replaceChildren(gallery);
  help.textContent = "The workload as it was last saved.";
}

/** @param {string} [sort] */
function openSearch(sort) {
  showPanel("found");
  help.textContent = "This list leaves the sheet's order as it is. A row's number leads to it. user=7 asks for a whole cell.";
  return search.show(sort);
}

/** @param {string} sheet @param {number} number */
function closeSearch(sheet, number) {
  search.clear();
  return open(sheet, number);
}

function drawControls() {
  const pages = sheets.pages(page.sheet);
  find("#pager", HTMLElement).hidden = pages === 1;
  find("#pages", HTMLElement).textContent = grouped(pages);
  pageField.value = String(page.number + 1);
  remember({ sheet: page.sheet === mainSheet ? "" : page.sheet, page: page.number ? page.number + 1 : "" });
  find("#paste", HTMLElement).hidden = page.sheet !== mainSheet;
  find("#undo", HTMLButtonElement).disabled = !sheets.canUndo;
}

/**
 * @param {Row[]} rows
 * @param {Cell} [cell] to select afterwards
 */
async function changeRows(rows, cell = selectedCell()) {
  const isMended = (/** @type {Fault} */ { row, column }) => rows[row]?.[column] !== page.rows[row]?.[column];
  faults = faults.filter((fault) => !(isHere(fault) && isMended(fault)));
  page = sheets.change(page, rows);
  editor.changed();
  if (rows === grid.rows) return drawControls();
  faults = []; // Their rows may have moved.
  await draw();
  grid.select(cell);
}

async function undo() {
  const [restored, cell] = [sheets.undo(), selectedCell()];
  if (!restored) return;
  page = restored;
  editor.changed();
  await draw();
  grid.select(cell);
}

/** @param {Cell} cell */
function explain({ column }) {
  const found = sheets.sheet(page.sheet).columns.find(({ key }) => key === column);
  if (!found || !document.activeElement?.closest("#grid")) return;
  help.replaceChildren(el("b", {}, found.title), ` ${found.doc} ${found.choices ? `One of ${found.choices.join(", ")}.` : ""}`);
}

/**
 * Lists the problems that lie in cells as links to them, and goes to the first.
 * @param {Problem[]} problems
 */
function markProblems(problems) {
  const inCell = (/** @type {Problem} */ { key }) => key?.split("/").length === 4;
  faults = problems.filter(inCell).map(({ key, message }) => {
    const [sheet, number, row, column] = String(key).split("/");
    return { sheet, page: Number(number), row: Number(row), column, message };
  });
  if (faults.length === 0) return;
  const lines = faults.map((fault) => {
    const sheet = sheets.sheet(fault.sheet);
    const column = sheet.columns.find(({ key }) => key === fault.column)?.title ?? fault.column;
    const place = `${sheet.title}, row ${sheets.rowNumber(fault.page, fault.row)}, ${column}`;
    return el(
      "div",
      {},
      el("button", { type: "button", className: "link", onclick: () => visit(fault) }, place),
      `: ${fault.message}`,
    );
  });
  const others = problems.filter((problem) => !inCell(problem)).map(({ message }) => el("div", {}, message));
  find(".problems", HTMLElement, root).replaceChildren(...lines, ...others);
  visit(faults[0]);
}

/** @param {Place} place */
async function visit(place) {
  await open(place.sheet, place.page);
  grid.select(place);
}

/**
 * Adds rows at the end of the sheet.
 * @param {Row[]} rows
 */
async function append(rows) {
  await open(page.sheet, Infinity);
  const end = page.rows.findLastIndex((row) => Object.keys(row).length > 0) + 1;
  await changeRows(page.rows.slice(0, end).concat(rows), { row: end, column: "" });
}

/**
 * @param {Element} element
 * @param {string} type
 * @param {(event: Event) => Promise<unknown>} work
 */
function on(element, type, work) {
  element.addEventListener(type, (event) => work(event).catch((error) => attempt(root, null, () => Promise.reject(error))));
}

for (const tab of tabs) on(tab, "click", () => closeSearch(String(tab.dataset.sheet), 0));
if (profileTab) on(profileTab, "click", openProfile);
on(find("#search", HTMLElement), "input", () => openSearch());
on(find("#searching", HTMLElement), "submit", (event) => {
  event.preventDefault();
  return openSearch();
});
on(find("#sort", HTMLElement), "click", () => openSearch(grid.selection.keys[0] ?? ""));
on(find("#close-search", HTMLElement), "click", () => closeSearch(page.sheet, page.number));
on(find("#previous-page", HTMLElement), "click", () => open(page.sheet, page.number - 1));
on(find("#next-page", HTMLElement), "click", () => open(page.sheet, page.number + 1));
on(pageField, "change", () => open(page.sheet, Math.trunc(Number(pageField.value)) - 1));
on(find("#undo", HTMLElement), "click", undo);
on(find("#insert-row", HTMLElement), "click", () => {
  const { to, keys } = grid.selection;
  return changeRows(page.rows.toSpliced(to, 0, {}), { row: to, column: keys[0] });
});
on(find("#delete-rows", HTMLElement), "click", () => {
  const { from, to } = grid.selection;
  return changeRows(page.rows.toSpliced(from, to - from));
});
on(find("#columns", HTMLElement), "change", async ({ target }) => {
  const box = /** @type {HTMLInputElement} */ (target);
  extraColumns[box.checked ? "add" : "delete"](`${page.sheet}/${box.value}`);
  await draw();
  find(`#columns [value="${box.value}"]`, HTMLElement).focus(); // The list has been made anew.
});
find("#grid", HTMLElement).addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "z" && (ctrlKey || metaKey) && !(target instanceof HTMLInputElement)) undo();
});
settings.addEventListener("input", () => editor.changed());
settings.addEventListener("submit", (event) => event.preventDefault());

attempt(root, null, start);
