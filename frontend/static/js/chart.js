/** A run's learning curve, from plain data. Its markup is in runs/overview.html. */

import { element, svgElement } from "./dom.js";
import { compact, number, percent } from "./format.js";
import { Legend, keyOf } from "./legend.js";
import { scale } from "./scale.js";
import { seriesOf, stageAt } from "./series.js";

/**
 * @typedef {import("./series.js").Curve} Curve
 * @typedef {{generation: number, episodes: number}} Stop A generation that has figures.
 */

const MARGIN = { top: 10, right: 16, bottom: 42, left: 56 };
const ALONG = { generation: "Generation", episodes: "Episodes spent" };
const PUNCTUATED = { style: "punctuated", label: "Punctuated generation" };
const EASIER = { style: "easier", label: "Training on an easier task, by stage" };
const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -Infinity, End: Infinity };
// Tested generations are few, so the pointer prefers one that is this near.
const SNAP_PX = 5;

export class Chart {
  #root;
  #legend;
  #plot;
  #svg = svgElement("svg", { "aria-hidden": "true" });
  #cursor = svgElement("g", { class: "cursor" });
  #tip = element("div", { class: "tip", hidden: "", "aria-hidden": "true" });
  /** @type {Curve | null} */
  #curve = null;
  /** @type {Stop[]} */
  #stops = [];
  /** @type {Stop | null} */
  #pointed = null;
  #series = [];
  #tallies = {};
  #results = {};
  #stageTitles;
  #x;
  #y;

  /**
   * @param {HTMLElement} root
   * @param {string[]} stageTitles
   * @param {(generation: number) => void} [onPick]
   */
  constructor(root, stageTitles, onPick) {
    this.#root = root;
    this.#stageTitles = stageTitles;
    this.#legend = new Legend(root.querySelector(".legend"));
    const plot = (this.#plot = root.querySelector(".chart"));
    plot.append(this.#svg, this.#tip);
    plot.classList.toggle("pickable", Boolean(onPick));
    const pick = () => this.#pointed && onPick?.(this.#pointed.generation);

    new ResizeObserver(() => this.#draw()).observe(plot);
    root.addEventListener("change", () => this.#draw());
    root.addEventListener("click", ({ target }) => target.matches("[data-of-measure]") && this.#aimAtMeasure(target));
    plot.addEventListener("pointermove", (event) => this.#point(this.#stopAt(event.clientX)));
    plot.addEventListener("pointerleave", () => this.#point(null));
    plot.addEventListener("blur", () => this.#point(null));
    plot.addEventListener("click", (event) => {
      this.#point(this.#stopAt(event.clientX));
      pick();
    });
    plot.addEventListener("keydown", (event) => {
      if (event.key === "Enter") pick();
      if (!(event.key in KEY_STEPS)) return;
      event.preventDefault();
      this.#move(KEY_STEPS[event.key]);
    });
  }

  /** @param {Curve} curve */
  show(curve) {
    this.#curve = curve;
    const stops = Object.values(curve).flatMap(({ generation, episodes }) =>
      generation.map((each, row) => [each, { generation: each, episodes: episodes[row] }]),
    );
    this.#stops = [...new Map(stops).values()].sort((a, b) => a.generation - b.generation);
    this.#draw();
  }

  /** @param {import("./series.js").Tallies} tallies */
  showTallies(tallies) {
    this.#tallies = tallies;
    this.#draw();
  }

  /** @param {Record<string, number>} results A finished run's measures, and otherwise none. */
  showResults(results) {
    const changed = JSON.stringify(results) !== JSON.stringify(this.#results);
    this.#results = results;
    if (changed) this.#draw();
  }

  /** @param {HTMLAnchorElement} download */
  #aimAtMeasure(download) {
    const address = new URL(download.href);
    address.searchParams.set("measure", this.#measure.name);
    download.href = address;
  }

  get #along() {
    return this.#root.querySelector("[name=along]:checked").value;
  }

  get #measure() {
    const { value: name, text, dataset, parentElement } = this.#root.querySelector("[name=measure] :checked");
    const [tick, value] = "share" in dataset ? [percent, percent] : [compact, number];
    // A plain run's score and capture rate have their baselines in the result just below.
    const hasBaselines = "ownObjective" in this.#root.dataset || parentElement.matches("optgroup");
    return { name, title: dataset.unit ? `${text} (${dataset.unit})` : text, tick, value, hasBaselines };
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#plot;
    if (!this.#curve || !width) return;
    const [curve, along] = [this.#curve, this.#along];
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const { name, hasBaselines } = this.#measure;
    const offered = seriesOf(name, curve, this.#tallies, hasBaselines ? this.#results : {}).map((series) => {
      const values = series.level === undefined ? series.points.map(({ value }) => value) : [series.level];
      return { ...series, values, reach: Math.max(0, ...values.map(Math.abs)) };
    });
    const explained = [curve.punctuated.generation.length && PUNCTUATED, this.#stageTitles.length && EASIER];
    this.#series = this.#legend.offer(offered, explained.filter(Boolean));
    const values = this.#series.flatMap((series) => series.values);
    this.#x = scale(this.#stops.at(-1)?.[along] ?? 0, [MARGIN.left, right], { spacing: 56, finest: 1 });
    this.#y = scale(Math.max(0, ...values), [bottom, MARGIN.top], { lowest: Math.min(0, ...values), spacing: 32, roundUp: true });

    const marks = curve.punctuated[along].map((at) => `M${this.#x.toPixel(at)},${bottom}v-7`);
    this.#svg.replaceChildren(
      ...this.#stages(right, bottom),
      ...this.#axes(right, bottom),
      svgElement("path", { class: `line ${PUNCTUATED.style}`, d: marks.join("") }),
      ...this.#series.toReversed().flatMap((series) => this.#line(series, right)),
      ...(this.#stops.length && !offered[0].points.length ? [this.#uncounted(right, bottom)] : []),
      this.#cursor,
    );
    this.#plot.ariaValueMax = this.#stops.at(-1)?.generation ?? 0;
    this.#point(this.#pointed);
  }

  /**
   * @param {number} right
   * @param {number} bottom
   * @returns {SVGElement[]}
   */
  #axes(right, bottom) {
    const [x, y, measure] = [this.#x, this.#y, this.#measure];
    const rules = y.ticks.map((tick) => `M${MARGIN.left},${Math.round(y.toPixel(tick)) + 0.5}H${right}`);
    const upright = `translate(12 ${(MARGIN.top + bottom) / 2}) rotate(-90)`;
    return [
      svgElement("path", { class: "rules", d: rules.join("") }),
      ...x.ticks.map((tick) => svgElement("text", { x: x.toPixel(tick), y: bottom + 17 }, compact(tick))),
      ...y.ticks.map((tick) =>
        svgElement("text", { class: "end", x: MARGIN.left - 8, y: y.toPixel(tick) + 4 }, measure.tick(tick)),
      ),
      svgElement("text", { x: (MARGIN.left + right) / 2, y: bottom + 37 }, ALONG[this.#along]),
      svgElement("text", { transform: upright }, measure.title),
    ];
  }

  /**
   * A shade for as long as training was easier than the full task, and a mark where each stage began.
   * @param {number} right
   * @param {number} bottom
   * @returns {SVGElement[]}
   */
  #stages(right, bottom) {
    if (!this.#stageTitles.length || !this.#stops.length) return [];
    const starts = this.#curve.stages[this.#along].map(this.#x.toPixel);
    const end = starts[this.#stageTitles.length - 2] ?? right;
    return [
      svgElement("rect", { class: EASIER.style, x: MARGIN.left, y: MARGIN.top, width: end - MARGIN.left, height: bottom - MARGIN.top }),
      svgElement("path", { class: "stage-starts", d: starts.map((x) => `M${x},${MARGIN.top}v7`).join("") }),
    ];
  }

  /**
   * @param {number} right
   * @param {number} bottom
   * @returns {SVGElement}
   */
  #uncounted(right, bottom) {
    return svgElement("text", { x: (MARGIN.left + right) / 2, y: bottom / 2 }, "Not counted in these generations");
  }

  /**
   * @param {import("./series.js").Series} series
   * @param {number} right
   * @returns {SVGElement[]}
   */
  #line({ points: figures, level, style }, right) {
    if (level !== undefined) return [svgElement("path", { class: `line ${style}`, d: `M${MARGIN.left},${this.#y.toPixel(level)}H${right}` })];
    const along = this.#along;
    const points = figures.map((point) => [this.#x.toPixel(point[along]), this.#y.toPixel(point.value)]);
    const dotted = style === "fresh" || points.length === 1 ? points : [];
    return [
      svgElement("polyline", { class: `line ${style}`, points: points.join(" ") }),
      ...dotted.map(([cx, cy]) => svgElement("circle", { class: style, cx, cy, r: 2.25 })),
    ];
  }

  /**
   * @param {number} clientX
   * @returns {Stop | null}
   */
  #stopAt(clientX) {
    const left = clientX - this.#plot.getBoundingClientRect().left;
    const along = this.#along;
    const tested = new Set(this.#curve.fresh.generation);
    const distance = (stop) => Math.abs(this.#x.toPixel(stop[along]) - left) - SNAP_PX * tested.has(stop.generation);
    return this.#stops.reduce((best, stop) => (best && distance(best) <= distance(stop) ? best : stop), null);
  }

  /** @param {number} steps */
  #move(steps) {
    const last = this.#stops.length - 1;
    const index = this.#stops.findIndex(({ generation }) => generation === this.#pointed?.generation);
    this.#point(this.#stops[Math.max(0, Math.min((index < 0 ? last + 1 : index) + steps, last))] ?? null);
  }

  /**
   * Show one generation's figures.
   * @param {Stop | null} stop
   */
  #point(stop) {
    this.#pointed = stop;
    this.#tip.hidden = !stop;
    this.#cursor.replaceChildren();
    if (!stop) return;
    const measure = this.#measure;
    const x = this.#x.toPixel(stop[this.#along]);
    const readings = this.#series
      .map((series) => ({ ...series, value: series.level ?? series.points.find(({ generation }) => generation === stop.generation)?.value }))
      .filter(({ value }) => value !== undefined);
    const punctuated = this.#curve.punctuated.generation.includes(stop.generation) ? ", punctuated" : "";
    const heading = `Generation ${number(stop.generation)}${punctuated} · ${compact(stop.episodes)} episodes`;
    const stage = this.#stageTitles.length ? [this.#stageTitles[stageAt(this.#curve, stop.generation)]] : [];

    this.#cursor.append(
      svgElement("line", { x1: x, x2: x, y1: MARGIN.top, y2: this.#plot.clientHeight - MARGIN.bottom }),
      ...readings.map(({ style, value }) => svgElement("circle", { class: style, cx: x, cy: this.#y.toPixel(value), r: 4 })),
    );
    this.#tip.replaceChildren(
      element("strong", {}, heading),
      ...stage.map((title) => element("p", { class: "stage-title" }, title)),
      ...readings.map((reading) => element("p", {}, ...keyOf(reading), element("b", {}, measure.value(reading.value)))),
    );
    const room = this.#plot.clientWidth - this.#tip.offsetWidth;
    this.#tip.style.left = `${x + 12 <= room ? x + 12 : Math.max(x - 12 - this.#tip.offsetWidth, 0)}px`;
    this.#plot.ariaValueNow = stop.generation;
    this.#plot.ariaValueText = [heading, ...stage, ...readings.map(({ label, value }) => `${label}: ${measure.value(value)}`)].join(". ");
  }
}
