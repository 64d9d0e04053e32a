// Runs the source that is in the editor, and shows the outcome beside it.

import { api, Failure, itemPath } from "./api.js";
import { el, find } from "./dom.js";
import { onSubmit, showProblems, wholeNumber } from "./forms.js";
import "./gantt.js";
import { Kept } from "./kept.js";
import { paramValues, showParams } from "./params.js";
import { gridOf, setupOf, Suggester } from "./setup.js";
import { figure } from "./words.js";

/** @import { Item, Problem } from "./api.js" */

/** @typedef {{ key: string, label: string, text: string, value: number, doc: string }} Tile */
/** @typedef {Item & { failure?: Problem[], log: string, mode: string, seconds: number }} Run */

/**
 * @typedef {object} Code
 * @property {() => string} source
 * @property {string | undefined} item the id under which it is stored
 * @property {(problems: Problem[]) => void} mark
 */

/** @type {Kept<string[]>} The options that the last trial had. */
const lastPicked = new Kept("browser", "trial");

export class Trial {
  #form;
  #code;
  #params;
  /** The lines that declared parameters when those were last asked for. */
  #declarations = "";
  /** @type {string | undefined} */
  #lastRun;
  /** @type {{ inputs: string, tiles: Tile[] } | undefined} */
  #lastSuccess;

  /**
   * @param {HTMLFormElement} form
   * @param {Code} code
   */
  constructor(form, code) {
    this.#form = form;
    this.#code = code;
    this.#params = find("#params", HTMLElement, form);
    const picked = lastPicked.read() ?? [];
    for (const option of form.querySelectorAll("option")) option.selected ||= picked.includes(option.value);
    onSubmit(form, (fields) => this.#run(fields));

    const [testbeds, applications] = ["testbed", "application"].map((name) => find(`[name=${name}]`, HTMLSelectElement, form));
    const suggester = new Suggester(form);
    const follow = () => suggester.suggest({ testbed: gridOf(this.#setup), brokers: this.#setup.fields?.brokers });
    applications.addEventListener("change", follow);
    if (!picked.includes(testbeds.value) || !picked.includes(applications.value)) follow();

    // A trial is deleted by the next, unless it has been opened.
    for (const type of ["click", "auxclick", "contextmenu"])
      find("#open-run", HTMLElement).addEventListener(type, () => (this.#lastRun = undefined));
  }

  get #setup() {
    return setupOf(find("[name=application]", HTMLSelectElement, this.#form).selectedOptions[0]);
  }

  /** The seed and the terms that the application came with, for which this form has no fields. */
  get #brought() {
    const others = Object.entries(this.#setup.fields ?? {}).filter(([key]) => !["algorithm", "brokers"].includes(key));
    return Object.fromEntries(others);
  }

  run() {
    this.#form.requestSubmit();
  }

  /** Shows the fields of the parameters that the source declares, if they may have changed. */
  async updateParams() {
    const source = this.#code.source();
    const declarations = source.match(/^func New\b[^]*?^}|^.*\.(Int|Float|Bool|String|Choice|Amount)\(.*/gm)?.join() ?? "";
    if (declarations === this.#declarations) return;
    try {
      showParams(this.#params, await api("POST /api/source/params", { source }));
      this.#declarations = declarations;
    } catch (error) {
      if (!(error instanceof Failure)) throw error; // A run says what is wrong.
    }
  }

  /** @param {Record<string, string>} fields */
  async #run({ testbed = "", application = "", brokers }) {
    const inputs = `${testbed} ${application} ${brokers}`;
    lastPicked.write([testbed, application, brokers]);
    if (Object.keys(paramValues(this.#params)).length) await this.updateParams();
    const grid = this.#form.querySelector("[data-storage] option:checked") ? { storage: testbed } : { testbed };
    const { item: algorithm, source, mark } = this.#code;
    const { seed = "", ...settings } = this.#brought;
    const scenario = { ...grid, application, brokers, settings, seed: wholeNumber("seed", seed) };
    const body = { ...scenario, algorithm, source: source(), params: paramValues(this.#params), replaces: this.#lastRun };
    /** @type {Run} */
    const run = await api("POST /api/runs", body).catch((error) => {
      if (error instanceof Failure) mark(error.problems);
      throw error;
    });
    this.#lastRun = run.id;
    mark(run.failure ?? []);
    showProblems(this.#form, run.failure ?? []);
    this.#show(run);
    /** @type {Tile[]} */
    const tiles = run.failure ? [] : await api(`GET /api/runs/${run.id}/tiles`);
    const earlier = this.#lastSuccess?.inputs === inputs ? this.#lastSuccess.tiles : undefined;
    find("#figures", HTMLElement).replaceChildren(...tiles.map((tile) => showTile(tile, earlier)));
    if (!run.failure) this.#lastSuccess = { inputs, tiles };
  }

  /** @param {Run} run */
  #show(run) {
    const part = (/** @type {string} */ selector) => find(selector, HTMLElement, this.#form);
    part("#not-run").hidden = true;
    part("#outcome").hidden = false;
    const brought = Object.entries(this.#brought).map((entry) => entry.join(" = "));
    Object.assign(part("#brought"), { hidden: brought.length === 0, textContent: `From the application: ${brought.join(", ")}` });
    part("#log").textContent = run.log;
    const how = run.mode === "compile" ? "Compiled" : "Interpreted";
    part("#mode").textContent = run.failure ? "Failed" : `${how}, in ${figure(1000 * run.seconds, 3)} ms`;
    Object.assign(part("#open-run"), { hidden: false, href: itemPath(run) });

    if (run.failure) return part("#chart").replaceChildren();
    const chart = part("#chart").firstElementChild ?? document.createElement("gantt-chart");
    chart.setAttribute("src", `/api/runs/${run.id}`);
    if (!chart.isConnected) part("#chart").append(chart);
  }
}

/**
 * @param {Tile} tile
 * @param {Tile[] | undefined} earlier those of the last run on the same inputs
 */
function showTile({ key, label, text, value, doc }, earlier) {
  const before = earlier?.find((other) => other.key === key && other.label === label)?.value ?? 0;
  const difference = el("small", {}, earlier ? change(before, value) : "");
  const tile = el("div", { title: `${label}: ${doc}` }, el("dt", {}, label), el("dd", {}, text, difference));
  tile.dataset.metric = key;
  return tile;
}

/**
 * @param {number} before
 * @param {number} after
 */
function change(before, after) {
  if (after === before) return "same";
  const arrow = after > before ? "▲" : "▼";
  return before === 0 ? `${arrow} from 0` : `${arrow} ${figure(Math.abs((100 * (after - before)) / before), 3)}%`;
}
