// Draws a picture on a canvas. The frame may differ from the picture's own
// window: that is how the chart moves before the server's answer has come.

/** @import { Bar, Picture, Style } from "./gantt-types.js" */
/** @import { Frame } from "./gantt-frame.js" */
import { roundStep, ticks } from "./gantt-time.js";

/** @typedef {{text: string, surface: string, font: string}} Theme */
/** @typedef {[x: number, y: number, width: number, height: number]} Rect */

/**
 * @param {HTMLCanvasElement} canvas @param {Frame} frame @param {Picture} picture
 * @param {Bar[][]} outlined groups of bars to point out
 */
export function paint(canvas, frame, picture, outlined) {
  const pen = sharpPen(canvas, canvas.clientWidth, canvas.clientHeight, devicePixelRatio);
  const css = getComputedStyle(canvas);
  const theme = { text: css.color, surface: getComputedStyle(document.body).backgroundColor, font: css.fontFamily };
  paintPicture(pen, frame, picture, theme);
  for (const bar of outlined.flat()) outline(pen, frame, bar, picture.styles[bar.phase], theme);
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {Picture} picture @param {Theme} theme */
export function paintPicture(pen, frame, picture, theme) {
  paintBands(pen, frame, picture, theme);
  paintAxis(pen, frame, picture, theme);
  pen.save();
  pen.beginPath();
  pen.rect(frame.left, frame.top, frame.width, frame.height);
  pen.clip();
  if (picture.bitmap) paintImage(pen, frame, picture, picture.bitmap);
  for (const bar of picture.bars) paintBar(pen, frame, bar, picture.styles, theme);
  pen.restore();
  for (const bar of picture.bars) paintMark(pen, frame, bar, picture.styles[bar.phase]);
}

/**
 * Clears a canvas and gives it a size, and returns a pen that draws in the units of that.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 * @param {number} scale pixels to a unit
 */
export function sharpPen(canvas, width, height, scale) {
  canvas.width = Math.round(width * scale);
  canvas.height = Math.round(height * scale);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(scale, scale);
  pen.textBaseline = "middle";
  return pen;
}

/** @param {CanvasRenderingContext2D} pen @param {string} colour @param {number} opacity @param {Rect} rect */
function fill(pen, colour, opacity, rect) {
  pen.fillStyle = colour;
  pen.globalAlpha = opacity;
  pen.fillRect(...rect);
  pen.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number} room @returns {string} as much as fits */
function fitted(pen, text, room) {
  const width = pen.measureText(text).width;
  return width <= room ? text : `${text.slice(0, Math.max(1, Math.floor((text.length * room) / width) - 2))}…`;
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {Picture} picture @param {Theme} theme */
function paintBands(pen, frame, picture, theme) {
  for (const band of picture.bands) {
    const top = Math.max(frame.y(band.top), frame.top);
    const bottom = Math.min(frame.y(band.top + band.height), frame.bottom);
    if (bottom <= top) continue;
    const rule = bottom - top < 14 ? [frame.left - 6, 6] : [0, frame.right]; // a tick, if a line would cross its name
    if (top > frame.top) fill(pen, theme.text, 0.16, [rule[0], Math.round(top) - 0.5, rule[1], 1]);
    const twoLines = band.note && bottom - top >= 32;
    const middle = Math.min(Math.max((top + bottom) / 2, frame.top + 6), frame.bottom - 6);
    const room = frame.left - (band.cores ? 36 : 12);
    pen.fillStyle = theme.text;
    pen.textAlign = "left";
    pen.font = `600 12px ${theme.font}`;
    pen.fillText(fitted(pen, band.name, room), 4, twoLines ? middle - 7 : middle);
    pen.font = `11px ${theme.font}`;
    pen.globalAlpha = 0.65;
    if (twoLines) pen.fillText(fitted(pen, band.note, room), 4, middle + 8);
    paintCoreNumbers(pen, frame, band.top, band.cores);
    pen.globalAlpha = 1;
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {number} top @param {number} cores */
function paintCoreNumbers(pen, frame, top, cores) {
  const perCore = frame.y(1) - frame.y(0);
  if (cores * perCore < 28) return;
  const step = perCore >= 14 ? 1 : roundStep(36 / perCore);
  pen.textAlign = "right";
  const first = Math.max(0, Math.ceil((frame.window.top - top) / step) * step);
  for (let core = first; core < cores && top + core + 0.5 < frame.window.bottom; core += step) {
    pen.fillText(String(core), frame.left - 5, Math.max(frame.y(top + core + 0.5), frame.y(top) + 6));
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {Picture} picture @param {Theme} theme */
function paintAxis(pen, frame, picture, theme) {
  fill(pen, theme.text, 0.3, [0, frame.bottom, frame.right, 1]);
  pen.font = `11px ${theme.font}`;
  pen.textAlign = "center";
  for (const { time, text } of ticks(frame.window.from, frame.window.to, frame.width / 110, picture.end)) {
    const x = Math.round(frame.x(time));
    fill(pen, theme.text, 0.09, [x - 0.5, frame.top, 1, frame.height + 5]);
    pen.globalAlpha = 0.75;
    pen.fillText(text, Math.min(x, frame.right + 10 - pen.measureText(text).width / 2), frame.bottom + 15);
    pen.globalAlpha = 1;
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {Picture} picture @param {ImageBitmap} bitmap */
function paintImage(pen, frame, { view }, bitmap) {
  const [x, y] = [frame.x(view.from), frame.y(view.top)];
  pen.imageSmoothingEnabled = false;
  pen.drawImage(bitmap, x, y, frame.x(view.to) - x, frame.y(view.bottom) - y);
}

/**
 * Where a bar lies, cut to the frame and at least a pixel in size.
 * @param {Frame} frame
 * @param {Bar} bar
 * @param {Style} style
 * @returns {Rect}
 */
function rectOf(frame, bar, style) {
  const left = Math.max(frame.x(bar.from), frame.left - 2);
  const right = Math.min(frame.x(bar.to), frame.right + 2);
  const lanes = frame.y(bar.top + bar.height) - frame.y(bar.top);
  const gap = Math.min(4, (frame.y(1) - frame.y(0)) / 6, lanes / 6);
  const height = Math.max(1, (lanes - gap) * style.thickness);
  return [left, frame.y(bar.top) + (lanes - height) / 2, Math.max(1, right - left), height];
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {Bar} bar @param {Style[]} styles @param {Theme} theme */
function paintBar(pen, frame, bar, styles, theme) {
  const style = styles[bar.phase];
  const { colour } = styles[bar.paint];
  const [x, y, width, height] = rectOf(frame, bar, style);
  if (style.shape === "hatch") hatch(pen, colour, [x, y, width, height]);
  if (style.shape === "shade") fill(pen, colour, 0.16, [x, y, width, height]);
  if (style.shape === "underline")
    fill(pen, colour, 1, [x, y + height - Math.min(3, height / 2), width, Math.min(3, height / 2)]);
  if (style.shape !== "bar") return;
  const shown = width > 4 && style.thickness === 1 ? width - 1 : width; // a seam between neighbours
  const solid = Math.max(1, height * bar.share);
  if (solid < height - 0.5) fill(pen, colour, 0.25, [x, y, shown, height]);
  fill(pen, colour, bar.paint !== bar.phase && style.thickness < 1 ? 0.55 : 1, [x, y + height - solid, shown, solid]);
  if (!bar.label || height < 10) return;
  pen.font = `500 ${height < 14 ? 10 : 11}px ${theme.font}`;
  if (pen.measureText(bar.label).width + 4 > width) return;
  const [top, bottom] = [Math.max(y, frame.top), Math.min(y + height, frame.bottom)];
  pen.textAlign = "center";
  const plate = pen.measureText(bar.label).width + 6;
  if (bar.share < 0.9) fill(pen, colour, 1, [x + (width - plate) / 2, (top + bottom) / 2 - 5.5, plate, 11]);
  pen.fillStyle = inkOn(colour);
  pen.fillText(bar.label, x + width / 2, (top + bottom) / 2 + 0.5);
}

/** @param {string} colour as #rrggbb @returns {string} black or white, whichever reads better on it */
function inkOn(colour) {
  const [r, g, b] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * r + 0.59 * g + 0.11 * b > 140 ? "#111" : "#fff";
}

/** @type {Map<string, CanvasPattern>} */
const stripes = new Map();

/** @param {CanvasRenderingContext2D} pen @param {string} colour @param {Rect} rect */
function hatch(pen, colour, rect) {
  if (!stripes.has(colour)) {
    const tile = new OffscreenCanvas(6, 6);
    const tilePen = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
    tilePen.strokeStyle = colour;
    tilePen.stroke(new Path2D("M-1 1L1 -1M-1 7L7 -1M5 7L7 5"));
    stripes.set(colour, /** @type {CanvasPattern} */ (pen.createPattern(tile, "repeat")));
  }
  fill(pen, colour, rect[2] < 4 ? 0.7 : 0.2, rect);
  pen.fillStyle = stripes.get(colour) ?? colour;
  pen.fillRect(...rect);
}

/** @type {Record<string, Path2D | undefined>} */
const MARKS = {
  cross: new Path2D("M-5 -3L-3 -5L0 -2L3 -5L5 -3L2 0L5 3L3 5L0 2L-3 5L-5 3L-2 0Z"),
  triangle: new Path2D("M0 -5L5.5 4.5L-5.5 4.5Z"),
};

/**
 * Draws a rejection or a failure whole, even at the plot's edge.
 * @param {CanvasRenderingContext2D} pen
 * @param {Frame} frame
 * @param {Bar} bar
 * @param {Style} style
 */
function paintMark(pen, frame, bar, style) {
  const mark = MARKS[style.shape];
  const [x, y] = [frame.x(bar.from), frame.y(bar.top + bar.height / 2)];
  if (!mark || x < frame.left || x > frame.right + 1 || y < frame.top || y > frame.bottom) return;
  pen.save();
  pen.translate(x, y);
  pen.fillStyle = style.colour;
  pen.fill(mark);
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {Frame} frame @param {Bar} bar @param {Style} style @param {Theme} theme */
function outline(pen, frame, bar, style, theme) {
  if (bar.to < frame.window.from || bar.from > frame.window.to) return;
  const [x, y, width, height] = rectOf(frame, bar, style);
  const [top, bottom] = [Math.max(y, frame.top), Math.min(y + height, frame.bottom)];
  if (bottom < top) return;
  const pad = MARKS[style.shape] ? 7 : 0;
  // A light line and a dark one, so that one of them shows on a bar of any colour.
  for (const { colour, lineWidth } of [
    { colour: theme.surface, lineWidth: 6 },
    { colour: theme.text, lineWidth: 2 },
  ]) {
    Object.assign(pen, { strokeStyle: colour, lineWidth });
    pen.strokeRect(x - pad, top, width + 2 * pad, bottom - top);
  }
}

/** @param {Style} style @returns {HTMLCanvasElement} a small sample of it */
export function swatch(style) {
  const canvas = Object.assign(document.createElement("canvas"), { className: "gantt-swatch" });
  const pen = sharpPen(canvas, 16, 12, 3);
  const mark = MARKS[style.shape];
  const height = Math.max(2, 12 * style.thickness);
  pen.fillStyle = style.colour;
  if (mark) {
    pen.translate(8, 6);
    pen.fill(mark);
  } else if (style.shape === "hatch") {
    hatch(pen, style.colour, [0, 0, 16, 12]);
  } else if (style.shape === "shade") {
    fill(pen, style.colour, 0.25, [0, 0, 16, 12]);
  } else if (style.shape === "underline") {
    pen.fillRect(0, 9, 16, 3);
  } else {
    pen.fillRect(0, (12 - height) / 2, 16, height);
  }
  return canvas;
}
