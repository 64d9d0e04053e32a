// Shows how two versions of an item differ.

import { EditorState, EditorView, go, unifiedMergeView, yaml } from "../lib/codemirror.js";
import { Failure, request } from "./api.js";
import { appearance } from "./code.js";
import { find } from "./dom.js";
import { attempt } from "./forms.js";

const largestCompared = 3e6; // bytes

const readOnly = [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ "aria-label": "How the versions differ" })];

const form = find("#history", HTMLFormElement);
const { item, kind } = form.dataset;
const view = new EditorView({ parent: find("#diff", HTMLElement), extensions: appearance() });

/** @param {string} version */
async function textOf(version) {
  const reader = (await request(`GET /api/items/${item}/download?version=${version}`)).body
    ?.pipeThrough(new TextDecoderStream())
    .getReader();
  let text = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    text += part.value;
    if (text.length > largestCompared) {
      await reader?.cancel();
      throw new Failure(0, "These versions are too large to compare here.");
    }
  }
  return text;
}

function picked() {
  return new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

async function compare() {
  const query = picked();
  const [from, to] = [query.get("from") ?? "", query.get("to") ?? ""];
  history.replaceState(null, "", `?${query}`);
  document.querySelector("#race")?.setAttribute("href", `/experiments/new?algorithm=${item}@${from}&algorithm=${item}@${to}`);
  view.setState(EditorState.create({ extensions: appearance() }));
  const [original, doc] = await Promise.all([textOf(from), textOf(to)]);
  if (String(picked()) !== String(query)) return;
  const merge = unifiedMergeView({
    original,
    mergeControls: false,
    collapseUnchanged: original === doc ? undefined : { margin: 6 },
  });
  view.setState(EditorState.create({ doc, extensions: [appearance(), kind === "algorithm" ? go() : yaml(), readOnly, merge] }));
}

const asked = new URLSearchParams(location.search);
for (const radio of form.querySelectorAll("input")) radio.checked ||= asked.get(radio.name) === radio.value;
form.addEventListener("change", () => attempt(form, null, compare));
attempt(form, null, compare);
