// A table of text that is edited like a spreadsheet.

import { Tabulator } from "../lib/tabulator.js";
import { el, find, toast } from "./dom.js";

/** @import { CellComponent, ColumnDefinition, Options } from "tabulator-tables" */
/** @import { Column, Row } from "./sheets.js" */

/** @typedef {{ row: number, column: string }} Cell */

/**
 * @typedef {object} Listener
 * @property {(rows: Row[]) => void} changed The user has changed the rows, which are a new list.
 * @property {(cell: Cell) => void} selected
 * @property {() => void} left The user has pressed Esc, and the focus should go elsewhere.
 * @property {(text: string) => boolean} pasting Returns true to take a paste over.
 */

const fewestRows = 14;
const numberField = "_number";

export class Grid {
  /** @type {Row[]} Neither the list nor a row is ever changed in place. */
  rows = [];
  /** @type {Column[]} */
  #columns = [];
  /** @type {Map<string, string>} Messages by "ROW/COLUMN". */
  #faults = new Map();
  #firstNumber = 1;
  #shown = 0;
  #table;
  #built;
  #listener;

  /**
   * @param {HTMLElement} element
   * @param {Listener} listener
   */
  constructor(element, listener) {
    this.#listener = listener;
    const options = {
      height: "100%",
      layout: "fitColumns",
      index: numberField,
      rowHeight: 30,
      selectableRange: 1,
      selectableRangeColumns: true,
      selectableRangeRows: true,
      selectableRangeAutoFocus: false,
      selectableRangeBlurEditOnNavigate: true,
      selectableRangeCommitEditOnNavigate: true,
      editTriggerEvent: "dblclick",
      columnDefaults: { headerSort: false },
      rowHeader: {
        title: "row",
        field: numberField,
        width: 72,
        hozAlign: "right",
        frozen: true,
        resizable: false,
        headerSort: false,
      },
    };
    this.#table = new Tabulator(element, /** @type {Options} */ (options));
    this.#built = new Promise((resolve) => this.#table.on("tableBuilt", () => resolve(undefined)));
    // Tab would stop at the header for good, since within the table it only moves between cells.
    this.#table.on("tableBuilt", () => (find(".tabulator-header", HTMLElement, element).tabIndex = -1));
    this.#table.on("cellEdited", (cell) => this.#edited(cell));
    this.#table.on("rangeChanged", () => this.#announce());
    this.#table.on("rangeAdded", () => this.#announce());
    element.addEventListener("keydown", (event) => this.#keyDown(event));
    document.addEventListener("copy", (event) => this.#isActive() && this.#copy(event));
    document.addEventListener("paste", (event) => this.#isActive() && this.#paste(event));
  }

  /**
   * Shows other rows or columns.
   * @param {Column[]} columns
   * @param {Row[]} rows
   * @param {number} firstNumber of the first row
   * @param {Map<string, string>} faults messages by "ROW/COLUMN"
   */
  async show(columns, rows, firstNumber, faults) {
    await this.#built;
    this.rows = rows;
    this.#firstNumber = firstNumber;
    this.#faults = faults;
    this.#shown = Math.max(fewestRows, rows.length + 1);
    if (columns.map(({ key }) => key).join() !== this.#columns.map(({ key }) => key).join()) {
      this.#columns = columns;
      this.#table.setColumns(columns.map((column) => this.#define(column)));
    }
    await this.#table.replaceData(Array.from({ length: this.#shown }, (_, i) => this.#record(i)));
  }

  /** The selected rows, from the first to before the last, and the selected columns' keys. */
  get selection() {
    const [range] = this.#table.getRanges();
    const keys =
      range
        ?.getColumns()
        .map((column) => column.getField())
        .filter((key) => key !== numberField) ?? [];
    return { from: range?.getTopEdge() ?? 0, to: (range?.getBottomEdge() ?? 0) + 1, keys };
  }

  /**
   * Selects a cell and gives it the focus.
   * @param {Cell} cell
   */
  select({ row, column }) {
    const component = this.#table.getRow(this.#firstNumber + Math.min(row, this.#shown - 1));
    this.#table.scrollToRow(component, "center", false); // It scrolls at once, and its promise may never settle.
    const cell = component.getCell(this.#columns.some(({ key }) => key === column) ? column : this.#columns[0].key);
    this.#table.scrollToColumn(cell.getColumn(), "middle", false);
    // A range that is added gets its bounds only after a timer, and a key pressed before then would edit the first cell.
    this.#table.getRanges()[0].setBounds(cell, cell);
    this.#holder().focus({ preventScroll: true });
  }

  /** @param {number} i */
  #record(i) {
    return { ...this.rows[i], [numberField]: this.#firstNumber + i };
  }

  /** @param {CellComponent} cell */
  #position(cell) {
    return cell.getData()[numberField] - this.#firstNumber;
  }

  /**
   * @param {Column} column
   * @returns {ColumnDefinition}
   */
  #define({ key, title, unit, numeric, choices }) {
    const [sampled, letter, padding] = [200, 8, 26]; // rows; pixels
    const longest = Math.max(0, ...this.rows.slice(0, sampled).map((row) => row[key]?.length ?? 0));
    const letters = Math.max(6, `${title} ${unit ?? ""}`.length, Math.min(longest, 22));
    return {
      field: key,
      title: "",
      titleFormatter: () => el("span", {}, title, el("small", {}, unit ?? "")),
      minWidth: letter * letters + padding,
      widthGrow: longest > letters ? 8 : 1,
      hozAlign: numeric ? "right" : "left",
      headerHozAlign: numeric ? "right" : "left",
      formatter: (cell) => {
        const fault = this.#faults.get(`${this.#position(cell)}/${key}`);
        cell.getElement().classList.toggle("faulty", Boolean(fault));
        cell.getElement().title = fault ?? "";
        return el("span", {}, cell.getValue() ?? "");
      },
      editor: (cell, onRendered, success, cancel) => cellInput(cell.getValue() ?? "", choices ?? [], onRendered, success, cancel),
    };
  }

  /** @param {CellComponent} cell */
  #edited(cell) {
    const [row, key] = [this.#position(cell), cell.getField()];
    if ((this.rows[row]?.[key] ?? "") === cell.getValue()) return;
    this.rows = written(this.rows, row, [key], [[cell.getValue()]]);
    this.#faults.delete(`${row}/${key}`);
    cell.getElement().classList.remove("faulty");
    if (row === this.#shown - 1) this.#table.addRow(this.#record(this.#shown++));
    this.#listener.changed(this.rows);
  }

  #announce() {
    const { from, keys } = this.selection;
    if (keys.length) this.#listener.selected({ row: from, column: keys[0] });
  }

  #holder() {
    return /** @type {HTMLElement} */ (this.#table.element.querySelector(".tabulator-tableholder"));
  }

  /** Whether cells have the focus, and none is being typed in. */
  #isActive() {
    return this.#holder()?.contains(document.activeElement) && !(document.activeElement instanceof HTMLInputElement);
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
    const { from, to, keys } = this.selection;
    if (event.key === "Escape") {
      this.#listener.left();
    } else if (event.key === "Delete" || event.key === "Backspace") {
      const blanks = this.rows.slice(from, to).map(() => keys.map(() => ""));
      this.#listener.changed(written(this.rows, from, keys, blanks));
    } else if (event.key.length === 1 || event.key === "F2") {
      this.#table
        .getRow(this.#firstNumber + from)
        .getCell(keys[0])
        .edit(true);
      if (event.key !== "F2" && document.activeElement instanceof HTMLInputElement) document.activeElement.value = "";
    }
  }

  /** @param {ClipboardEvent} event */
  #copy(event) {
    const { from, to, keys } = this.selection;
    const lines = this.rows.slice(from, to).map((row) => keys.map((key) => quoted(row[key] ?? "")).join("\t"));
    event.clipboardData?.setData("text/plain", lines.join("\n"));
    event.preventDefault();
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!text || this.#listener.pasting(text)) return;
    const { from, to, keys } = this.selection;
    const cells = splitCells(text);
    if (cells.length === 1 && cells[0].length === 1) {
      const filling = Array.from({ length: to - from }, () => keys.map(() => cells[0][0]));
      return this.#listener.changed(written(this.rows, from, keys, filling));
    }
    const all = this.#columns.map(({ key }) => key);
    const onwards = all.slice(all.indexOf(keys[0]));
    if (cells.some((line) => line.slice(onwards.length).some(Boolean))) {
      return toast(
        `Nothing was pasted: the rows are wider than the ${onwards.length} columns from here on. Copy their header too.`,
        "danger",
      );
    }
    this.#listener.changed(written(this.rows, from, onwards, cells));
  }
}

/**
 * Returns rows with a block of cells written over them.
 * @param {Row[]} rows
 * @param {number} from the first row to write
 * @param {string[]} keys the columns to write
 * @param {string[][]} cells
 */
export function written(rows, from, keys, cells) {
  return Array.from({ length: Math.max(rows.length, from + cells.length) }, (_, i) => {
    const line = cells[i - from];
    if (!line) return rows[i] ?? {};
    const row = { ...rows[i], ...Object.fromEntries(line.slice(0, keys.length).map((text, j) => [keys[j], text])) };
    return Object.fromEntries(Object.entries(row).filter(([, text]) => text !== ""));
  });
}

/**
 * Splits what a spreadsheet puts on the clipboard.
 * @param {string} text
 */
export function splitCells(text) {
  const unquoted = (/** @type {string} */ cell) =>
    /^"([^"]|"")*""([^"]|"")*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell;
  return text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map((line) => line.split("\t").map(unquoted));
}

/** @param {string} text */
function quoted(text) {
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * Makes the field in which a cell is typed.
 * @param {string} value
 * @param {string[]} choices
 * @param {(callback: () => void) => void} onRendered
 * @param {(value: string) => void} success
 * @param {(value: string) => void} cancel
 */
function cellInput(value, choices, onRendered, success, cancel) {
  const input = el("input", { value, autocomplete: "off", spellcheck: false });
  input.setAttribute("list", "cell-choices");
  onRendered(() => {
    input.after(el("datalist", { id: "cell-choices" }, ...choices.map((choice) => new Option(choice))));
    input.focus({ preventScroll: true });
  });
  let open = true;
  const close = (/** @type {boolean} */ keep) => {
    if (!open) return;
    open = false;
    if (keep && input.value !== value) success(input.value);
    else cancel(value);
  };
  input.addEventListener("blur", () => close(true));
  input.addEventListener("keydown", (event) => {
    if (["Enter", "ArrowUp", "ArrowDown", "Escape"].includes(event.key)) close(event.key !== "Escape");
    if (["Home", "End", "ArrowLeft", "ArrowRight"].includes(event.key)) event.stopPropagation();
  });
  return input;
}
