// Fills in a form with what an application came with: a trace's cluster, or an
// example's algorithm, seed and terms.

/**
 * @typedef {object} Setup
 * @property {string} [testbed] an item's id
 * @property {string} [storage] an item's id
 * @property {number} [columns] if the application is a matrix of run times
 * @property {Record<string, string>} [fields] other values, by the names of their fields
 * @property {Record<string, string>} [params] of its algorithm
 */

/**
 * @param {HTMLElement | undefined} application its option or checkbox
 * @returns {Setup}
 */
export function setupOf(application) {
  return JSON.parse(application?.dataset.setup || "{}");
}

/** @param {Setup} setup @returns {string | undefined} the id of its testbed or storage table */
export function gridOf({ testbed, storage }) {
  return testbed ?? storage;
}

/** @param {Setup[]} setups @returns the fields in which all agree, and the names of the others */
export function compareFields(setups) {
  const entries = setups.flatMap(({ fields = {} }) => Object.entries(fields));
  const shared = Object.fromEntries(entries.filter(([name, value]) => setups.every(({ fields }) => fields?.[name] === value)));
  return { shared, differing: [...new Set(entries.map(([name]) => name))].filter((name) => !Object.hasOwn(shared, name)) };
}

/** @param {HTMLSelectElement} select @param {string | undefined} value */
export function offers(select, value) {
  return [...select.options].some((option) => option.value === value);
}

/** Suggests values for a form's fields, but never for one that the user has set. */
export class Suggester {
  #root;
  #chosen;
  /** @type {Map<string, string>} What the fields held before the last suggestion. */
  #replaced = new Map();

  /**
   * @param {HTMLElement} root
   * @param {Iterable<string>} [chosen] the names of the fields that count as set already
   */
  constructor(root, chosen = []) {
    this.#root = root;
    this.#chosen = new Set(chosen);
    root.addEventListener("change", ({ target }) => this.#chosen.add(/** @type {HTMLInputElement} */ (target).name));
  }

  /**
   * Takes back the last suggestion, and makes another.
   * @param {Record<string, string | undefined>} values by the names of their fields
   */
  suggest(values) {
    for (const [name, value] of this.#replaced) this.#set(name, value);
    this.#replaced.clear();
    for (const [name, value] of Object.entries(values)) {
      const before = value === undefined ? undefined : this.#set(name, value);
      if (before !== undefined) this.#replaced.set(name, before);
    }
  }

  /** @param {string} name @returns {boolean} whether a field holds the last suggestion */
  suggested(name) {
    return this.#replaced.has(name);
  }

  /** @param {string} name @param {string} value @returns {string | undefined} what the field held, if it took the value */
  #set(name, value) {
    const field = this.#root.querySelector(`[name="${CSS.escape(name)}"]`);
    const takes = field instanceof HTMLInputElement || (field instanceof HTMLSelectElement && offers(field, value));
    if (!takes || this.#chosen.has(name)) return undefined;
    const before = field.value;
    field.value = value;
    if (value) field.closest("details")?.setAttribute("open", "");
    return before;
  }
}
