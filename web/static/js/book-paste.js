// Adds a table that is pasted with its header to a sheet.

import { api } from "./api.js";
import { find, toast } from "./dom.js";
import { onSubmit } from "./forms.js";
import { splitCells, written } from "./grid.js";
import { plural } from "./words.js";

/** @import { Column, Row } from "./sheets.js" */

/** How far down a header is looked for, below a title or empty rows. */
const SEARCHED_LINES = 10;

const form = find("#paste-form", HTMLFormElement);
const dialog = find("#paste-dialog", HTMLDialogElement);

export class TablePaster {
  #append;

  /**
   * @param {string} route of the kind of item
   * @param {(rows: Row[]) => Promise<void>} append
   */
  constructor(route, append) {
    this.#append = append;
    onSubmit(form, async ({ text }) => {
      /** @type {{ rows: Row[], warnings: string[] | null }} */
      const { rows, warnings } = await api(`POST ${route}/rows`, { text });
      dialog.close();
      form.reset();
      await append(rows);
      toast([`Added ${plural(rows.length, "row")}.`, ...(warnings ?? [])].join(" "));
    });
  }

  /**
   * Takes over a paste if it has a header. The server reads one for the main sheet, as it would a file.
   * @param {string} text
   * @param {Column[]} columns
   * @param {boolean} isMain
   */
  take(text, columns, isMain) {
    const lines = splitCells(text);
    if (lines.length < 2 || !lines.slice(0, SEARCHED_LINES).some((line) => isHeader(line, columns))) return false;
    if (isMain) {
      find("textarea", HTMLTextAreaElement, form).value = text;
      dialog.showModal();
      form.requestSubmit();
      return true;
    }
    const [header, ...body] = lines;
    const unknown = header.find((name) => !keyOf(name, columns));
    if (unknown === undefined)
      this.#append(
        written(
          [],
          0,
          header.map((name) => keyOf(name, columns)),
          body,
        ),
      );
    else toast(`Nothing was pasted: “${unknown}” is not one of ${columns.map(({ title }) => title).join(", ")}.`, "danger");
    return true;
  }
}

/** @param {string} name @param {Column[]} columns @returns {string} "" if no column has that title */
function keyOf(name, columns) {
  return columns.find(({ title }) => title === name.trim().toLowerCase())?.key ?? "";
}

/**
 * A header names some column, perhaps before a unit, and holds no number.
 * @param {string[]} line
 * @param {Column[]} columns
 */
function isHeader(line, columns) {
  const names = line.flatMap((cell) => cell.split(/[;,]/)).map((name) => name.replace(/[([].*/, ""));
  return names.some((name) => keyOf(name, columns)) && !names.some((name) => /^\s*[\d.]+\s*$/.test(name));
}
