import { find } from "./dom.js";
import { grouped, plural } from "./words.js";

/** The buttons below a table that is read a page at a time. See tablePager in run.templ. */
export class Pager {
  #total = 0;

  /** @param {ParentNode} within @param {number} size rows on a page @param {() => void} turned */
  constructor(within, size, turned) {
    this.element = find(".pager", HTMLElement, within);
    this.size = size;
    this.offset = 0;
    this.element.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      this.offset = this.#offsetOf(target);
      turned();
    });
  }

  /** @param {HTMLButtonElement} button */
  #offsetOf({ dataset }) {
    const last = Math.max(0, Math.ceil(this.#total / this.size) - 1) * this.size;
    const to = { First: 0, Previous: this.offset - this.size, Next: this.offset + this.size }[dataset.page ?? ""] ?? last;
    return Math.min(Math.max(to, 0), last);
  }

  /** @param {number} total rows on all pages @param {string} noun */
  show(total, noun) {
    this.#total = total;
    const [from, to] = [this.offset + 1, Math.min(this.offset + this.size, total)].map(grouped);
    find("span", HTMLElement, this.element).textContent =
      this.offset < total ? `${from}–${to} of ${plural(total, noun)}` : `No ${noun} matches`;
    for (const button of this.element.querySelectorAll("button")) button.disabled = this.#offsetOf(button) === this.offset;
    find(".btn-group", HTMLElement, this.element).hidden = total <= this.size && this.offset === 0;
  }
}
