// Chooses light or dark. The document gets a "themechange" event whenever the choice changes.

import { find } from "./dom.js";
import { Kept } from "./kept.js";

/** @type {Kept<string>} */
const chosen = new Kept("browser", "theme");
const system = matchMedia("(prefers-color-scheme: dark)");
const { dataset } = document.documentElement;

function apply() {
  dataset.bsTheme = chosen.read() ?? (system.matches ? "dark" : "light");
  document.dispatchEvent(new Event("themechange"));
}

apply();
system.addEventListener("change", apply);
find("#theme", HTMLElement).addEventListener("click", () => {
  chosen.write(dataset.bsTheme === "dark" ? "light" : "dark");
  apply();
});
