// The Evaluate page: an experiment from fields or from text, or from a bundle.

import { api, Failure, itemPath } from "./api.js";
import { coalesced } from "./coalesced.js";
import { find } from "./dom.js";
import { Design } from "./experiment-design.js";
import { attempt, onSubmit } from "./forms.js";
import { Kept } from "./kept.js";
import { plural } from "./words.js";

/** @import { Filled } from "./experiment-design.js" */

/**
 * @typedef {object} Draft the form as it was left in this tab
 * @property {string} name
 * @property {Filled} [filled]
 * @property {string} [text] if it was being edited as text
 * @property {Record<string, string>} items that the text names
 */

/** @type {Kept<Draft>} */
const kept = new Kept("tab", `evaluate:${location.search}`);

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

const form = document.getElementById("evaluate");
if (form instanceof HTMLFormElement) start(form);

/** @param {HTMLFormElement} form */
function start(form) {
  const draft = kept.read();
  const designer = document.getElementById("designer");
  const design = designer && new Design(designer, draft?.filled);
  const name = find("[name=name]", HTMLInputElement, form);
  const toText = document.getElementById("to-text");
  const text = find("[name=text]", HTMLTextAreaElement, form);
  const asText = find("#as-text", HTMLElement);
  let items = draft?.items ?? {};

  /** @param {boolean} shown */
  const showText = (shown) => {
    if (!designer || !toText) return;
    [designer.hidden, asText.hidden] = [shown, !shown];
    toText.textContent = shown ? "Back to the fields" : "Edit as text";
    find("#files", HTMLElement).textContent = Object.keys(items).join(", ");
  };
  const keepDraft = () => {
    const typed = { name: name.value, filled: design?.filled, text: asText.hidden ? undefined : text.value, items };
    kept.write(typed);
  };
  if (draft) {
    name.value = draft.name;
    text.value = draft.text ?? "";
    showText(draft.text !== undefined);
    find("#restored", HTMLElement).hidden = false;
  }
  find("#afresh", HTMLElement).addEventListener("click", () => {
    kept.forget();
    location.reload();
  });

  /** @template T @param {string} route @returns {Promise<T>} */
  const send = async (route) => {
    const fields = asText.hidden ? design : null;
    try {
      return await api(route, { name: name.value, like: form.dataset.like, ...(fields?.describe() ?? { text: text.value, items }) });
    } catch (error) {
      if (fields && error instanceof Failure) error.problems = error.problems.map((problem) => fields.place(problem));
      throw error;
    }
  };

  const preview = coalesced(async () => {
    const output = find("#count", HTMLOutputElement);
    try {
      /** @type {{algorithms: string[], points: number, repetitions: number, runs: number}} */
      const { algorithms, points, repetitions, runs } = await send("POST /api/experiments/preview");
      output.value = `${plural(algorithms.length, "algorithm")} × ${plural(points, "point")} × ${plural(repetitions, "repetition")} = ${plural(runs, "run")}`;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      output.value = `Not ready: ${error.problems[0].message}`;
    }
    output.title = output.value;
  });
  let pause = 0;
  for (const type of ["input", "change"]) {
    form.addEventListener(type, () => {
      clearTimeout(pause);
      pause = setTimeout(preview, 150);
      keepDraft();
    });
  }
  preview();

  const inserter = find("#insert", HTMLSelectElement);
  inserter.addEventListener("change", () => {
    const [{ value, dataset }] = inserter.selectedOptions;
    let file = dataset.file ?? "";
    while (items[file] && items[file] !== value) file = `other ${file}`;
    items[file] = value;
    text.setRangeText(JSON.stringify(file), text.selectionStart, text.selectionEnd, "end");
    text.focus();
    inserter.value = "";
  });

  let described = "";
  toText?.addEventListener("click", () =>
    attempt(form, toText, async () => {
      if (!design) return;
      if (asText.hidden) {
        ({ text: described, items } = design.describe());
        text.value = described;
      } else if (text.value !== described && !confirm("Your changes to the text will be lost. Go back to the fields?")) {
        return;
      }
      showText(Boolean(asText.hidden));
      keepDraft();
      preview();
    }),
  );

  onSubmit(form, async () => {
    const path = itemPath(await send("POST /api/experiments"));
    // The plain form stays filled in for the next experiment. One that a link filled in starts from that link again.
    if (location.search) kept.forget();
    location.assign(path);
  });
}
