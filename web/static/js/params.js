// The parameters that an algorithm declares, as the fields of a form.

import { api, Failure } from "./api.js";
import { el } from "./dom.js";

/**
 * @typedef {object} Param
 * @property {string} name
 * @property {string} type
 * @property {string} default
 * @property {string} help
 * @property {string[]} [choices]
 */

/**
 * The values of the boxes whose fields have yet to arrive, so that a quick Run does not drop them.
 * @type {WeakMap<HTMLElement, Record<string, string>>}
 */
const awaited = new WeakMap();

/**
 * Fills a box with a field for each parameter, named "params.NAME".
 * @param {HTMLElement} box
 * @param {Param[]} params
 * @param {Record<string, string>} [values] by default, what the box holds already
 */
export function showParams(box, params, values = paramValues(box)) {
  box.classList.add("params");
  box.replaceChildren(...params.map((param) => field(param, values[param.name] ?? "")));
}

/**
 * @param {Param} param
 * @param {string} value
 */
function field(param, value) {
  const choices = param.type === "bool" ? ["true", "false"] : (param.choices ?? []);
  const input = choices.length
    ? el(
        "select",
        { className: "form-select" },
        ...choices.map((choice) => new Option(choice, choice === param.default ? "" : choice)),
      )
    : el("input", { className: "form-control", placeholder: param.default });
  input.name = `params.${param.name}`;
  input.value = value;
  if (input instanceof HTMLSelectElement && input.selectedIndex < 0) input.value = "";
  return el(
    "label",
    { title: `${param.name}: ${param.help}` },
    el("span", { className: "form-label" }, param.name),
    input,
    el("small", { className: "form-hint" }, param.help),
  );
}

/**
 * Returns the parameters that were not left at their defaults.
 * @param {HTMLElement} box
 * @returns {Record<string, string>}
 */
export function paramValues(box) {
  const inputs = [...box.querySelectorAll("input"), ...box.querySelectorAll("select")];
  const typed = inputs.filter(({ value }) => value.trim()).map(({ name, value }) => [name.slice("params.".length), value.trim()]);
  return awaited.get(box) ?? Object.fromEntries(typed);
}

/**
 * @param {HTMLSelectElement} select whose option names an algorithm, or holds its source
 * @returns {Promise<Param[]>}
 */
async function declaredBy({ value, selectedOptions }) {
  const source = selectedOptions[0]?.dataset.source;
  if (source) return api("POST /api/source/params", { source });
  return value ? api(`GET /api/algorithms/${encodeURIComponent(value)}/params`) : [];
}

/**
 * Keeps a box filled with the parameters of the algorithm that a select picks.
 * @param {HTMLSelectElement} select
 * @param {HTMLElement} box
 * @param {Record<string, string>} [values] for the algorithm picked at first
 * @returns a function to call, with any values, after a script has picked another
 */
export function followAlgorithm(select, box, values = {}) {
  /** @param {Record<string, string>} [given] */
  const update = async (given = {}) => {
    const mine = { ...given };
    awaited.set(box, mine);
    box.replaceChildren();
    try {
      const params = await declaredBy(select);
      if (awaited.get(box) !== mine) return;
      awaited.delete(box);
      showParams(box, params, given);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (awaited.get(box) === mine) box.append(el("div", { className: "problems" }, error.message));
    }
  };
  select.addEventListener("change", () => update());
  update(values);
  return update;
}
