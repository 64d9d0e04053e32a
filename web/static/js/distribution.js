// A row of the Evaluate form that says how a value is drawn. See distribution in experiment_form.templ.

import { find, findAll } from "./dom.js";
import { typed } from "./experiment-file.js";

/** @import { Mapping, Value } from "./experiment-file.js" */

/** @type {Record<string, {labels: string[], value: (a: Value, b: Value) => Mapping}>} */
const KINDS = {
  uniform: { labels: ["from", "to"], value: (low, high) => ({ uniform: [low ?? 0, high ?? 0] }) },
  normal: { labels: ["mean", "sd"], value: (mean, sd) => ({ normal: { mean, sd } }) },
  lognormal: { labels: ["mean", "sd"], value: (mean, sd) => ({ lognormal: { mean, sd } }) },
  exponential: { labels: ["mean"], value: (mean) => ({ exponential: { mean } }) },
  fixed: { labels: ["at"], value: (fixed) => ({ fixed: fixed ?? 0 }) },
};

export class Distribution {
  #row;
  #kind;
  #numbers;
  /** Whether the numbers are the ends of a range, as opposed to a mean and a deviation. */
  #isRange = true;

  /** @param {HTMLElement} row */
  constructor(row) {
    this.#row = row;
    this.#kind = find("select", HTMLSelectElement, row);
    this.#numbers = findAll("input", HTMLInputElement, row);
    /** The dotted key that it fills. */
    this.key = row.dataset.key ?? "";
    this.#kind.addEventListener("change", () => {
      this.#convert();
      this.#label();
    });
    this.#label();
  }

  get shown() {
    return !this.#row.hidden;
  }

  /** A row that shows is named after its key, since that is where its problems appear. */
  set shown(shown) {
    this.#row.hidden = !shown;
    this.#numbers[0].name = shown ? this.key : "";
  }

  /** Its kind and its numbers, as they were typed. */
  get filled() {
    return [this.#kind, ...this.#numbers].map(({ value }) => value);
  }

  set filled(texts) {
    [this.#kind, ...this.#numbers].forEach((field, i) => (field.value = texts[i]));
    this.#label();
  }

  get value() {
    const [a, b] = this.#numbers.map(({ value }) => typed(value));
    return KINDS[this.#kind.value].value(a, b);
  }

  #label() {
    const { labels } = KINDS[this.#kind.value];
    this.#isRange = this.#kind.value === "uniform";
    findAll("label", HTMLElement, this.#row).forEach((label, i) => {
      label.hidden = i >= labels.length;
      find("span", HTMLElement, label).textContent = labels[i] ?? "";
    });
  }

  /** Turns a range into a mean and a deviation that go with it, or back. */
  #convert() {
    const toRange = this.#kind.value === "uniform";
    const [a, b] = this.#numbers.map(({ value }) => typed(value));
    if (toRange === this.#isRange || typeof a !== "number" || typeof b !== "number") return;
    const converted = toRange ? [Math.max(0, a - 2 * b), a + 2 * b] : [(a + b) / 2, Math.abs(b - a) / 4];
    this.#numbers.forEach((field, i) => (field.value = String(Number(converted[i].toPrecision(12)))));
  }
}
