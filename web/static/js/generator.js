// The form that draws a testbed or an application. Its fields are named by
// their dotted keys, and it sends what a scenario file would hold.

import { api, itemPath } from "./api.js";
import { find, findAll } from "./dom.js";
import { onSubmit } from "./forms.js";

/** @import { Item } from "./api.js" */

/** @typedef {{ [key: string]: Tree | string | string[] }} Tree */

const form = find("#generator", HTMLFormElement);

/** The keys of the groups that are switched on. */
function groups() {
  return findAll("[data-group]:checked", HTMLElement, form).map((box) => String(box.dataset.group));
}

/** Shows only the groups that are switched on, and the distributions that are picked. */
function showChosen() {
  const distributions = [...form.querySelectorAll("select")].map((select) => `${select.dataset.value}.${select.value}`);
  const chosen = new Set([...groups(), ...distributions]);
  for (const set of form.querySelectorAll("fieldset")) set.disabled = set.hidden = !chosen.has(String(set.dataset.for));
}

/**
 * @param {Tree} tree
 * @param {string} key
 * @param {Tree[string]} value
 */
function put(tree, key, value) {
  const [first, ...rest] = key.split(".");
  if (rest.length) put(/** @type {Tree} */ (tree[first] ??= {}), rest.join("."), value);
  else if (first.endsWith("]")) /** @type {string[]} */ (tree[first.split("[")[0]] ??= []).push(String(value));
  else tree[first] = value;
}

// A trace supplies the tasks, and a matrix their times, in place of the suggested ones.
const replacedBy = new Map([
  ["generate.trace", ["generate.tasks", "generate.length"]],
  ["generate.etc", ["generate.length"]],
]);

form.addEventListener("change", ({ target }) => {
  showChosen();
  if (!(target instanceof HTMLInputElement && target.checked)) return;
  const replaced = replacedBy.get(String(target.dataset.group)) ?? [];
  for (const input of form.querySelectorAll("input")) {
    if (input.value === input.defaultValue && replaced.some((key) => input.name.startsWith(key))) input.value = "";
  }
});
addEventListener("pageshow", showChosen);
showChosen();

onSubmit(form, async (fields) => {
  /** @type {Tree} */
  const body = { name: "", generate: {} };
  for (const key of groups()) put(body, key, {});
  for (const [key, text] of Object.entries(fields)) {
    const isList = form.querySelector(`[name="${key}"][data-list]`);
    if (text.trim()) put(body, key, isList ? text.split(",").map((part) => part.trim()) : text.trim());
  }
  /** @type {{ items: Item[] }} */
  const { items } = await api("POST /api/generate", body);
  location.assign(itemPath(items[0]));
});
