// What every page has: buttons and forms that call the API, dialogs and menus.
//
//   data-api="POST /api/…"   on a button or a form: calls it, with the form's fields
//   data-body='{…}'          the JSON that a button sends
//   data-confirm="…"         asks first
//   data-then="/path"        goes there afterwards; "item" opens the item that was
//                            answered; without it, the page is loaded again
//   data-reveal="id"         instead, shows the answer's secret or link in that dialog
//   data-open="id"           on a button: opens that dialog

import { api, itemPath } from "./api.js";
import { find, findAll } from "./dom.js";
import { attempt, onSubmit } from "./forms.js";

/** @import { Item } from "./api.js" */

/**
 * @param {HTMLElement} source
 * @param {object} [body]
 */
async function callFor({ dataset }, body) {
  if (dataset.confirm && !confirm(dataset.confirm)) return;
  /** @type {Item & { secret?: string, path?: string }} */
  const answer = await api(dataset.api ?? "", body);
  if (dataset.reveal) reveal(find(`#${dataset.reveal}`, HTMLDialogElement), answer.secret ?? location.origin + answer.path);
  else if (dataset.then) location.assign(dataset.then === "item" ? itemPath(answer) : dataset.then);
  else location.reload();
}

/**
 * @param {HTMLDialogElement} dialog
 * @param {string} text that is shown this once
 */
function reveal(dialog, text) {
  const field = find("input", HTMLInputElement, dialog);
  field.value = text;
  dialog.showModal();
  field.select();
  dialog.addEventListener("close", () => location.reload());
}

/**
 * Returns the fields that are numbers, each times its data-scale.
 * @param {HTMLFormElement} form
 */
function numbers(form) {
  const inputs = findAll("[type=number]", HTMLInputElement, form);
  return Object.fromEntries(
    inputs.map(({ name, valueAsNumber, dataset }) => [name, Math.round(valueAsNumber * Number(dataset.scale ?? 1))]),
  );
}

for (const form of document.forms) {
  if (form.dataset.api) onSubmit(form, (fields) => callFor(form, { ...fields, ...numbers(form) }));
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target) || target.closest(".dropdown-item")) menu.removeAttribute("open");
  }
  const button = target.closest("button");
  if (!button) return;
  const { api: route, body, open, close } = button.dataset;
  if (route) attempt(button, button, () => callFor(button, body && JSON.parse(body)));
  if (open) find(`#${open}`, HTMLDialogElement).showModal();
  if (close !== undefined) button.closest("dialog")?.close();
});

document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector("details.menu[open]");
  if (key !== "Escape" || !menu) return;
  menu.removeAttribute("open");
  menu.querySelector("summary")?.focus();
});

// On a phone the links scroll sideways.
const links = find(".sidebar", HTMLElement);
links.scrollLeft = (links.querySelector("[aria-current]")?.getBoundingClientRect().left ?? 0) - links.clientWidth / 3;
