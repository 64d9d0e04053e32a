// The groups of a storage table: their tree, their list, and the form that makes them.

import * as echarts from "../lib/echarts.js";
import { api } from "./api.js";
import { find, pageData, toast } from "./dom.js";
import { Gallery } from "./figure.js";
import { attempt, onSubmit } from "./forms.js";
import { paramValues, showParams } from "./params.js";
import { table } from "./tables.js";
import { grouped } from "./words.js";

/**
 * @typedef {object} Grouping
 * @property {Record<string, string> | null} params
 * @property {{name: string, nodes: string[]}[]} groups
 * @property {string[] | null} warnings
 * @property {import("./figure.js").Figure[] | null} figures
 */

/** The most groups, and nodes of each, that are listed. The API gives them all. */
const LISTED = { groups: 200, nodes: 40 };

const form = find("#clustering", HTMLFormElement);
const fields = find("#params", HTMLElement);
const gallery = new Gallery(echarts, find("#tree", HTMLElement));

/** @param {string[]} names @param {number} most */
const some = (names, most) =>
  names.slice(0, most).join(", ") + (names.length > most ? `, and ${grouped(names.length - most)} more` : "");

/** @param {Grouping} grouping */
function show({ params, groups, warnings, figures }) {
  showParams(fields, pageData("declared"), params ?? {});
  gallery.show(figures ?? []);
  Object.assign(find("#warnings", HTMLElement), { hidden: !warnings?.length, textContent: warnings?.join(" ") ?? "" });
  const rows = groups.slice(0, LISTED.groups).map(({ name, nodes }) => [name, nodes.length, some(nodes, LISTED.nodes)]);
  if (groups.length > rows.length) rows.push([`${grouped(groups.length - rows.length)} more`, "", ""]);
  find("#groups", HTMLElement).replaceChildren(table(["Group", "Size", "Nodes"], rows, (cells) => cells));
}

onSubmit(form, async () => {
  show(await api(`PUT ${form.dataset.src}`, { params: paramValues(fields) }));
  toast("The groups are saved with the table.");
});
attempt(form, null, async () => show(await api(`GET ${form.dataset.src}`)));
