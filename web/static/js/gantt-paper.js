// A Gantt chart with its legend, in black on white: to be saved or printed.

/** @import { Picture, Style, Window } from "./gantt-types.js" */
import { PAPER } from "./figure.js";
import { Frame } from "./gantt-frame.js";
import { paintPicture, sharpPen, swatch } from "./gantt-paint.js";

const THEME = { text: "#000", surface: "#fff", font: PAPER.font };
const LEGEND = { font: `12px ${PAPER.font}`, line: 20, indent: 22, gap: 16, margin: 4 };

/** @param {Picture} picture @param {Window} window @param {number} height of the plot and its axis */
export function onPaper(picture, window, height) {
  const canvas = Object.assign(document.createElement("canvas"), { className: "gantt-paper" });
  const entries = layOut(picture.legend.map((i) => picture.styles[i]));
  const whole = height + (entries.at(-1)?.y ?? 0) + LEGEND.line;
  const pen = sharpPen(canvas, PAPER.width, whole, PAPER.scale);
  pen.fillStyle = THEME.surface;
  pen.fillRect(0, 0, PAPER.width, whole);
  paintPicture(pen, new Frame(window, PAPER.width, height), picture, THEME);
  Object.assign(pen, { font: LEGEND.font, fillStyle: THEME.text, textAlign: "left" });
  for (const { style, x, y } of entries) {
    pen.drawImage(swatch(style), x, height + y, 16, 12);
    pen.fillText(style.name, x + LEGEND.indent, height + y + 7);
  }
  return canvas;
}

/** @param {Style[]} styles @returns each with its place in a legend of as many lines as it takes */
function layOut(styles) {
  const ruler = sharpPen(document.createElement("canvas"), 1, 1, 1);
  ruler.font = LEGEND.font;
  let [x, y] = [LEGEND.margin, LEGEND.margin];
  return styles.map((style) => {
    const width = LEGEND.indent + ruler.measureText(style.name).width;
    if (x > LEGEND.margin && x + width > PAPER.width) [x, y] = [LEGEND.margin, y + LEGEND.line];
    const entry = { style, x, y };
    x += width + LEGEND.gap;
    return entry;
  });
}
