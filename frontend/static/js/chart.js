/** A run's learning curve, from plain data. Its markup is in runs/overview.html. */

import { element, svgElement } from "./dom.js";
import { compact, number, percent } from "./format.js";
import { Legend, keyOf } from "./legend.js";
import { scale } from "./scale.js";

/**
 * @typedef {Record<string, number[]>} Table Columns of equal length, with `generation` and `episodes`.
 * @typedef {{training: Table, fresh: Table, punctuated: Table}} Curve See experiments/curves.py.
 * @typedef {{generation: number, episodes: number}} Stop A generation that has figures.
 */

const MARGIN = { top: 10, right: 16, bottom: 42, left: 56 };
const ALONG = { generation: "Generation", episodes: "Episodes spent" };
const MEASURES = {
  score: {
    title: (unit) => (unit ? `Score (${unit})` : "Score"),
    tick: compact,
    value: number,
    series: [
      { table: "fresh", column: "score", style: "fresh", label: "Champion, fresh episodes" },
      { table: "training", column: "best", style: "best", label: "Best team, training" },
      { table: "training", column: "mean", style: "mean", label: "Mean, training" },
    ],
  },
  capture_rate: {
    title: () => "Episodes with a capture or hold",
    tick: percent,
    value: percent,
    series: [
      { table: "fresh", column: "capture_rate", style: "fresh", label: "Champion, fresh episodes" },
      { table: "training", column: "capture_rate", style: "mean", label: "All teams, training" },
    ],
  },
};
const PUNCTUATED = { style: "punctuated", label: "Punctuated generation" };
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
  #x;
  #y;

  /**
   * @param {HTMLElement} root
   * @param {(generation: number) => void} [onPick]
   */
  constructor(root, onPick) {
    this.#root = root;
    this.#legend = new Legend(root.querySelector(".legend"));
    const plot = (this.#plot = root.querySelector(".chart"));
    plot.append(this.#svg, this.#tip);
    plot.classList.toggle("pickable", Boolean(onPick));
    const pick = () => this.#pointed && onPick?.(this.#pointed.generation);

    new ResizeObserver(() => this.#draw()).observe(plot);
    root.addEventListener("change", () => this.#draw());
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

  get #along() {
    return this.#root.querySelector("[name=along]:checked").value;
  }

  get #measure() {
    return MEASURES[this.#root.querySelector("[name=measure]:checked").value];
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#plot;
    if (!this.#curve || !width) return;
    const [curve, along] = [this.#curve, this.#along];
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const offered = this.#measure.series.map((series) => ({
      ...series,
      highest: Math.max(...curve[series.table][series.column]),
    }));
    this.#series = this.#legend.offer(offered, curve.punctuated.generation.length ? [PUNCTUATED] : []);
    const highest = Math.max(...this.#series.map((series) => series.highest));
    this.#x = scale(this.#stops.at(-1)?.[along], [MARGIN.left, right], { spacing: 56, finest: 1 });
    this.#y = scale(highest, [bottom, MARGIN.top], { spacing: 32, roundUp: true });

    const marks = curve.punctuated[along].map((at) => `M${this.#x.toPixel(at)},${bottom}v-7`);
    this.#svg.replaceChildren(
      ...this.#axes(right, bottom),
      svgElement("path", { class: `line ${PUNCTUATED.style}`, d: marks.join("") }),
      ...this.#series.toReversed().flatMap((series) => this.#line(series)),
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
      svgElement("text", { transform: upright }, measure.title(this.#root.dataset.unit)),
    ];
  }

  /**
   * @param {{table: string, column: string, style: string}} series
   * @returns {SVGElement[]}
   */
  #line({ table, column, style }) {
    const { [this.#along]: places, [column]: values } = this.#curve[table];
    const points = places.map((place, row) => [this.#x.toPixel(place), this.#y.toPixel(values[row])]);
    const dotted = table === "fresh" || points.length === 1 ? points : [];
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
      .map((series) => {
        const table = this.#curve[series.table];
        return { ...series, value: table[series.column][table.generation.indexOf(stop.generation)] };
      })
      .filter(({ value }) => value !== undefined);
    const punctuated = this.#curve.punctuated.generation.includes(stop.generation) ? ", punctuated" : "";
    const heading = `Generation ${number(stop.generation)}${punctuated} · ${compact(stop.episodes)} episodes`;

    this.#cursor.append(
      svgElement("line", { x1: x, x2: x, y1: MARGIN.top, y2: this.#y.toPixel(0) }),
      ...readings.map(({ style, value }) => svgElement("circle", { class: style, cx: x, cy: this.#y.toPixel(value), r: 4 })),
    );
    this.#tip.replaceChildren(
      element("strong", {}, heading),
      ...readings.map((reading) => element("p", {}, ...keyOf(reading), element("b", {}, measure.value(reading.value)))),
    );
    const room = this.#plot.clientWidth - this.#tip.offsetWidth;
    this.#tip.style.left = `${x + 12 <= room ? x + 12 : Math.max(x - 12 - this.#tip.offsetWidth, 0)}px`;
    this.#plot.ariaValueNow = stop.generation;
    this.#plot.ariaValueText = [heading, ...readings.map(({ label, value }) => `${label}: ${measure.value(value)}`)].join(". ");
  }
}
