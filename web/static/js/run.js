// A run's page: the Gantt chart, and the tabs below it.

import { el, find, findAll } from "./dom.js";
import "./figures.js";
import { GanttChart } from "./gantt.js";
import { followRequests } from "./run-peers.js";
import { showTasks } from "./run-tasks.js";
import { queryOf, recalled, remember } from "./url.js";

const tabs = findAll("[data-tab]", HTMLElement);

/** @param {HTMLElement} chosen */
function open(chosen) {
  for (const tab of tabs) {
    tab.ariaCurrent = String(tab === chosen);
    find(`[data-panel=${tab.dataset.tab}]`, HTMLElement).hidden = tab !== chosen;
  }
}

for (const tab of tabs) {
  tab.addEventListener("click", () => {
    open(tab);
    remember({ tab: tab === tabs[0] ? "" : tab.dataset.tab });
  });
}
open(tabs.find((tab) => tab.dataset.tab === recalled("tab")) ?? tabs[0]);

const peers = document.getElementById("peers");
if (peers instanceof HTMLFormElement) followRequests(peers);

const tasks = document.getElementById("tasks");
if (tasks) {
  showTasks(tasks, (id) => {
    const chart = find("gantt-chart", GanttChart);
    chart.find(id);
    chart.scrollIntoView({ block: "nearest", behavior: "instant" });
  });
}

// Explain opens at the task that is picked, whose panel leads there too.
const why = el("a", { id: "why", className: "btn btn-sm mt-2" }, "Why did it wait?");
document.addEventListener("pick", () => {
  const explain = find("#explain", HTMLAnchorElement);
  explain.search = String(queryOf({ task: find("gantt-chart", GanttChart).picked }));
  why.href = explain.href;
  find(".gantt-picked > div", HTMLElement).append(why);
});
