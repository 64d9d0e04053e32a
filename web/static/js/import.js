// Reads a dropped file on the server, shows what it holds, and saves that.

import { api, itemPath } from "./api.js";
import { el, find, icon } from "./dom.js";
import { attempt, onSubmit } from "./forms.js";
import { table } from "./tables.js";

/** @import { Item } from "./api.js" */
/** @import { Column, Row } from "./sheets.js" */

/** @typedef {{ kind: string, summary: string, columns?: Column[], rows?: Row[] }} Part */
/** @typedef {{ name: string, format: string, warnings: string[] | null, parts: Part[], items: Item[] }} Imported */

const form = find("#import", HTMLFormElement);
const drop = find("#drop", HTMLElement);
const picker = find("#file", HTMLInputElement);
const found = find("#found", HTMLElement);

/** @type {File | undefined} */
let chosen;

/**
 * @param {File} file
 * @param {Record<string, string>} query
 * @returns {Promise<Imported>}
 */
function send(file, query) {
  return api(`POST /api/files?${new URLSearchParams({ file: file.name, ...query })}`, file);
}

/** @param {File | undefined} file */
async function preview(file) {
  if (!file) return;
  chosen = file;
  found.hidden = true;
  const title = find("#file-name", HTMLElement);
  title.textContent = `Reading ${file.name}…`;
  let format = "";
  await attempt(form, null, async () => {
    if (file.name.endsWith(".zip")) return location.assign(itemPath(await api("POST /api/experiments/import", file)));
    const read = await send(file, { preview: "true" });
    if (chosen !== file) return;
    format = `, read as ${read.format}`;
    find("[name=name]", HTMLInputElement).value = read.name;
    find("#warnings", HTMLElement).replaceChildren(
      ...(read.warnings ?? []).map((text) => el("div", {}, icon("info-circle"), text)),
    );
    find("#parts", HTMLElement).replaceChildren(...read.parts.map(partCard));
    found.hidden = false;
  });
  if (chosen === file) title.textContent = file.name + format;
  picker.value = ""; // so that the same file can be chosen again once it is mended
}

/** @param {Part} part */
function partCard({ kind, summary, columns = [], rows = [] }) {
  const used = columns.filter(({ key }) => rows.some((row) => row[key]));
  const header = used.map(({ title, unit, numeric }) => ({
    title: el("span", {}, title, el("small", {}, ` ${unit ?? ""}`)),
    numeric,
  }));
  const title = el(
    "div",
    { className: "card-header" },
    el("b", {}, kind.replace("-", " ")),
    el("span", { className: "text-secondary" }, summary),
  );
  return el(
    "section",
    { className: "card" },
    title,
    table(header, rows, (row) => used.map(({ key }) => row[key] ?? "")),
  );
}

picker.addEventListener("change", () => preview(picker.files?.[0]));
addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  preview(event.dataTransfer?.files[0]);
});

onSubmit(form, async ({ name }) => {
  if (chosen) location.assign(itemPath((await send(chosen, { name })).items[0]));
});
