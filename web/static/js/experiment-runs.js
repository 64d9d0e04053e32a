// The dialog that lists the runs behind a mark, or those that failed.

import { api } from "./api.js";
import { coalesced } from "./coalesced.js";
import { el, find } from "./dom.js";
import { attempt } from "./forms.js";
import { Pager } from "./pager.js";
import { table } from "./tables.js";
import { queryOf, remember } from "./url.js";
import { figure, withUnit } from "./words.js";

/** @typedef {{name: string, label: string, unit?: string}} Metric */
/** @typedef {{id: string, label: string, finished: boolean, value?: number, error?: string}} Run */

/** Lists an experiment's runs, each with a link to its Gantt chart. */
export class RunList {
  #dialog = find("#cell-runs", HTMLDialogElement);
  #picker = find("form", HTMLFormElement, this.#dialog);
  #point = find("input", HTMLInputElement, this.#picker);
  #algorithm = find("select", HTMLSelectElement, this.#picker);
  /** @type {Metric} */
  #metric = { name: "", label: "" };
  /** @type {Record<string, string>} */
  #query = {};
  #column = "";
  #load = coalesced(() => attempt(this.#dialog, null, () => this.#fetch()));
  #pager = new Pager(this.#dialog, 15, this.#load);

  /** @param {string} src the experiment in the API */
  constructor(src) {
    this.src = src;
    this.#dialog.addEventListener("close", () => remember({ runs: "" }));
    this.#picker.addEventListener("submit", (event) => event.preventDefault());
    this.#picker.addEventListener("input", () => {
      if (this.#picker.checkValidity()) this.open(`${this.#point.valueAsNumber - 1}.${this.#algorithm.value}`, this.#metric);
    });
  }

  /** @param {string} which "failed", or a point and an algorithm such as "3.0" @param {Metric} metric */
  async open(which, metric) {
    const [point, algorithm] = which.split(".");
    this.#metric = metric;
    this.#picker.hidden = which === "failed";
    [this.#point.valueAsNumber, this.#algorithm.value] = [Number(point) + 1, algorithm];
    this.#query = which === "failed" ? { failed: "true" } : { point, algorithm, metric: metric.name };
    this.#column = which === "failed" ? "reason" : withUnit(metric);
    this.#pager.offset = 0;
    remember({ runs: which });
    await this.#load();
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  async #fetch() {
    /** @type {{total: number, runs: Run[]}} */
    const { total, runs } = await api(
      `GET ${this.src}/runs?${queryOf({ ...this.#query, offset: this.#pager.offset, limit: this.#pager.size })}`,
    );
    const common = this.#query.failed ? "" : (runs[0]?.label.replace(/, repetition \d+$/, "") ?? "");
    find("h2", HTMLElement, this.#dialog).textContent = common || "Failed runs";
    const link = (/** @type {Run} */ { id, label }) =>
      el("a", { href: `/runs/${id}`, title: "Open its Gantt chart" }, common ? label.slice(`${common}, `.length) : label);
    find(".runs", HTMLElement, this.#dialog).replaceChildren(
      table(["run", this.#column], runs, (run) => [link(run), outcome(run)]),
    );
    this.#pager.show(total, "run");
  }
}

/** @param {Run} run */
function outcome({ finished, value, error }) {
  if (error) return el("span", { className: "given-up" }, error);
  if (value !== undefined) return figure(value, 8);
  return finished ? "none" : "not run yet";
}
