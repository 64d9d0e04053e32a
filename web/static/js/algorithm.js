// The editor of an algorithm.

import { EditorView, linter, setDiagnostics } from "../lib/codemirror.js";
import { api, Failure } from "./api.js";
import { diagnostic, goEditor } from "./code.js";
import { el, find, pageData } from "./dom.js";
import { Editor } from "./editor.js";
import { attempt } from "./forms.js";
import { symbolHelp } from "./symbols.js";
import { Trial } from "./trial.js";
import { plural } from "./words.js";

/** @import { Diagnostic } from "@codemirror/lint" */
/** @import { Problem } from "./api.js" */
/** @import { Index } from "./symbols.js" */

/** @typedef {{ errors: Problem[] | null, needs_compiler: Problem[] | null, has_compiler: boolean }} Diagnosis */

const root = find("#editor", HTMLElement);
const verdict = find("#verdict", HTMLElement);
const trialForm = document.querySelector("#trial"); // A visitor who is not signed in has none.

/** @type {Editor<{ source: string }>} */
const editor = new Editor({ content: () => ({ source: source() }) });
/** @type {Index} */
const symbols = Object.create(null);
const view = goEditor(find("#code", HTMLElement), editor.resume()?.source ?? pageData("source"), [
  EditorView.updateListener.of(({ docChanged }) => docChanged && editor.changed()),
  trialForm ? [linter(diagnose, { delay: 400 }), symbolHelp(symbols)] : [],
]);
const trial = trialForm instanceof HTMLFormElement ? new Trial(trialForm, { source, item: editor.item?.id, mark }) : undefined;

/** Where the last run went wrong, which holds until the source changes. */
let failure = { doc: view.state.doc, marks: /** @type {Diagnostic[]} */ ([]) };

/** @returns {string} */
function source() {
  return view.state.doc.toString();
}

/** @returns {Promise<Diagnostic[]>} */
async function diagnose() {
  const { doc } = view.state;
  try {
    /** @type {Diagnosis} */
    const found = await api("POST /api/source/check", { source: doc.toString() });
    const marks = [
      ...(found.errors ?? []).map((problem) => diagnostic(doc, problem, "error")),
      ...(found.needs_compiler ?? []).map((problem) => diagnostic(doc, problem, found.has_compiler ? "info" : "error")),
    ];
    if (doc !== view.state.doc) return [];
    const errors = marks.filter(({ severity }) => severity === "error");
    verdict.textContent = errors.length ? plural(errors.length, "error") : "It compiles.";
    const failed = errors.length === 0 && failure.doc === doc ? failure.marks : [];
    list([...errors, ...failed]);
    if (errors.length === 0) trial?.updateParams();
    return [...marks, ...failed];
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    verdict.textContent = error.message;
    return [];
  }
}

/**
 * Lists errors below the code, each as a link to its place.
 * @param {Diagnostic[]} marks
 */
function list(marks) {
  const links = marks.map(({ from, message }) => {
    const onclick = () => {
      view.dispatch({ selection: { anchor: Math.min(from, view.state.doc.length) }, scrollIntoView: true });
      view.focus();
    };
    return el("button", { type: "button", onclick }, el("b", {}, `Line ${view.state.doc.lineAt(from).number}`), message);
  });
  find("#diagnostics", HTMLElement).replaceChildren(...links);
}

/**
 * Marks the lines at which a run went wrong, or clears them.
 * @param {Problem[]} problems
 */
function mark(problems) {
  const marks = problems.filter(({ line }) => line).map((problem) => diagnostic(view.state.doc, problem, "error"));
  failure = { doc: view.state.doc, marks };
  view.dispatch(setDiagnostics(view.state, marks));
  list(marks);
}

function format() {
  return attempt(root, null, async () => {
    const before = source();
    /** @type {{ source: string }} */
    const { source: after } = await api("POST /api/source/format", { source: before });
    if (source() !== before || after === before) return;
    const { number } = view.state.doc.lineAt(view.state.selection.main.head);
    view.dispatch({ changes: { from: 0, to: before.length, insert: after } });
    view.dispatch({
      selection: { anchor: view.state.doc.line(Math.min(number, view.state.doc.lines)).to },
      scrollIntoView: true,
    });
  });
}

find("#format", HTMLElement).addEventListener("click", format);
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey)) return;
  if (event.key === "Enter") trial?.run();
  else if (event.key.toLowerCase() === "f" && event.shiftKey) format();
  else return;
  event.preventDefault();
});
if (trial) attempt(root, null, async () => Object.assign(symbols, await api("GET /api/source/symbols")));
