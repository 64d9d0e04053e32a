/** The inside of a <gantt-chart>. It holds no one's text: that is added as text nodes. */
export const MARKUP = `
<div class="gantt-tools">
  <div class="btn-group" role="group" aria-label="Rows">
    <button type="button" class="btn btn-sm" data-rows="resource">By resource</button>
    <button type="button" class="btn btn-sm" data-rows="core">By core</button>
    <button type="button" class="btn btn-sm" data-rows="user">By user</button>
  </div>
  <select class="form-select form-select-sm" data-choice="user" aria-label="Users shown"></select>
  <select class="form-select form-select-sm" data-choice="colour" aria-label="Colour">
    <option value="phase">Colour: phase</option>
    <option value="user">Colour: user</option>
    <option value="resource">Colour: resource</option>
    <option value="priority">Colour: priority</option>
    <option value="wait">Colour: wait</option>
    <option value="chain">Colour: chain</option>
  </select>
  <input type="search" class="form-control form-control-sm" placeholder="Find a task by id" aria-label="Find a task by id">
  <div class="btn-group ms-auto" role="group" aria-label="Zoom">
    <button type="button" class="btn btn-sm" data-move="-" aria-label="Zoom out" title="Zoom out (-)">−</button>
    <button type="button" class="btn btn-sm" data-move="+" aria-label="Zoom in" title="Zoom in (+)">+</button>
    <button type="button" class="btn btn-sm" data-move="0" title="Show the whole run (0, or double-click)">Fit</button>
  </div>
  <button type="button" class="btn btn-sm gantt-save" title="Save what is shown as PNG">PNG</button>
</div>
<div class="gantt-problem text-danger" role="alert" hidden></div>
<div class="gantt-print"></div>
<div class="gantt-plot">
  <canvas tabindex="0" role="img" aria-label="Gantt chart. Plus and minus zoom time, square brackets zoom lanes, arrows move, and 0 shows all."></canvas>
  <div class="gantt-box" hidden></div>
  <div class="gantt-tip" role="tooltip" hidden></div>
</div>
<div class="gantt-foot"><div class="gantt-legend"></div><div class="gantt-hint text-secondary"></div></div>
<div class="gantt-picked" aria-live="polite" hidden>
  <div></div><button type="button" class="btn-close" aria-label="Close the details"></button>
</div>`;
