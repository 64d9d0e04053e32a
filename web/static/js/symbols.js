// Completion and hover help. The type of an expression is followed through the
// declarations above it, which is enough for code that talks to the Broker API
// and needs no round trip to the server.

import { go, hoverTooltip } from "../lib/codemirror.js";
import { el } from "./dom.js";

/** @import { CompletionContext } from "@codemirror/autocomplete" */

/** @typedef {{ name: string, kind: string, signature: string, yields: string, doc?: string }} Member */
/** @typedef {Record<string, Member[] | undefined>} Index */

const nameAndSuffixes = String.raw`\w+(?:\[\]|\(\))*`;
const chain = `${nameAndSuffixes}(?:\\.${nameAndSuffixes})*`;
const writtenType = String.raw`(?:\[\]|\*|map\[\w+\])*\w+(?:\.\w+)?`;

/**
 * Empties the closed brackets in a line, so that `a[f(i)].b(c)` becomes `a[].b()`.
 * @param {string} line
 * @returns {string}
 */
function flattened(line) {
  const next = line.replace(/\([^()[\]]*\)/g, "\u0001").replace(/\[[^()[\]]*\]/g, "\u0002");
  return next === line ? line.replaceAll("\u0001", "()").replaceAll("\u0002", "[]") : flattened(next);
}

/** @param {string} type of a slice, a map or an iterator */
function elementOf(type) {
  return /^iter\.Seq\[(.*)\]$/.exec(type)?.[1] ?? type.replace(/^(map)?\[[^\]]*\]/, "");
}

/**
 * Finds the type of a variable or of a struct's own field, from its last declaration.
 * @param {Index} index
 * @param {string} name
 * @param {string} before the source above
 * @returns {string}
 */
function declaredType(index, name, before) {
  const forms = [
    `\\b${name} := range (?<ranged>.*)`,
    `\\b${name}(?:, \\w+)* := (?:&|make\\()?(?<value>.*)`,
    `(?:^\\s*(?:var )?|[(,{] ?)${name}(?:, \\w+)* +(?<written>${writtenType})`,
  ];
  const last = [...before.matchAll(new RegExp(forms.join("|"), "gm"))].at(-1);
  if (!last?.groups) return index[name] ? name : ""; // It may be a package.
  const { ranged, value, written } = last.groups;
  const literal = new RegExp(`^(?=\\[|map\\[|broker\\.\\w+\\{)${writtenType}`).exec(value ?? "")?.[0];
  if (written ?? literal) return written ?? literal;
  const expression = new RegExp(`^${chain}`).exec(flattened(ranged ?? value))?.[0];
  const type = expression ? typeOf(index, expression, before.slice(0, last.index)) : "";
  return ranged ? elementOf(type) : type;
}

/**
 * @param {Index} index
 * @param {string} expression a flattened chain
 * @param {string} before the source above
 */
function typeOf(index, expression, before) {
  let type = "";
  for (const step of expression.split(".")) {
    const name = step.replace(/\W.*/, "");
    const members = index[type.replace(/^\*/, "")];
    type = members ? (members.find((member) => member.name === name)?.yields ?? "") : declaredType(index, name, before);
    for (const _ of step.matchAll(/\[\]/g)) type = elementOf(type);
  }
  return type;
}

/**
 * Returns what can follow the dot with which a source ends.
 * @param {Index} index
 * @param {string} before
 */
function membersAfter(index, before) {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const expression = new RegExp(`(${chain})\\.$`).exec(flattened(line))?.[1];
  return (expression && index[typeOf(index, expression, before).replace(/^\*/, "")]) || [];
}

/** @param {Member} member */
function help({ name, kind, signature, doc }) {
  return el(
    "div",
    { className: "symbol-help" },
    el("code", {}, kind === "function" ? name + signature : `${name} ${signature}`),
    el("p", {}, doc ?? ""),
  );
}

/** @param {Index} index It may be filled in later. */
export function symbolHelp(index) {
  /** @param {CompletionContext} context */
  const complete = (context) => {
    const typed = context.matchBefore(/\.\w*/);
    if (!typed) return null;
    const from = typed.from + 1;
    const options = membersAfter(index, context.state.sliceDoc(0, from)).map((member) => {
      return { label: member.name, detail: member.signature.replaceAll("broker.", ""), info: () => help(member) };
    });
    return { from, options, validFor: /^\w*$/ };
  };
  const hover = hoverTooltip(({ state }, position) => {
    const word = state.wordAt(position);
    const member =
      word && membersAfter(index, state.sliceDoc(0, word.from)).find(({ name }) => name === state.sliceDoc(word.from, word.to));
    return member ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: help(member) }) } : null;
  });
  return [go().language.data.of({ autocomplete: complete }), hover];
}
