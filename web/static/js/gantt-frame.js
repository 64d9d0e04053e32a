/** @import { Window } from "./gantt-types.js" */

/** Pixels around the plot, for the bands' names and the time axis. A narrow chart gives the names less. */
export const MARGIN = { left: 132, right: 12, top: 4, bottom: 26 };

/** A window of time and lanes, laid on a canvas. */
export class Frame {
  /** @param {Window} window @param {number} width @param {number} height of the canvas, in CSS pixels */
  constructor(window, width, height) {
    this.window = window;
    this.left = Math.min(MARGIN.left, Math.round(width / 4));
    this.top = MARGIN.top;
    this.width = Math.max(1, width - this.left - MARGIN.right);
    this.height = Math.max(1, height - MARGIN.top - MARGIN.bottom);
    this.right = this.left + this.width;
    this.bottom = this.top + this.height;
  }

  /** @param {number} time */
  x(time) {
    return this.left + ((time - this.window.from) / (this.window.to - this.window.from)) * this.width;
  }

  /** @param {number} lane */
  y(lane) {
    return this.top + ((lane - this.window.top) / (this.window.bottom - this.window.top)) * this.height;
  }

  /** @param {number} x */
  time(x) {
    return this.window.from + ((x - this.left) / this.width) * (this.window.to - this.window.from);
  }

  /** @param {number} y */
  lane(y) {
    return this.window.top + ((y - this.top) / this.height) * (this.window.bottom - this.window.top);
  }

  /** @param {number} left @param {number} top @param {number} right @param {number} bottom @returns {Window} */
  box(left, top, right, bottom) {
    return { from: this.time(left), to: this.time(right), top: this.lane(top), bottom: this.lane(bottom) };
  }

  /** @param {number} dx @param {number} dy @returns {Window} the window that lies so many pixels away */
  moved(dx, dy) {
    return this.box(this.left + dx, this.top + dy, this.right + dx, this.bottom + dy);
  }

  /**
   * The window that is wider and higher by two factors, around a point that stays put.
   * @param {number} wider @param {number} higher @param {number} [x] @param {number} [y] @returns {Window}
   */
  scaled(wider, higher, x = this.left + this.width / 2, y = this.top + this.height / 2) {
    return this.box(
      x + (this.left - x) * wider,
      y + (this.top - y) * higher,
      x + (this.right - x) * wider,
      y + (this.bottom - y) * higher,
    );
  }
}

/**
 * Keeps a range inside another, and no shorter than `least`.
 * @param {number} from @param {number} to @param {number} min @param {number} max @param {number} least
 */
function confineRange(from, to, min, max, least) {
  const size = Math.max(to - from, least);
  if (!(size < (max - min) * 0.9999)) return [min, max];
  const start = Math.min(Math.max((from + to - size) / 2, min), max - size);
  return [start, start + size];
}

/** @param {Window} window @param {Window} whole @returns {Window} the nearest window that lies within the whole chart */
export function confine(window, whole) {
  const [from, to] = confineRange(window.from, window.to, whole.from, whole.to, whole.to * 1e-12);
  const [top, bottom] = confineRange(window.top, window.bottom, whole.top, whole.bottom, 2);
  return { from, to, top, bottom };
}
