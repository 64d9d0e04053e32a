// The element that shows the figures of one address.

import { api } from "./api.js";
import { el } from "./dom.js";
import { Gallery } from "./figure.js";

/** @import { Figure } from "./figure.js" */

/**
 * <figure-gallery src="/api/…"> shows the figures that an address answers. It
 * fetches them, and the library that draws them, only once it is shown: even far below
 * the screen, since printing does not wait for them.
 */
class FigureGallery extends HTMLElement {
  connectedCallback() {
    const sight = new ResizeObserver(() => {
      if (!this.clientWidth) return;
      sight.disconnect();
      this.#load().catch((error) => this.#say(error.message));
    });
    this.#say("Drawing…");
    sight.observe(this);
  }

  /** @param {string} text */
  #say(text) {
    this.replaceChildren(el("p", { className: "text-secondary" }, text));
  }

  async #load() {
    /** @type {[typeof import("../lib/echarts.js"), {figures: Figure[] | null}]} */
    const [echarts, { figures }] = await Promise.all([import("../lib/echarts.js"), api(`GET ${this.getAttribute("src")}`)]);
    if (!figures) return this.#say("There is nothing to chart: the tasks are all alike, or there are none.");
    this.replaceChildren();
    new Gallery(echarts, this).show(figures);
  }
}

customElements.define("figure-gallery", FigureGallery);
