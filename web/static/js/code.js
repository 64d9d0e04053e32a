// The code editor, set up for Go.

import * as cm from "../lib/codemirror.js";
import { find } from "./dom.js";

/** @import { Diagnostic } from "@codemirror/lint" */
/** @import { Extension, Text } from "@codemirror/state" */
/** @import { Problem } from "./api.js" */

/** How all code looks. The colours are in code.css. */
export function appearance() {
  const { tags } = cm;
  const classes = cm.HighlightStyle.define([
    { tag: [tags.keyword, tags.bool, tags.null], class: "tok-keyword" },
    { tag: tags.comment, class: "tok-comment" },
    { tag: [tags.string, tags.character], class: "tok-string" },
    { tag: tags.number, class: "tok-number" },
    { tag: [tags.typeName, tags.namespace], class: "tok-type" },
    {
      tag: [tags.function(tags.variableName), tags.function(tags.definition(tags.variableName)), tags.propertyName],
      class: "tok-name",
    },
  ]);
  return [
    cm.EditorView.cspNonce.of(find("link[nonce]", HTMLElement).nonce ?? ""),
    cm.lineNumbers(),
    cm.syntaxHighlighting(classes),
  ];
}

/**
 * @param {HTMLElement} parent
 * @param {string} doc
 * @param {Extension[]} extensions
 */
export function goEditor(parent, doc, extensions) {
  const keys = [
    cm.closeBracketsKeymap,
    cm.defaultKeymap,
    cm.searchKeymap,
    cm.historyKeymap,
    cm.lintKeymap,
    cm.indentWithTab,
  ].flat();
  return new cm.EditorView({
    parent,
    doc,
    extensions: [
      appearance(),
      cm.go(),
      cm.indentUnit.of("\t"),
      cm.history(),
      cm.EditorView.lineWrapping,
      cm.indentOnInput(),
      cm.bracketMatching(),
      cm.closeBrackets(),
      cm.autocompletion({ icons: false }),
      cm.highlightActiveLineGutter(),
      cm.highlightSelectionMatches(),
      cm.lintGutter(),
      cm.keymap.of(keys.filter(({ key }) => key !== "Mod-Enter")), // That one runs the algorithm.
      cm.EditorView.contentAttributes.of({ "aria-label": "Go source" }),
      extensions,
    ],
  });
}

/**
 * Returns the mark for a problem: on the word at its column, or on its whole line.
 * @param {Text} doc
 * @param {Problem} problem
 * @param {Diagnostic["severity"]} severity
 * @returns {Diagnostic}
 */
export function diagnostic(doc, { line = 1, column, message }, severity) {
  const { from: start, to: end, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  if (!column) return { from: end - text.trimStart().length, to: end, severity, message };
  // Go counts columns in bytes.
  const before = new TextDecoder().decode(new TextEncoder().encode(text).slice(0, column - 1)).length;
  const word = /^(\w+|.?)/.exec(text.slice(before))?.[0] ?? "";
  return { from: start + before, to: start + before + word.length, severity, message };
}
