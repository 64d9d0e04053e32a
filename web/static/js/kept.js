// What the browser keeps between pages. No other script touches its storage:
// every key here begins with the user's id, so that the next person to sign in
// sees nothing of the last.

/** @template T */
export class Kept {
  #key;
  #scope;

  /**
   * @param {"tab" | "browser"} scope whether it lasts as long as this tab, or for good and in all tabs
   * @param {string} name
   */
  constructor(scope, name) {
    this.#key = `${document.body.dataset.user}:${name}`;
    this.#scope = scope;
  }

  /** @returns {T | undefined} */
  read() {
    return this.#use((storage) => JSON.parse(storage.getItem(this.#key) ?? "null") ?? undefined);
  }

  /**
   * @param {T} value
   * @returns {boolean} whether the browser had room for it
   */
  write(value) {
    const written = this.#use((storage) => {
      storage.setItem(this.#key, JSON.stringify(value));
      return true;
    });
    return written ?? false;
  }

  forget() {
    this.#use((storage) => storage.removeItem(this.#key));
  }

  /**
   * @template R
   * @param {(storage: Storage) => R} work
   * @returns {R | undefined} nothing if the storage is full or switched off
   */
  #use(work) {
    try {
      return work(this.#scope === "tab" ? sessionStorage : localStorage);
    } catch (error) {
      if (error instanceof DOMException) return undefined;
      throw error;
    }
  }
}
