// The fields of the Evaluate form, and the experiment file that they describe.

import { Distribution } from "./distribution.js";
import { find, findAll } from "./dom.js";
import { Files, nested, sweptValues, typed, yamlOf } from "./experiment-file.js";
import { refusal } from "./forms.js";
import { followAlgorithm, paramValues } from "./params.js";
import { compareFields, gridOf, offers, setupOf, Suggester } from "./setup.js";
import { recalled } from "./url.js";

/** @import { Problem } from "./api.js" */
/** @import { Mapping, Value } from "./experiment-file.js" */

/**
 * @typedef {object} Filled What the fields hold. It is stored with an experiment, to start another from.
 * @property {{ref: string, params: Record<string, string>}[]} algorithms
 * @property {{chosen: string, other: string, values: string}[]} sweeps
 * @property {string[][]} distributions
 * @property {string[]} ticked the values of the checkboxes and radio buttons that are on
 * @property {Record<string, string>} fields the others, by name
 */

const SWEPT_LENGTH = "generate.length.times";
const MAX_LISTED_USERS = 10000;
/** The choice of testbed that runs each application on the one that it came with. */
const OWN = "own";
/** The algorithms that new rows start as: the first that is not there yet. */
const SUGGESTED = ["random", "time-opt", "round-robin", "mct", "min-min", "max-min", "sufferage"];

/** The designer's part of the form. */
export class Design {
  /** Whether all the items that it was filled with are still there. */
  whole = true;
  #root;
  #testbed = find("#testbed", HTMLSelectElement);
  #distributions;
  #suggester;

  /** @param {HTMLElement} root @param {Filled} [filled] from an earlier visit or experiment */
  constructor(root, filled) {
    this.#root = root;
    this.#distributions = findAll(".distribution", HTMLElement, root).map((row) => new Distribution(row));
    this.#suggester = new Suggester(root, recalled("testbed") ? ["algorithm", "testbed"] : ["algorithm"]);
    if (filled) this.#refill(filled);
    else this.#begin();
    root.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement && ["instances", "workload"].includes(target.name)) this.#followApplications();
      this.#arrange();
    });
    root.addEventListener("click", ({ target }) => {
      const button = target instanceof Element && target.closest("button");
      if (!button) return;
      if (button.id === "add-algorithm") this.#addAlgorithm(this.#unusedAlgorithm()).focus();
      if (button.id === "add-sweep") this.#addSweep().select.focus();
      if (button.matches(".remove")) button.closest(".algorithm, .sweep")?.remove();
      root.dispatchEvent(new Event("change", { bubbles: true }));
    });
    this.#arrange();
  }

  #begin() {
    const linked = new URLSearchParams(location.search).getAll("algorithm");
    for (const ref of linked) this.#addAlgorithm(ref);
    for (let rows = linked.length; rows < 2; rows++) this.#addAlgorithm(this.#unusedAlgorithm());
    if (this.#generated) this.#addSweep();
    this.#followApplications();
  }

  /** @returns {Filled} */
  get filled() {
    return {
      algorithms: this.#algorithms().map(({ select, params }) => ({ ref: select.value, params })),
      sweeps: this.#sweeps().map(({ select, other, values }) => ({
        chosen: select.value,
        other: other.value,
        values: values.value,
      })),
      distributions: this.#distributions.map(({ filled }) => filled),
      ticked: findAll(".form-check-input:checked", HTMLInputElement, this.#root).map(({ value }) => value),
      fields: Object.fromEntries(this.#plainFields().map(({ name, value }) => [name, value])),
    };
  }

  /**
   * Items that have been deleted since are left out.
   * @param {Filled} filled
   */
  #refill({ algorithms, sweeps, distributions, ticked, fields }) {
    const boxes = findAll(".form-check-input", HTMLInputElement, this.#root);
    for (const box of boxes) box.checked = ticked.includes(box.value);
    this.whole = boxes.filter(({ checked }) => checked).length === ticked.length;
    if (!this.#root.querySelector("[name=workload]:checked")) this.#field("workload").checked = true;
    for (const field of this.#plainFields()) {
      const value = fields[field.name] ?? "";
      if (field instanceof HTMLInputElement || offers(field, value)) field.value = value;
      else this.whole = false;
      if (value) field.closest("details")?.setAttribute("open", "");
    }
    this.#distributions.forEach((distribution, i) => (distribution.filled = distributions[i]));
    for (const { ref, params } of algorithms) {
      const select = this.#addAlgorithm(ref, params);
      if (select.value === ref) continue;
      select.closest(".algorithm")?.remove();
      this.whole = false;
    }
    for (const sweep of sweeps) {
      const { select, other, values } = this.#addSweep();
      find("optgroup", HTMLElement, select).append(new Option("", sweep.chosen)); // The parameters have yet to arrive.
      [select.value, other.value, values.value] = [sweep.chosen, sweep.other, sweep.values];
    }
  }

  /** The text fields and selects that are always there. */
  #plainFields() {
    const selector = ":not(.form-check-input, .algorithm *, .sweep *, .distribution *)";
    return [
      ...findAll(`input${selector}`, HTMLInputElement, this.#root),
      ...findAll(`select${selector}`, HTMLSelectElement, this.#root),
    ];
  }

  /** The checkboxes of the stored applications that are to be run. */
  #applications() {
    return this.#generated ? [] : findAll("[name=instances]:checked", HTMLInputElement, this.#root);
  }

  #followApplications() {
    const setups = this.#applications().map(setupOf);
    const grids = new Set(setups.map(gridOf));
    const [first] = grids;
    const eachHasOne = [...grids].every((grid) => offers(this.#testbed, grid));
    const testbed = grids.size > 1 ? OWN : first;
    const { shared, differing } = compareFields(setups);
    this.#suggester.suggest({ ...shared, testbed: eachHasOne ? testbed : undefined });
    const settings = differing.filter((name) => name !== "algorithm");
    Object.assign(find("#differing", HTMLElement), {
      hidden: settings.length === 0,
      textContent: `They came with different values of ${settings.join(", ")}. All run with those in the fields below.`,
    });
  }

  get #generated() {
    return find("[name=workload][value=generated]", HTMLInputElement, this.#root).checked;
  }

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement} */ (find(`[name="${name}"]`, HTMLElement, this.#root));
  }

  /** @param {string} name @returns {Value} nothing if it is empty or swept */
  #value(name) {
    const { disabled, value } = this.#field(name);
    return disabled ? undefined : typed(value);
  }

  #algorithms() {
    return findAll(".algorithm", HTMLElement, this.#root).map((row) => {
      return { select: find("select", HTMLSelectElement, row), params: paramValues(find(".params", HTMLElement, row)) };
    });
  }

  #unusedAlgorithm() {
    const used = this.#algorithms().map(({ select }) => select.value);
    return SUGGESTED.find((name) => !used.includes(name)) ?? SUGGESTED[0];
  }

  /** @param {string} ref a stock name, or an item's id with or without @VERSION @param {Record<string, string>} [params] */
  #addAlgorithm(ref, params = {}) {
    const row = addRow("#algorithm-row", "#algorithms");
    const select = Object.assign(find("select", HTMLSelectElement, row), { id: "", ariaLabel: "Algorithm" });
    const [id, version] = ref.split("@");
    const option = [...select.options].find(({ value }) => value === id);
    if (option && version) option.after(new Option(`${option.text} v${version}`, ref));
    if (option) select.value = ref;
    const [details, box] = [find("details", HTMLDetailsElement, row), find(".params", HTMLElement, row)];
    details.open = Object.keys(params).length > 0;
    new MutationObserver(() => {
      details.hidden = box.childElementCount === 0;
      details.open ||= box.querySelector(".problems") !== null;
      this.#arrange();
    }).observe(box, { childList: true });
    followAlgorithm(select, box, params);
    return select;
  }

  #addSweep() {
    const taken = this.#sweeps().map(({ key }) => key);
    const sweep = sweepOf(addRow("#sweep-row", "#sweeps"));
    const isWorthSuggesting = (/** @type {HTMLOptionElement} */ { value, dataset }) =>
      dataset.values && !taken.includes(value) && this.#applies(value);
    const suggestValues = () => (sweep.values.value = sweep.select.selectedOptions[0].dataset.values ?? "");
    sweep.select.value = [...sweep.select.options].find(isWorthSuggesting)?.value ?? "";
    sweep.select.addEventListener("change", suggestValues);
    suggestValues();
    return sweep;
  }

  /** @param {string} key */
  #applies(key) {
    return this.#generated || !key.startsWith("generate.");
  }

  #sweeps() {
    return findAll(".sweep", HTMLElement, this.#root).map(sweepOf);
  }

  /** Shows the fields that matter, and names each after the key that it fills, which is where its problems appear. */
  #arrange() {
    find("#generated", HTMLElement).hidden = !this.#generated;
    find("#stored", HTMLElement).hidden = this.#generated;
    find(`[value=${OWN}]`, HTMLElement, this.#testbed).hidden = this.#generated;
    const declared = findAll("[name^='params.']", HTMLElement, this.#root).map((field) => field.getAttribute("name") ?? "");
    for (const { row, select, other, key, values } of this.#sweeps()) {
      const chosen = select.value;
      const offered = [...new Set([...declared, chosen])].filter((name) => name.startsWith("params."));
      find("optgroup", HTMLElement, select).replaceChildren(
        ...offered.map((name) => new Option(name.slice("params.".length), name)),
      );
      select.value = chosen;
      other.parentElement?.toggleAttribute("hidden", chosen !== "");
      row.hidden = !this.#applies(chosen);
      values.name = `sweep.${key}`;
    }
    const swept = this.#sweeps().map(({ key }) => key);
    for (const name of ["generate.tasks", "generate.arrivals.load"]) this.#field(name).disabled = swept.includes(name);
    const [length, lengthAsMultiple, ...others] = this.#distributions;
    length.shown = !swept.includes(SWEPT_LENGTH);
    lengthAsMultiple.shown = !length.shown;
    for (const distribution of others) distribution.shown = true;
    this.#algorithms().forEach(({ select }, i) => (select.name = `algorithms[${i}]`));
  }

  /** @returns {{text: string, items: Record<string, string>}} the experiment file, and the items that it names */
  describe() {
    const files = new Files();
    const settings = findAll("#settings input", HTMLInputElement, this.#root).filter(({ value }) => value.trim());
    const text = yamlOf({
      testbed: this.#testbed.value === OWN ? undefined : files.name(this.#testbed.value, "testbed", ".json"),
      brokers: this.#value("brokers"),
      ...nested(settings.map(({ name, value }) => [name, typed(value)])),
      ...(this.#generated ? this.#generator() : this.#instances(files)),
      algorithms: this.#algorithms().map(({ select, params }) => algorithmOf(select, params, files)),
      sweep: this.#sweep(),
      repetitions: this.#value("repetitions"),
      seed: this.#value("seed"),
      warmup: this.#value("warmup"),
      by: this.#value("by") && [this.#value("by")],
    });
    return { text, items: files.items };
  }

  #sweep() {
    /** @type {Mapping} */
    const sweep = {};
    for (const { key, values } of this.#sweeps().filter(({ row }) => !row.hidden)) {
      if (Object.hasOwn(sweep, key)) throw refusal(`sweep.${key}`, "this key is swept twice");
      sweep[key] = sweptValues(values.value);
    }
    return Object.keys(sweep).length ? sweep : undefined;
  }

  #generator() {
    if (this.#testbed.value === OWN) throw refusal("testbed", "choose a testbed");
    const [users, bandwidth, load] = ["generate.users", "application.users", "generate.arrivals.load"].map((name) =>
      this.#value(name),
    );
    const { generate } = nested([
      ["generate.tasks", this.#value("generate.tasks")],
      ["generate.users", bandwidth === undefined ? users : undefined],
      ["generate.arrivals", load === undefined ? undefined : { load }],
      ...this.#distributions.filter(({ shown }) => shown).map(({ key, value }) => /** @type {[string, Value]} */ ([key, value])),
    ]);
    if (bandwidth === undefined) return { generate };

    // Only users who are listed can have a bandwidth.
    const count = Number(users ?? 1);
    if (!Number.isInteger(count) || count < 1 || count > MAX_LISTED_USERS) {
      throw refusal("generate.users", `must be a whole number from 1 to ${MAX_LISTED_USERS}`);
    }
    return { application: { users: Array(count).fill({ bandwidth }) }, generate };
  }

  /** @param {Files} files */
  #instances(files) {
    const names = this.#applications().map((box) => files.name(this.#instanceRef(box), box.dataset.name ?? ""));
    if (names.length === 0) throw refusal("", "tick at least one application");
    return names.length === 1 ? { application: names[0] } : { instances: names };
  }

  /**
   * An application is joined with its testbed if it is to bring that, or is a matrix that must be fitted to it.
   * @param {HTMLInputElement} box
   */
  #instanceRef(box) {
    const [setup, chosen] = [setupOf(box), this.#testbed.value];
    if (chosen !== OWN) return setup.columns ? `${box.value}+${chosen}` : box.value;
    if (!offers(this.#testbed, gridOf(setup))) throw refusal("testbed", `“${box.dataset.name}” has no testbed of its own`);
    return `${box.value}+${gridOf(setup)}`;
  }

  /**
   * Moves a problem from its line in the file, which nobody has seen, to the nearest field.
   * @param {Problem} problem @returns {Problem}
   */
  place(problem) {
    if (problem.file && problem.file !== "experiment") return problem;
    const key = problem.key ?? "";
    const names = findAll("[name]:enabled", HTMLElement, this.#root).map((field) => field.getAttribute("name") ?? "");
    const fieldOver = (/** @type {string} */ path) =>
      names.find((name) => name && (`${path}.`.startsWith(`${name}.`) || path.startsWith(`${name}[`)));
    return { message: problem.message, key: fieldOver(`sweep.${key}`) ?? fieldOver(key) ?? key };
  }
}

/** @param {string} template @param {string} list */
function addRow(template, list) {
  const row = find("*", HTMLElement, document.importNode(find(template, HTMLTemplateElement).content, true));
  return find(list, HTMLElement).appendChild(row);
}

/** @param {HTMLElement} row */
function sweepOf(row) {
  const [select, other] = [find("select", HTMLSelectElement, row), find(".sweep-key", HTMLInputElement, row)];
  return { row, select, other, key: select.value || other.value.trim(), values: find(".sweep-values", HTMLInputElement, row) };
}

/** @param {HTMLSelectElement} select @param {Record<string, string>} given @param {Files} files @returns {Value} */
function algorithmOf(select, given, files) {
  const { value, text, dataset } = select.selectedOptions[0];
  const params = Object.keys(given).length ? given : undefined;
  if (dataset.stock === undefined) return { name: files.name(value, text, ".go"), label: text, params };
  return params ? { name: value, params } : value;
}
