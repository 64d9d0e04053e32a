// Submits forms without leaving the page, so that what was typed stays.

import { Failure } from "./api.js";
import { el, toast } from "./dom.js";

/** @import { Problem } from "./api.js" */

/**
 * Words a problem with its place.
 * @param {Problem} problem
 */
export function describe({ file, line, column, key, message }) {
  const position = line && !key?.startsWith(`row ${line}`) ? `line ${line}${column ? `:${column}` : ""}` : "";
  return [file, position, key, message].filter(Boolean).join(": ");
}

/**
 * Shows each problem at the field whose name is, or begins with, its key, and the others in the
 * form's Problems box. An empty list clears them.
 * @param {HTMLElement} form
 * @param {Problem[]} problems
 */
export function showProblems(form, problems) {
  for (const old of form.querySelectorAll(".invalid-feedback")) old.remove();
  for (const field of form.querySelectorAll(".is-invalid")) {
    field.classList.remove("is-invalid");
    field.ariaInvalid = null;
  }
  const unplaced = problems.filter((problem) => !markField(form, problem));
  const box = form.querySelector(".problems");
  if (box instanceof HTMLElement) {
    box.replaceChildren(...unplaced.map((problem) => el("div", {}, describe(problem))));
    box.hidden = unplaced.length === 0;
    if (!box.hidden) box.scrollIntoView({ block: "nearest" });
  } else {
    for (const problem of unplaced) toast(describe(problem), "danger");
  }
  const first = form.querySelector(".is-invalid");
  if (first instanceof HTMLElement) first.focus();
}

/**
 * @param {HTMLElement} form
 * @param {Problem} problem
 * @returns {boolean} whether a field shows it
 */
function markField(form, { key, message }) {
  if (!key) return false;
  const named = (/** @type {string} */ test) => form.querySelector(`[name${test}]:not(:disabled)`);
  const name = CSS.escape(key);
  const field = named(`="${name}"`) ?? named(`^="${name}."`) ?? named(`^="${name}["`);
  field?.closest("details")?.setAttribute("open", "");
  if (!field?.checkVisibility()) return false;
  field.classList.add("is-invalid");
  field.ariaInvalid = "true";
  (field.closest(".inputs") ?? field).after(el("div", { className: "invalid-feedback d-block" }, message));
  return true;
}

/**
 * Does some work with the server while a button shows that it is busy. A
 * Failure is shown in the form.
 * @param {HTMLElement} form
 * @param {Element | null} button
 * @param {() => Promise<unknown>} work
 */
export async function attempt(form, button, work) {
  if (button?.classList.contains("btn-loading")) return;
  button?.classList.add("btn-loading");
  try {
    showProblems(form, []);
    await work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    showProblems(form, error.problems);
  } finally {
    button?.classList.remove("btn-loading");
  }
}

/**
 * Handles a form's submission as an attempt.
 * @param {HTMLFormElement} form
 * @param {(fields: Record<string, string>) => Promise<unknown>} work
 */
export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = Object.fromEntries([...new FormData(form, event.submitter)].map(([name, value]) => [name, String(value)]));
    attempt(form, event.submitter ?? form.querySelector("[type=submit]"), () => work(fields));
  });
}

/**
 * Returns the failure to throw for a field that is wrong.
 * @param {string} key the field's name
 * @param {string} message
 */
export function refusal(key, message) {
  return new Failure(422, message, [{ key, message }]);
}

/**
 * Reads a field that is empty or holds a whole number.
 * @param {string} key the field's name
 * @param {string} text
 */
export function wholeNumber(key, text) {
  if (!text.trim()) return undefined;
  if (/^\d+$/.test(text.trim()) && Number.isSafeInteger(Number(text))) return Number(text);
  throw refusal(key, `must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}`);
}
