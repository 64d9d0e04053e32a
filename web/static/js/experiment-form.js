// The Evaluate page: an experiment from fields or from text, or from a bundle.

import { api, Failure, itemPath } from "./api.js";
import { coalesced } from "./coalesced.js";
import { find, pageData } from "./dom.js";
import { Design } from "./experiment-design.js";
import { attempt, onSubmit } from "./forms.js";
import { Kept } from "./kept.js";
import { plural } from "./words.js";

/** @import { Filled } from "./experiment-design.js" */

/**
 * @typedef {object} Draft The form as it was left in this tab.
 * @property {string} name
 * @property {Filled} filled
 * @property {string} [text] if it was being edited as text
 * @property {Record<string, string>} items that the text names
 */

/** The milliseconds after typing at which the runs are counted. */
const PAUSE = 150;

class Evaluation {
  /** @type {Kept<Draft>} */
  #draft = new Kept("tab", `evaluate:${location.search}`);
  #text = find("[name=text]", HTMLTextAreaElement);
  #name = find("#evaluate [name=name]", HTMLInputElement);
  #switch = find("#to-text", HTMLElement);
  /** @type {Record<string, string>} The stored items that the text names. */
  #items = {};
  /** The text as the fields last wrote it. */
  #described = "";
  #isText = false;
  #timer = 0;
  #preview = coalesced(() => this.#count());
  #form;
  #design;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.#form = form;
    const draft = this.#draft.read();
    /** @type {Filled | null} */
    const earlier = pageData("earlier");
    this.#design = new Design(find("#designer", HTMLElement), draft?.filled ?? earlier ?? undefined);
    if (draft) this.#resume(draft);
    else this.#show(Boolean(form.dataset.like) && !(earlier && this.#design.whole));

    form.addEventListener("input", () => this.#changed());
    form.addEventListener("change", () => this.#changed());
    find("#insert", HTMLSelectElement).addEventListener("change", () => this.#insertItem());
    find("#afresh", HTMLElement).addEventListener("click", () => {
      this.#draft.forget();
      location.reload();
    });
    this.#switch.addEventListener("click", () => attempt(form, this.#switch, async () => this.#toggle()));
    onSubmit(form, () => this.#start());
    this.#preview();
  }

  /** @param {Draft} draft */
  #resume({ name, text, items }) {
    [this.#name.value, this.#text.value, this.#items] = [name, text ?? "", items];
    this.#show(text !== undefined);
    find("#restored", HTMLElement).hidden = false;
  }

  /** @param {boolean} isText */
  #show(isText) {
    this.#isText = isText;
    find("#designer", HTMLElement).hidden = isText;
    find("#as-text", HTMLElement).hidden = !isText;
    find("#files", HTMLElement).textContent = Object.keys(this.#items).join(", ");
    this.#switch.textContent = isText ? "Use the fields" : "Edit as text";
  }

  #toggle() {
    if (!this.#isText) {
      ({ text: this.#described, items: this.#items } = this.#design.describe());
      this.#text.value = this.#described;
    } else if (
      this.#text.value !== this.#described &&
      !confirm("The fields do not follow the text, so it will be lost. Use the fields?")
    ) {
      return;
    }
    this.#show(!this.#isText);
    this.#changed();
  }

  #insertItem() {
    const picker = find("#insert", HTMLSelectElement);
    const [{ value, dataset }] = picker.selectedOptions;
    let file = dataset.file ?? "";
    while (this.#items[file] && this.#items[file] !== value) file = `other ${file}`;
    this.#items[file] = value;
    this.#text.setRangeText(JSON.stringify(file), this.#text.selectionStart, this.#text.selectionEnd, "end");
    this.#text.focus();
    picker.value = "";
    this.#show(true);
  }

  #changed() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#preview, PAUSE);
    const text = this.#isText ? this.#text.value : undefined;
    this.#draft.write({ name: this.#name.value, filled: this.#design.filled, text, items: this.#items });
  }

  /** @template T @param {string} route @returns {Promise<T>} */
  async #send(route) {
    const name = this.#name.value;
    if (this.#isText) return api(route, { name, text: this.#text.value, items: this.#items, like: this.#form.dataset.like });
    try {
      return await api(route, { name, ...this.#design.describe(), form: this.#design.filled });
    } catch (error) {
      if (error instanceof Failure) error.problems = error.problems.map((problem) => this.#design.place(problem));
      throw error;
    }
  }

  async #count() {
    const output = find("#count", HTMLOutputElement);
    try {
      /** @type {{algorithms: string[], points: number, repetitions: number, runs: number}} */
      const { algorithms, points, repetitions, runs } = await this.#send("POST /api/experiments/preview");
      const factors = [plural(algorithms.length, "algorithm"), plural(points, "point"), plural(repetitions, "repetition")];
      output.value = `${factors.join(" × ")} = ${plural(runs, "run")}`;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      output.value = `Not ready: ${error.problems[0].message}`;
    }
    output.title = output.value;
  }

  async #start() {
    clearTimeout(this.#timer);
    const path = itemPath(await this.#send("POST /api/experiments"));
    // The plain form stays filled in for the next experiment. One that a link filled in starts from that link again.
    if (location.search) this.#draft.forget();
    location.assign(path);
  }
}

const form = document.getElementById("evaluate");
if (form instanceof HTMLFormElement) new Evaluation(form);

const importer = find("#import", HTMLButtonElement);
const bundle = find("#bundle", HTMLInputElement);
importer.addEventListener("click", () => bundle.click());
bundle.addEventListener("change", () =>
  attempt(importer, importer, async () => {
    const [file] = bundle.files ?? [];
    bundle.value = "";
    if (file) location.assign(itemPath(await api("POST /api/experiments/import", file)));
  }),
);
