/** @import { Bar, Detail, Picture, View, Window } from "./gantt-types.js" */
import { api } from "./api.js";
import { coalesced } from "./coalesced.js";
import { el } from "./dom.js";
import { describe } from "./gantt-detail.js";
import { confine, Frame, MARGIN } from "./gantt-frame.js";
import { listen, MOVES } from "./gantt-gestures.js";
import { MARKUP } from "./gantt-markup.js";
import { paint, swatch } from "./gantt-paint.js";
import { onPaper } from "./gantt-paper.js";
import { queryOf, remember } from "./url.js";

const EDGES = /** @type {const} */ (["from", "to", "top", "bottom"]);
const CHOICES = /** @type {const} */ (["rows", "colour", "user"]);
const LANE_PIXELS = 26;

/**
 * <gantt-chart src="/api/runs/ID"> draws a run, asking the server for only what
 * can be seen. Changing `src` shows another run in the same way. With the
 * attribute `linked` it keeps its view in the page's URL. It has the attribute
 * `ready` while what it shows is up to date. The attribute `colour` is how it
 * starts out, and the event "pick" says that `picked` may have changed.
 */
export class GanttChart extends HTMLElement {
  static observedAttributes = ["src"];

  /** What the reader chose; the server picks what is empty. */
  #choices = { rows: "", colour: "", user: "" };
  /** @type {Window | null} null for the whole chart */
  #window = null;
  /** @type {Picture | null} */
  #picture = null;
  /** @type {Detail | null} */
  #picked = null;
  /** @type {Detail | null} */
  #hovered = null;
  /** @type {DOMPoint | null} */
  #pointer = null;
  /** @type {GanttChart | null} */
  #partner = null;
  /** Of the canvas on the screen, which has none while the page is printed. */
  #height = 0;
  #urlTimer = 0;
  #finds = 0;

  #load = coalesced(() => this.#reporting(() => this.#fetchPicture()));
  #probe = coalesced(() => this.#reporting(() => this.#fetchHovered()));

  connectedCallback() {
    if (this.querySelector("canvas")) return;
    this.innerHTML = MARKUP;
    this.#listen();
    const params = new URLSearchParams(this.hasAttribute("linked") ? location.search : "");
    for (const key of CHOICES) this.#choices[key] = params.get(key) ?? this.getAttribute(key) ?? "";
    const [from, to, top, bottom] = EDGES.map((key) => Number(params.get(key)));
    if (to > from && bottom > top) this.#window = { from, to, top, bottom };
    const task = params.get("task");
    this.#load().then(() => (task ? this.find(task, false) : undefined));
    new ResizeObserver(() => this.#picture && this.#canvas.clientWidth && this.#look(this.#window)).observe(this.#canvas);
    document.addEventListener("themechange", () => this.#paint());
    addEventListener("beforeprint", () => this.#part(".gantt-print").replaceChildren(this.#onPaper() ?? ""));
  }

  attributeChangedCallback() {
    if (this.querySelector("canvas")) this.#choose({ user: "" });
  }

  /** The id of the task that is picked, or "". */
  get picked() {
    return this.#picked?.task ?? "";
  }

  /**
   * Gives two charts one time axis, and one choice of rows and colours.
   * @param {GanttChart} other
   */
  pair(other) {
    this.#partner = other;
    other.#partner = this;
  }

  /**
   * Picks the task with an id (none for ""), and zooms to it.
   * @param {string} id
   */
  async find(id, zoom = true) {
    await this.#reporting(async () => {
      const wanted = ++this.#finds;
      const detail = id ? await this.#ask("gantt/task", { task: id }) : null;
      if (wanted !== this.#finds) return;
      this.#pick(detail);
      if (zoom && this.#picked?.bars?.length) this.#look(around(this.#picked.bars));
    });
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.querySelector(selector));
  }

  get #canvas() {
    return /** @type {HTMLCanvasElement} */ (this.#part(".gantt-plot canvas"));
  }

  /** @returns {Window} */
  get #whole() {
    const { start = 0, end = 1, lanes = 1 } = this.#picture ?? {};
    const other = this.#partner && this.#partner.#picture;
    return { from: Math.min(start, other?.start ?? start), to: Math.max(end, other?.end ?? end), top: 0, bottom: lanes };
  }

  #frame() {
    return new Frame(this.#window ?? this.#whole, this.#canvas.clientWidth, this.#canvas.clientHeight);
  }

  #listen() {
    listen(this.#canvas, this.#part(".gantt-box"), {
      frame: () => this.#frame(),
      zoomed: () => this.#window !== null,
      look: (window) => this.#look(window),
      hover: (point) => {
        this.#pointer = point;
        this.#probe();
      },
      pick: (point) => this.#reporting(async () => this.#pick(await this.#detailAt(point))),
    });
    this.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      const move = MOVES[target.dataset.move ?? ""];
      if (move) this.#look(move(this.#frame()));
      if (target.dataset.rows) this.#choose({ rows: target.dataset.rows });
      if (target.matches(".gantt-save")) this.#save();
      if (target.matches(".btn-close")) this.#pick(null);
    });
    this.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLSelectElement) this.#choose({ [target.dataset.choice ?? ""]: target.value });
    });
    this.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#pick(null);
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      if (event.target.value.trim()) this.find(event.target.value.trim());
    });
  }

  /**
   * Shows what went wrong in place of throwing it.
   * @param {() => Promise<void>} work
   */
  async #reporting(work) {
    try {
      await work();
    } catch (error) {
      Object.assign(this.#part(".gantt-problem"), {
        hidden: false,
        textContent: error instanceof Error ? error.message : String(error),
      });
    }
  }

  /**
   * Asks the server about the present view.
   * @template T @param {string} path @param {Record<string, string | number>} [more] @returns {Promise<T>}
   */
  #ask(path, more) {
    const { width, height } = this.#frame();
    const query = {
      ...this.#choices,
      ...this.#window,
      width: Math.min(Math.round(width), 4096),
      height: Math.round(height),
      ...more,
    };
    return api(`GET ${this.getAttribute("src")}/${path}?${queryOf(query)}`);
  }

  /** @param {Partial<View>} choice */
  #choose(choice) {
    Object.assign(this.#choices, choice);
    if (!choice.colour) {
      this.#window = null; // other lanes
      this.#pick(null);
    }
    this.#look(this.#window);
  }

  /** @param {Window | null} window */
  #look(window, lead = true) {
    const whole = this.#whole;
    const confined = window && confine(window, whole);
    this.#window = confined && EDGES.some((edge) => confined[edge] !== whole[edge]) ? confined : null;
    this.#part(".gantt-problem").hidden = true;
    this.removeAttribute("ready");
    this.#paint();
    this.#link();
    this.#load();
    if (lead && this.#partner) this.#partner.#follow(this);
  }

  /**
   * Takes over its partner's choices and time window, unless it has them.
   * @param {GanttChart} leader
   */
  #follow(leader) {
    const { from, to } = leader.#window ?? leader.#whole;
    const own = this.#window ?? this.#whole;
    const agrees = CHOICES.every((key) => this.#choices[key] === leader.#choices[key]);
    if (!this.#picture || !leader.#picture || (agrees && own.from === from && own.to === to)) return;
    Object.assign(this.#choices, leader.#choices);
    this.#look(leader.#window && { ...own, from, to }, false);
  }

  async #fetchPicture() {
    const state = () => JSON.stringify([this.#choices, this.#window, this.getAttribute("src")]);
    const [asked, width] = [state(), this.#canvas.clientWidth];
    /** @type {Picture} */
    const picture = await this.#ask("gantt");
    if (picture.image) {
      const bytes = Uint8Array.from(atob(picture.image), (char) => char.charCodeAt(0));
      picture.bitmap = await createImageBitmap(new Blob([bytes]));
    }
    this.#picture = picture;
    const height = Math.max(picture.lanes * LANE_PIXELS, Math.min(picture.lanes * 2 * LANE_PIXELS, 180));
    this.style.setProperty("--gantt-height", `${Math.round(height) + MARGIN.top + MARGIN.bottom}px`);
    this.#showTools(picture);
    this.#paint();
    if (this.#partner) this.#partner.#paint();
    this.toggleAttribute("ready", asked === state());
    if (width !== this.#canvas.clientWidth) this.#load();
  }

  /** @param {Picture} picture */
  #showTools({ view, users, styles, legend, image }) {
    for (const button of this.querySelectorAll("[data-rows]")) {
      const chosen = button.getAttribute("data-rows") === view.rows;
      button.classList.toggle("active", chosen);
      button.ariaPressed = String(chosen);
    }
    const user = /** @type {HTMLSelectElement} */ (this.#part("[data-choice=user]"));
    if (user.dataset.of !== this.getAttribute("src")) {
      user.dataset.of = this.getAttribute("src") ?? "";
      const sorted = users.toSorted(new Intl.Collator("en", { numeric: true }).compare);
      user.replaceChildren(new Option("All users", ""), ...sorted.map((name) => new Option(name, name)));
      user.hidden = users.length < 2;
    }
    user.value = view.user;
    /** @type {HTMLSelectElement} */ (this.#part("[data-choice=colour]")).value = view.colour;
    this.#part(".gantt-legend").replaceChildren(...legend.map((i) => el("span", {}, swatch(styles[i]), styles[i].name)));
    const how = this.#window
      ? "Drag to move, Shift+drag or scroll to zoom, double-click for all."
      : "Drag or Ctrl+scroll to zoom.";
    this.#part(".gantt-hint").textContent = (image ? "Faint grey is bars finer than a pixel. " : "") + how;
  }

  #paint() {
    this.#height = this.#canvas.clientHeight || this.#height;
    if (this.#picture) paint(this.#canvas, this.#frame(), this.#picture, [this.#picked?.bars ?? [], this.#hovered?.bars ?? []]);
  }

  #onPaper() {
    return this.#picture && onPaper(this.#picture, this.#window ?? this.#whole, this.#height);
  }

  #save() {
    const href = this.#onPaper()?.toDataURL();
    if (href) el("a", { href, download: "gantt.png" }).click();
  }

  /** @param {DOMPoint} point @returns {Promise<Detail | null>} */
  async #detailAt({ x, y }) {
    const frame = this.#frame();
    if (x < frame.left - 5 || y > frame.bottom) return null;
    /** @type {{detail?: Detail}} */
    const { detail } = await this.#ask("gantt/at", { time: frame.time(x), lane: frame.lane(y) });
    return detail ?? null;
  }

  async #fetchHovered() {
    const detail = this.#pointer && (await this.#detailAt(this.#pointer));
    if (!detail && !this.#hovered) return;
    this.#hovered = this.#pointer && detail;
    this.#paint();
    const tip = this.#part(".gantt-tip");
    tip.hidden = !this.#hovered;
    if (!this.#hovered || !this.#pointer || !this.#picture) return;
    tip.replaceChildren(...describe(this.#hovered, this.#picture));
    const box = this.#canvas.getBoundingClientRect();
    const [x, y] = [box.left + this.#pointer.x, box.top + this.#pointer.y];
    tip.style.left = `${Math.max(4, x + tip.offsetWidth + 32 < innerWidth ? x + 14 : x - 14 - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(4, y + tip.offsetHeight + 20 < innerHeight ? y + 14 : y - 14 - tip.offsetHeight)}px`;
  }

  /** @param {Detail | null} detail */
  #pick(detail) {
    this.#picked = detail;
    this.#part(".gantt-picked").hidden = !detail;
    if (detail && this.#picture) this.#part(".gantt-picked > div").replaceChildren(...describe(detail, this.#picture));
    this.#paint();
    this.#link();
    this.dispatchEvent(new Event("pick", { bubbles: true }));
  }

  /** Puts the view in the page's URL, once it has come to rest: browsers limit how often that may be done. */
  #link() {
    if (!this.hasAttribute("linked")) return;
    clearTimeout(this.#urlTimer);
    const whole = { from: "", to: "", top: "", bottom: "" };
    this.#urlTimer = setTimeout(() => remember({ ...this.#choices, ...(this.#window ?? whole), task: this.#picked?.task }), 120);
  }
}

/** @param {Bar[]} bars @returns {Window} one that holds them, with some room */
function around(bars) {
  const [from, to] = [Math.min(...bars.map((b) => b.from)), Math.max(...bars.map((b) => b.to))];
  const [top, bottom] = [Math.min(...bars.map((b) => b.top)), Math.max(...bars.map((b) => b.top + b.height))];
  const seconds = (to - from) / 2 || 1;
  const lanes = Math.max(12, (bottom - top) / 2);
  return { from: from - seconds, to: to + seconds, top: top - lanes, bottom: bottom + lanes };
}

if (!customElements.get("gantt-chart")) customElements.define("gantt-chart", GanttChart);
