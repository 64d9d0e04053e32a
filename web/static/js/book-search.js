// Searches and sorts a sheet on the server, and lists the rows that it finds.

import { coalesced } from "./coalesced.js";
import { el, find } from "./dom.js";
import { attempt } from "./forms.js";
import { Pager } from "./pager.js";
import { link, replaceTable, sorter, table } from "./tables.js";

/** @import { Found, Hit, Sheet, Sheets } from "./sheets.js" */

/**
 * @typedef {object} Book
 * @property {() => Sheets} sheets
 * @property {() => Sheet} sheet the one on show
 * @property {(hit: Hit, column: string) => void} visit goes to a cell, to edit it
 */

const ROWS = 100;

export class SheetSearch {
  #field = find("#search", HTMLInputElement);
  #panel = find("#found", HTMLElement);
  #sort = "";
  #book;
  #load = coalesced(() => attempt(this.#panel, null, () => this.#fetch()));
  #pager = new Pager(this.#panel, ROWS, this.#load);

  /** @param {Book} book */
  constructor(book) {
    this.#book = book;
  }

  /** Lists the rows that match what is typed, from the first. */
  show(sort = this.#sort) {
    this.#sort = sort;
    this.#pager.offset = 0;
    return this.#load();
  }

  clear() {
    this.#field.value = this.#sort = "";
    find(".rows", HTMLElement, this.#panel).replaceChildren();
  }

  async #fetch() {
    const sheets = this.#book.sheets();
    const { key: sheet, columns } = this.#book.sheet();
    this.#panel.ariaBusy = "true";
    /** @type {Found} */
    const { total, hits } = await sheets.search({
      sheet,
      text: this.#field.value,
      sort: this.#sort,
      offset: this.#pager.offset,
      limit: ROWS,
    });
    const shown = columns.filter(({ key, common }) => common || hits.some(({ cells }) => cells[key]));
    const header = shown.map(({ key, title, unit, numeric }) => {
      const button = sorter(title, key, this.#sort, (sort) => this.show(sort));
      return { title: el("span", {}, button, el("small", {}, ` ${unit ?? ""}`)), numeric };
    });
    const rows = table(["row", ...header], hits, (hit) => [
      link(String(sheets.rowNumber(hit.page, hit.row)), () => this.#book.visit(hit, this.#sort.replace(/^-/, ""))),
      ...shown.map(({ key }) => hit.cells[key] ?? ""),
    ]);
    replaceTable(find(".rows", HTMLElement, this.#panel), rows);
    this.#pager.show(total, "row");
    this.#panel.ariaBusy = "false";
  }
}
