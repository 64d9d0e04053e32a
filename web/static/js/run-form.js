// The Simulate form.

import { api, itemPath } from "./api.js";
import { find, pageData } from "./dom.js";
import { onSubmit, wholeNumber } from "./forms.js";
import { followAlgorithm, paramValues } from "./params.js";
import { gridOf, setupOf, Suggester } from "./setup.js";

const form = document.getElementById("simulate");
if (form instanceof HTMLFormElement) start(form);

/** @param {HTMLFormElement} form */
function start(form) {
  const select = find("#algorithm", HTMLSelectElement);
  const params = find("#params", HTMLElement);
  const { like, kept, source } = form.dataset;

  // An earlier run's source can be run again, though no item holds it any more.
  if (kept) {
    select.prepend(new Option(`${kept} · as it was in that run`, ""));
    select.options[0].dataset.source = source;
    select.value = "";
  }
  const showParams = followAlgorithm(select, params, pageData("earlier") ?? {});
  const summarise = () => (find("#algorithm-summary", HTMLElement).textContent = select.selectedOptions[0].title);
  select.addEventListener("change", summarise);
  summarise();

  const application = find("#application", HTMLSelectElement);
  const suggester = new Suggester(form, chosenAtFirst(form));
  const follow = () => {
    const [setup, before] = [setupOf(application.selectedOptions[0]), select.value];
    const grid = form.querySelector(`option[value="${gridOf(setup)}"]`) && {
      testbed: setup.testbed ?? "",
      storage: setup.storage ?? "",
    };
    suggester.suggest({ ...grid, ...setup.fields });
    const brought = suggester.suggested("algorithm");
    if (brought || select.value !== before) showParams(brought ? setup.params : {});
    summarise();
  };
  application.addEventListener("change", follow);
  if (!like) follow();

  onSubmit(form, async ({ testbed, storage, application, algorithm, brokers, seed }) => {
    const filled = [...find("#settings", HTMLElement).querySelectorAll("input")].filter(({ value }) => value.trim());
    const settings = Object.fromEntries(filled.map(({ name, value }) => [name, value.trim()]));
    const request = { testbed, storage, application, algorithm, brokers, settings, seed: wholeNumber("seed", seed) ?? 1, like };
    location.assign(itemPath(await api("POST /api/runs", { ...request, params: paramValues(params) })));
  });
}

/**
 * Returns the names of the fields that the link to this page has set, or the run that it takes after.
 * @param {HTMLFormElement} form
 */
function chosenAtFirst(form) {
  const grid = ["testbed", "storage"];
  if (form.dataset.like) return [...new FormData(form).keys()].filter((name) => !grid.includes(name));
  const linked = [...new URLSearchParams(location.search).keys()];
  return linked.some((name) => grid.includes(name)) ? [...linked, ...grid] : linked;
}
