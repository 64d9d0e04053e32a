// Turns the pointer, the wheel and the keys into new windows.

/** @import { Window } from "./gantt-types.js" */
/** @import { Frame } from "./gantt-frame.js" */

/**
 * @typedef {object} Viewer
 * @property {() => Frame} frame
 * @property {() => boolean} zoomed
 * @property {(window: Window | null) => void} look null is the whole chart
 * @property {(point: DOMPoint | null) => void} hover
 * @property {(point: DOMPoint) => void} pick
 */

/** Pixels that the pointer must move before a click becomes a drag. */
const SLACK = 5;

/** @param {HTMLCanvasElement} canvas @param {HTMLElement} band shows the box being dragged out @param {Viewer} viewer */
export function listen(canvas, band, viewer) {
  /** @type {{start: DOMPoint, frame: Frame, selecting: boolean, moved: boolean} | null} */
  let drag = null;
  const pointOf = (/** @type {MouseEvent} */ event) => new DOMPoint(event.offsetX, event.offsetY);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    drag = { start: pointOf(event), frame: viewer.frame(), selecting: event.shiftKey || !viewer.zoomed(), moved: false };
  });
  canvas.addEventListener("pointermove", (event) => {
    const point = pointOf(event);
    if (!drag) return viewer.hover(point);
    const [dx, dy] = [drag.start.x - point.x, drag.start.y - point.y];
    drag.moved ||= Math.hypot(dx, dy) > SLACK;
    if (!drag.moved) return;
    viewer.hover(null);
    if (!drag.selecting) return viewer.look(drag.frame.moved(dx, dy));
    const [left, top, right, bottom] = boxOf(drag.frame, drag.start, point);
    Object.assign(band.style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` });
    band.hidden = false;
  });
  canvas.addEventListener("pointerup", (event) => {
    if (drag && !drag.moved) viewer.pick(pointOf(event));
    else if (drag?.selecting) viewer.look(drag.frame.box(...boxOf(drag.frame, drag.start, pointOf(event))));
  });
  canvas.addEventListener("lostpointercapture", () => {
    drag = null;
    band.hidden = true;
  });
  canvas.addEventListener("pointerleave", () => viewer.hover(null));
  canvas.addEventListener("dblclick", () => viewer.look(null));
  canvas.addEventListener("wheel", (event) => onWheel(event, canvas, viewer), { passive: false });
  canvas.addEventListener("keydown", (event) => onKey(event, viewer));
}

/**
 * The box between two points. A nearly level drag takes all lanes, and a nearly upright one all time.
 * @param {Frame} frame @param {DOMPoint} a @param {DOMPoint} b @returns {[number, number, number, number]}
 */
function boxOf(frame, a, b) {
  const [width, height] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
  const allLanes = height < 24 && width >= height;
  const allTime = width < 24 && !allLanes;
  return [
    allTime ? frame.left : Math.max(frame.left, Math.min(a.x, b.x)),
    allLanes ? frame.top : Math.max(frame.top, Math.min(a.y, b.y)),
    allTime ? frame.right : Math.min(frame.right, Math.max(a.x, b.x)),
    allLanes ? frame.bottom : Math.min(frame.bottom, Math.max(a.y, b.y)),
  ];
}

/**
 * The wheel scrolls the page until the chart is clicked or Ctrl is held.
 * @param {WheelEvent} event
 * @param {HTMLCanvasElement} canvas
 * @param {Viewer} viewer
 */
function onWheel(event, canvas, viewer) {
  if (!event.ctrlKey && !event.metaKey && document.activeElement !== canvas) return;
  event.preventDefault();
  const frame = viewer.frame();
  viewer.hover(null);
  if (!event.shiftKey && Math.abs(event.deltaX) > Math.abs(event.deltaY)) return viewer.look(frame.moved(event.deltaX, 0));
  const factor = Math.exp((event.deltaY || event.deltaX) * (event.deltaMode ? 0.05 : 0.003));
  const lanes = event.shiftKey || event.offsetX < frame.left;
  viewer.look(frame.scaled(lanes ? 1 : factor, lanes ? factor : 1, event.offsetX, event.offsetY));
}

/** @type {Record<string, ((frame: Frame) => Window | null) | undefined>} */
export const MOVES = {
  "+": (frame) => frame.scaled(0.5, 1),
  "=": (frame) => frame.scaled(0.5, 1),
  "-": (frame) => frame.scaled(2, 1),
  "]": (frame) => frame.scaled(1, 0.5),
  "[": (frame) => frame.scaled(1, 2),
  0: () => null,
  ArrowLeft: (frame) => frame.moved(-frame.width / 5, 0),
  ArrowRight: (frame) => frame.moved(frame.width / 5, 0),
  ArrowUp: (frame) => frame.moved(0, -frame.height / 5),
  ArrowDown: (frame) => frame.moved(0, frame.height / 5),
};

/** @param {KeyboardEvent} event @param {Viewer} viewer */
function onKey(event, viewer) {
  const move = MOVES[event.key];
  if (!move || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  viewer.look(move(viewer.frame()));
}
