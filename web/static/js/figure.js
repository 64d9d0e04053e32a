// Draws the figures of package charts, and saves them as SVG or PNG. Reports
// carry this file inside them, so it imports nothing.

/** @typedef {typeof import("../lib/echarts.js")} Library */
/** @typedef {{point: number, algorithm: number}} Cell */
/** @typedef {{tip: string, cell?: Cell}} Mark */
/**
 * @typedef {object} Figure
 * @property {string} id
 * @property {string} title
 * @property {string} caption
 * @property {boolean} wide
 * @property {import("echarts/core").EChartsCoreOption} option
 * @property {(Mark[] | null)[]} marks
 */
/** @typedef {{seriesIndex?: number, dataIndex: number, dataType?: string, seriesName?: string, value?: unknown}} Pointed */

/** The size of a saved or printed figure, in points, the pixels to a point of a PNG, and its typeface. */
export const PAPER = { width: 720, height: 440, scale: 3, font: "Helvetica, Arial, sans-serif" };

/** A grid of figures that can be updated in place. */
export class Gallery {
  /** @type {Map<string, Card>} */
  #cards = new Map();

  /** @param {Library} echarts @param {HTMLElement} host @param {(cell: Cell) => void} [open] shows the runs behind a mark */
  constructor(echarts, host, open) {
    this.echarts = echarts;
    this.host = host;
    this.open = open;
    host.classList.add("figures");
    document.addEventListener("themechange", () => this.#cards.forEach((card) => card.draw()));
    addEventListener("beforeprint", () => this.#cards.forEach((card) => card.drawForPrint()));
  }

  /** @param {Figure[]} figures */
  show(figures) {
    for (const [id, card] of this.#cards) {
      if (figures.some((figure) => figure.id === id)) continue;
      card.remove();
      this.#cards.delete(id);
    }
    figures.forEach((figure, i) => {
      const card = this.#cards.get(figure.id) ?? new Card(this, figure);
      this.#cards.set(figure.id, card);
      if (this.host.children[i] !== card.element) this.host.insertBefore(card.element, this.host.children[i] ?? null);
      card.update(figure);
    });
  }
}

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
function part(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** One figure with its title, caption and buttons. It is drawn only while it is near the screen. */
class Card {
  #title = part("h2", "");
  #plot = part("div", "figure-plot");
  #print = part("div", "figure-print");
  #caption = part("figcaption", "");
  /** @type {ReturnType<Library["init"]> | undefined} */
  #chart;
  #near = false;
  #stale = true;

  /** @param {Gallery} gallery @param {Figure} figure */
  constructor(gallery, figure) {
    this.gallery = gallery;
    this.figure = figure;
    const buttons = ["SVG", "PNG"].map((format) => {
      const button = Object.assign(part("button", "", format), { type: "button", title: `Save as ${format}` });
      button.addEventListener("click", () => save(gallery.echarts, this.figure, format));
      return button;
    });
    const header = part("header", "", this.#title, ...buttons);
    this.element = part("figure", "figure-card", header, this.#plot, this.#print, this.#caption);
    this.element.dataset.figure = figure.id;
    this.#plot.role = "img";
    new ResizeObserver(() => this.#plot.clientWidth && this.#chart?.resize()).observe(this.#plot);
    new IntersectionObserver(
      (entries) => {
        this.#near = entries[entries.length - 1].isIntersecting;
        if (this.#stale) this.draw();
      },
      { rootMargin: "600px" },
    ).observe(this.#plot);
  }

  /** @param {Figure} figure */
  update(figure) {
    this.figure = figure;
    this.element.classList.toggle("figure-wide", figure.wide);
    this.#title.textContent = figure.title;
    this.#caption.textContent = figure.caption;
    this.#plot.ariaLabel = figure.title;
    this.draw();
  }

  drawForPrint() {
    const chart = onPaper(this.gallery.echarts, this.figure, "svg");
    const drawing = /** @type {SVGElement} */ (chart.getDom().querySelector("svg")?.cloneNode(true));
    chart.dispose();
    drawing.setAttribute("viewBox", `0 0 ${PAPER.width} ${PAPER.height}`);
    drawing.style.position = "static";
    this.#print.replaceChildren(drawing);
  }

  draw() {
    this.#stale = !this.#near;
    if (this.#stale) return;
    const css = getComputedStyle(this.element);
    if (!this.#chart) {
      this.#chart = this.gallery.echarts.init(this.#plot);
      this.#chart.on("click", (pointed) => {
        const cell = this.#markOf(pointed)?.cell;
        if (cell) this.gallery.open?.(cell);
      });
    }
    const tooltip = {
      show: true,
      confine: true,
      trigger: this.figure.marks.some(Boolean) ? "item" : "axis",
      backgroundColor: css.backgroundColor,
      borderColor: "#8886",
      textStyle: { color: css.color, fontSize: 12 },
      formatter: (/** @type {Pointed | Pointed[]} */ pointed) => this.#tip(pointed),
    };
    this.#chart.setOption({ ...this.figure.option, tooltip }, { notMerge: true });
    this.#chart.setOption(inks(this.figure, css.color, css.fontFamily, this.#plot.clientWidth));
  }

  /** @param {Pointed} pointed */
  #markOf({ seriesIndex = 0, dataIndex, dataType }) {
    return dataType === "edge" ? undefined : this.figure.marks[seriesIndex]?.[dataIndex];
  }

  /** @param {Pointed | Pointed[]} pointed @returns {HTMLElement | string} a node, so that names stay text */
  #tip(pointed) {
    const round = (/** @type {number} */ n) => n.toLocaleString("en", { maximumSignificantDigits: 5 });
    const pair = (/** @type {Pointed} */ { value }) => /** @type {number[]} */ (value);
    if (Array.isArray(pointed)) {
      const lines = pointed.map((one) => `${one.seriesName}: ${round(pair(one)[1])}`);
      return part("div", "figure-tip", [`At ${round(pair(pointed[0])[0])}`, ...lines.slice(0, 20)].join("\n"));
    }
    const mark = this.#markOf(pointed);
    if (!mark) return "";
    return part("div", "figure-tip", mark.tip + (mark.cell && this.gallery.open ? "\nClick for its runs" : ""));
  }

  remove() {
    this.#chart?.dispose();
    this.element.remove();
  }
}

/**
 * The colours of a figure's text and rules, and room for its legend at some width.
 * @param {Figure} figure @param {string} color @param {string} fontFamily @param {number} width
 */
function inks({ option }, color, fontFamily, width) {
  const line = { lineStyle: { color: "#8889" } };
  const axis = {
    axisLabel: { color },
    nameTextStyle: { color },
    axisLine: line,
    axisTick: line,
    splitLine: { lineStyle: { color: "#8883" } },
  };
  const legend = /** @type {{show: boolean, data: string[]}} */ (option.legend);
  const legendRows = legend.show
    ? Math.ceil(legend.data.reduce((sum, name) => sum + 50 + 6.6 * name.length, 0) / (width * 0.9))
    : 0;
  return {
    textStyle: { color, fontFamily },
    legend: { textStyle: { color }, inactiveColor: "#8887", pageTextStyle: { color }, type: legendRows > 4 ? "scroll" : "plain" },
    grid: { top: 18 + 24 * (legendRows > 4 ? 1 : legendRows) },
    xAxis: axis,
    yAxis: axis,
    ...(option.visualMap ? { visualMap: { textStyle: { color } } } : {}),
  };
}

/**
 * Draws a figure in black on white, whatever the theme. The caller disposes of it.
 * @param {Library} echarts @param {Figure} figure @param {"svg" | "canvas"} renderer
 */
function onPaper(echarts, figure, renderer) {
  const { width, height, font } = PAPER;
  const chart = echarts.init(document.createElement("div"), null, { renderer, width, height });
  chart.setOption({ ...figure.option, backgroundColor: "#fff" });
  chart.setOption(inks(figure, "#000", font, width));
  return chart;
}

/** @param {Library} echarts @param {Figure} figure @param {string} format */
function save(echarts, figure, format) {
  const chart = onPaper(echarts, figure, format === "SVG" ? "svg" : "canvas");
  const href = chart.getDataURL({ pixelRatio: PAPER.scale });
  chart.dispose();
  Object.assign(document.createElement("a"), { href, download: `${figure.id}.${format.toLowerCase()}` }).click();
}
