// The pages of a stored testbed or application, and the user's changes to them.

import { api } from "./api.js";

/** @typedef {Record<string, string>} Row */

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {string} doc
 * @property {string} [unit]
 * @property {string[]} [choices]
 * @property {boolean} numeric
 * @property {boolean} common
 */

/** @typedef {{ key: string, title: string, hint: string, columns: Column[], entries: number }} Sheet */
/** @typedef {{ sheets: Sheet[], settings: Column[], values: Row, page_size: number }} Outline */
/** @typedef {{ sheet: string, number: number, rows: Row[] }} Page */
/** @typedef {{ page: number, row: number, cells: Row }} Hit */
/** @typedef {{ total: number, hits: Hit[] }} Found */

export class Sheets {
  /** @type {Map<string, Page>} */
  #edited = new Map();
  /** @type {Page[]} What each change replaced. */
  #past = [];
  #source;

  /**
   * @param {Outline} outline
   * @param {{ route: string, item?: string, version: number }} source where the server has the pages
   * @param {Page[]} [edited]
   */
  constructor(outline, source, edited = []) {
    this.outline = outline;
    this.#source = source;
    for (const page of edited) this.#put(page);
  }

  /** The pages that differ from the server's. */
  get edited() {
    return [...this.#edited.values()];
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  /** @param {string} key */
  sheet(key) {
    return this.outline.sheets.find((sheet) => sheet.key === key) ?? this.outline.sheets[0];
  }

  /** @param {string} sheet */
  pages(sheet) {
    return Math.max(1, Math.ceil(this.sheet(sheet).entries / this.outline.page_size));
  }

  /**
   * @param {string} sheet
   * @param {number} number
   * @returns {Promise<Page>}
   */
  async page(sheet, number) {
    const { route, item, version } = this.#source;
    const edited = this.#edited.get(`${sheet}/${number}`);
    if (edited || this.sheet(sheet).entries === 0) return edited ?? { sheet, number, rows: [] };
    return { sheet, number, rows: await api(`GET ${route}/${item}/sheets/${sheet}/${number}?version=${version}`) };
  }

  /**
   * Returns the number that is shown beside a row.
   * @param {number} page
   * @param {number} row
   */
  rowNumber(page, row) {
    return page * this.outline.page_size + row + 1;
  }

  /**
   * Searches all the pages of a sheet, as they have been edited.
   * @param {{ sheet: string, text: string, sort: string, offset: number, limit: number }} query
   * @returns {Promise<Found>}
   */
  search(query) {
    const { route, item, version } = this.#source;
    return api(`POST ${route}/search`, { ...query, item, version, pages: this.edited });
  }

  /**
   * Gives a page other rows, and returns it as it is then.
   * @param {Page} page
   * @param {Row[]} rows
   */
  change(page, rows) {
    const undoable = 100;
    this.#past = [...this.#past.slice(-undoable), page];
    return this.#put({ ...page, rows });
  }

  /** Takes back the last change, and returns its page. */
  undo() {
    const page = this.#past.pop();
    return page && this.#put(page);
  }

  /** @param {Page} page */
  #put(page) {
    this.#edited.set(`${page.sheet}/${page.number}`, page);
    return page;
  }
}
