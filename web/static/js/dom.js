// Small helpers for the page. None of them parses text as HTML.

/**
 * Returns the element that the page must have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} ${selector}`);
  return element;
}

/**
 * Returns the elements of a type that match.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T[]}
 */
export function findAll(selector, type, within = document) {
  return [...within.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []));
}

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Makes one of the icons that lib/build.js lists.
 * @param {string} name
 */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  const use = svg.appendChild(document.createElementNS(namespace, "use"));
  use.setAttribute("href", new URL(`../lib/icons.svg#${name}`, import.meta.url).href);
  return svg;
}

/**
 * Returns the data that the page holds in a templ.JSONScript.
 * @template T
 * @param {string} id
 * @returns {T}
 */
export function pageData(id) {
  return JSON.parse(find(`#${id}`, HTMLScriptElement).text);
}

/**
 * Shows a message for a few seconds.
 * @param {string} message
 * @param {"success" | "danger"} [tone]
 */
export function toast(message, tone = "success") {
  const note = el("div", { className: `note note-${tone}` }, icon(tone === "success" ? "check" : "alert-triangle"), message);
  find("#toasts", HTMLElement).append(note);
  setTimeout(() => note.remove(), tone === "success" ? 3000 : 9000);
}
