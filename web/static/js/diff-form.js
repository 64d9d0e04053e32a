// The form that runs another algorithm on a run's scenario, to compare the two.

/** @import { Item, Problem } from "./api.js" */
import { api, Failure } from "./api.js";
import { find } from "./dom.js";
import { onSubmit } from "./forms.js";
import { followAlgorithm, paramValues } from "./params.js";

const form = find("#rival", HTMLFormElement);
const params = find("#params", HTMLElement);

followAlgorithm(find("#algorithm", HTMLSelectElement), params);
onSubmit(form, async ({ algorithm }) => {
  /** @type {Item & {failure?: Problem[]}} */
  const run = await api("POST /api/runs", { like: form.dataset.like, algorithm, params: paramValues(params) });
  if (run.failure) throw new Failure(422, "That run failed.", run.failure);
  location.assign(`?with=${run.id}`);
});
