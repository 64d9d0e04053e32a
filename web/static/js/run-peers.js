// Draws the path of a chosen request over a run's heat map of peers.

import { find } from "./dom.js";
import { recalled, remember } from "./url.js";

/** @param {HTMLFormElement} form */
export function followRequests(form) {
  const input = find("input", HTMLInputElement, form);
  const address = find("figure-gallery.peers", HTMLElement).getAttribute("src");
  const show = () => {
    const old = find("figure-gallery.peers", HTMLElement);
    const fresh = /** @type {HTMLElement} */ (old.cloneNode());
    fresh.setAttribute("src", `${address}?${new URLSearchParams({ request: input.value.trim() })}`);
    old.replaceWith(fresh);
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    remember({ request: input.value.trim() });
    show();
  });
  input.value = recalled("request");
  if (input.value) show();
}
