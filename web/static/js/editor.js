// What all editors share: the name, saving, conflicts, and a draft that is kept
// in the browser until the server has the work.

import { api, Failure, itemPath } from "./api.js";
import { find, findAll, pageData, toast } from "./dom.js";
import { attempt, showProblems } from "./forms.js";
import { Kept } from "./kept.js";
import { recalled } from "./url.js";

/** @import { Item, Problem } from "./api.js" */

/**
 * @template C
 * @typedef {object} Draft
 * @property {string} name
 * @property {number} version The version that was edited; 0 for a new item.
 * @property {C} content
 */

/**
 * @template C
 * @typedef {object} Pane The part of an editor that is its kind's own.
 * @property {() => C} content What to send and to keep as a draft.
 * @property {(item: Item) => Promise<void>} [saved] Called once the server has it.
 * @property {(problems: Problem[]) => void} [mark] Shows where the problems of a save lie.
 * @property {boolean} [locks] Whether it takes no typing while it is being saved.
 */

const root = find("#editor", HTMLElement);
const header = find("#editor-header", HTMLElement);
const nameField = find("[name=name]", HTMLInputElement, header);
const saveButton = find("#save", HTMLButtonElement);
const discardButton = find("#discard", HTMLButtonElement);

/** Has a cell that is being typed in take its value, which it does as it loses the focus. */
function finishTyping() {
  if (document.activeElement?.closest(".tabulator-editing")) saveButton.focus();
}

/** @template {object} C */
export class Editor {
  /** @type {Item | null} */
  item = pageData("item");
  /** The version on which the work is based. */
  version = this.item?.version ?? 0;
  /** Counts the changes, and is 0 when all are saved. */
  #changes = 0;
  /** @type {Kept<Draft<C>>} */
  #draft = new Kept("browser", `draft:${location.pathname}:${recalled("fork")}`);
  #draftTimer = 0;
  #leaving = false;
  #pane;

  /** @param {Pane<C>} pane */
  constructor(pane) {
    this.#pane = pane;
    nameField.addEventListener("input", () => this.changed());
    saveButton.addEventListener("click", () => this.save());
    discardButton.addEventListener("click", () => this.#discard());
    document
      .querySelector("#save-copy")
      ?.addEventListener("click", () => this.#attempt(() => this.#create(`${this.name} (copy)`)));
    document.querySelector("#save-over")?.addEventListener("click", () => this.#attempt(() => this.#saveOver()));
    document.addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.save();
    });
    addEventListener("beforeunload", (event) => {
      finishTyping();
      if (this.#changes && !this.#keepDraft()) event.preventDefault();
    });
    for (const link of findAll("[data-saves]", HTMLAnchorElement)) {
      link.addEventListener("click", (event) => this.#saveAndFollow(event, link));
    }
    this.#showState();
  }

  get name() {
    return nameField.value;
  }

  /**
   * Takes up the draft that an earlier visit left, if there is one.
   * @returns {C | undefined}
   */
  resume() {
    const draft = this.#draft.read();
    if (!draft) return undefined;
    nameField.value = draft.name;
    this.version = draft.version;
    this.#changes = 1;
    this.#showState("Your unsaved changes were restored.");
    return draft.content;
  }

  /** Notes that the user has changed something. */
  changed() {
    const pause = 300;
    this.#changes++;
    this.#showState();
    clearTimeout(this.#draftTimer);
    this.#draftTimer = setTimeout(() => this.#changes && this.#keepDraft(), pause);
  }

  /** Saves a new version or, for what is new or another's, a new item. */
  save() {
    return this.#attempt(async () => {
      if (!this.item?.mine) await this.#create(this.name);
      else if (this.#changes) await this.#update(this.version);
    });
  }

  /** @param {() => Promise<void>} work */
  #attempt(work) {
    finishTyping();
    this.#pane.mark?.([]);
    return attempt(root, saveButton, async () => {
      const focused = document.activeElement;
      root.inert = Boolean(this.#pane.locks);
      try {
        await work().finally(() => {
          root.inert = this.#leaving;
          if (focused instanceof HTMLElement) focused.focus();
        });
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        if (error.status === 409 && this.item) return find("#conflict", HTMLDialogElement).showModal();
        showProblems(root, error.problems);
        this.#pane.mark?.(error.problems);
      }
    });
  }

  /** @param {string} name */
  async #create(name) {
    root.inert = true; // The page is about to be replaced, so what was typed now would be lost.
    /** @type {Item} */
    const item = await api(`POST ${header.dataset.route}`, {
      ...this.#pane.content(),
      name,
      from: this.item?.id,
      version: this.version,
    });
    this.#forgetDraft();
    this.#leaving = true;
    location.replace(itemPath(item));
  }

  /** @param {number} replaces */
  async #update(replaces) {
    const sent = this.#changes;
    const body = { ...this.#pane.content(), name: this.name, version: this.version, replaces };
    /** @type {Item} */
    const item = await api(`PUT ${header.dataset.route}/${this.item?.id}`, body);
    this.item = item;
    this.version = item.version;
    if (this.#changes === sent) this.#forgetDraft();
    await this.#pane.saved?.(item);
    this.#showState();
    toast(`Saved as version ${item.version}.`);
  }

  async #saveOver() {
    /** @type {Item} */
    const newest = await api(`GET /api/items/${this.item?.id}`);
    await this.#update(newest.version);
  }

  /**
   * @param {MouseEvent} event
   * @param {HTMLAnchorElement} link
   */
  async #saveAndFollow(event, link) {
    if (!this.#changes) return;
    event.preventDefault();
    await this.save();
    if (!this.#changes && this.item?.mine) location.assign(link.href);
  }

  /** @returns {boolean} whether the browser had room for it */
  #keepDraft() {
    const kept = this.#draft.write({ name: this.name, version: this.version, content: this.#pane.content() });
    if (!kept) this.#showState("Unsaved changes, too large for this browser to keep as a draft.");
    return kept;
  }

  #forgetDraft() {
    this.#changes = 0;
    this.#draft.forget();
  }

  #discard() {
    if (!confirm("Discard your unsaved changes?")) return;
    this.#forgetDraft();
    location.reload();
  }

  #showState(unsaved = "Unsaved changes.") {
    const saved = this.item ? `${this.item.summary} · version ${this.item.version}` : "Not saved yet.";
    find("#editor-state", HTMLElement).textContent = this.#changes ? unsaved : saved;
    discardButton.hidden = !this.#changes;
  }
}
