/** A canvas in a scene's own units, with y up, that stays sharp and follows the page's colours. */

import { TURN } from "./episode.js";

/**
 * @typedef {object} Ink Colours are names of CSS variables; widths and dashes are in screen pixels.
 * @property {string} [fill]
 * @property {string} [stroke]
 * @property {number} [width]
 * @property {number[]} [dash]
 * @property {number} [alpha]
 *
 * @typedef {{x: number, y: number}} Point
 */

export class Pen {
  /** The length of one screen pixel, in the units that are being drawn in. */
  pixel = 1;
  #context;
  #width;
  #height;
  #centre = { x: 0, y: 0 };
  /** Asking for a computed style is slow, so each is asked for once. */
  #styles = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} redraw Called when the size or the colours have changed.
   */
  constructor(canvas, redraw) {
    this.#context = canvas.getContext("2d");
    [this.#width, this.#height] = [canvas.clientWidth, canvas.clientHeight];
    new ResizeObserver(() => {
      [this.#width, this.#height] = [canvas.clientWidth, canvas.clientHeight];
      redraw();
    }).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.#styles.clear();
      redraw();
    });
  }

  /** @returns {number} The canvas's shorter side, in screen pixels. */
  get side() {
    return Math.min(this.#width, this.#height);
  }

  /**
   * Clear the canvas and aim it.
   * @param {number} x The place at its centre.
   * @param {number} y
   * @param {number} span How much of the scene its shorter side shows.
   * @returns {boolean} False while the canvas is hidden.
   */
  begin(x, y, span) {
    if (!this.side) return false;
    const context = this.#context;
    const { canvas } = context;
    const [width, height] = [this.#width, this.#height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#centre = { x, y };
    this.pixel = span / this.side;

    context.resetTransform();
    context.globalAlpha = 1;
    context.fillStyle = this.#style("--surface");
    context.fillRect(0, 0, width, height);
    const scale = devicePixelRatio / this.pixel;
    context.setTransform(scale, 0, 0, -scale, width / 2 - x * scale, height / 2 + y * scale);
    context.lineJoin = "round";
    return true;
  }

  /**
   * @param {number} left
   * @param {number} top
   * @returns {Point}
   */
  toWorld(left, top) {
    return {
      x: this.#centre.x + (left - this.#width / 2) * this.pixel,
      y: this.#centre.y - (top - this.#height / 2) * this.pixel,
    };
  }

  /**
   * @param {Point} point
   * @returns {{left: number, top: number}}
   */
  toScreen({ x, y }) {
    return {
      left: this.#width / 2 + (x - this.#centre.x) / this.pixel,
      top: this.#height / 2 - (y - this.#centre.y) / this.pixel,
    };
  }

  /**
   * Draw in a robot's own frame: it stands at the origin, faces along x, and has radius 1.
   * @param {import("./episode.js").Pose} pose
   * @param {number} radius
   * @param {() => void} draw
   */
  at({ x, y, heading }, radius, draw) {
    const { pixel } = this;
    this.#context.save();
    this.#context.translate(x, y);
    this.#context.rotate(heading);
    this.#context.scale(radius, radius);
    this.pixel = pixel / radius;
    draw();
    this.pixel = pixel;
    this.#context.restore();
  }

  /**
   * @param {Ink} ink
   * @param {(path: CanvasPath) => void} trace
   */
  shape({ fill, stroke, width = 1.5, dash = [], alpha = 1 }, trace) {
    const context = this.#context;
    context.beginPath();
    trace(context);
    context.globalAlpha = alpha;
    if (fill) {
      context.fillStyle = this.#style(fill);
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = this.#style(stroke);
      context.lineWidth = width * this.pixel;
      context.setLineDash(dash.map((length) => length * this.pixel));
      context.stroke();
    }
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {Ink} ink
   */
  circle({ x, y }, radius, ink) {
    this.shape(ink, (path) => path.arc(x, y, radius, 0, TURN));
  }

  /**
   * Draw only inside an outline.
   * @param {(path: CanvasPath) => void} trace
   * @param {() => void} draw
   */
  within(trace, draw) {
    this.#context.save();
    this.#context.beginPath();
    trace(this.#context);
    this.#context.clip();
    draw();
    this.#context.restore();
  }

  /**
   * Draw as if the whole scene lay elsewhere.
   * @param {Point} offset
   * @param {() => void} draw
   */
  shifted({ x, y }, draw) {
    const centre = this.#centre;
    this.#context.save();
    this.#context.translate(x, y);
    this.#centre = { x: centre.x - x, y: centre.y - y };
    draw();
    this.#centre = centre;
    this.#context.restore();
  }

  /**
   * Upright text, centred on a place on the screen.
   * @param {string} text
   * @param {number} left
   * @param {number} top
   * @param {{colour: string, size?: number, weight?: number}} style
   */
  text(text, left, top, { colour, size = 11, weight = 600 }) {
    const context = this.#context;
    context.save();
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.globalAlpha = 1;
    context.font = `${weight} ${Math.round(size)}px ${this.#style("--font")}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.fillStyle = this.#style(colour);
    context.fillText(text, left, top + 0.5);
    context.restore();
  }

  /**
   * A word on a pill, kept inside the canvas.
   * @param {string} word
   * @param {number} left
   * @param {number} top
   */
  tag(word, left, top) {
    const [halfWidth, halfHeight] = [7 + 3.2 * word.length, 9];
    if (left < -halfWidth || left > this.#width + halfWidth) return;
    const middle = Math.max(halfWidth, Math.min(left, this.#width - halfWidth));
    const { x, y } = this.toWorld(middle - halfWidth, top + halfHeight);
    const [width, height] = [2 * halfWidth * this.pixel, 2 * halfHeight * this.pixel];
    this.shape({ fill: "--text" }, (path) => path.roundRect(x, y, width, height, height / 2));
    this.text(word, middle, top, { colour: "--surface" });
  }

  /**
   * @param {string} name
   * @returns {string}
   */
  #style(name) {
    if (!this.#styles.has(name)) {
      this.#styles.set(name, getComputedStyle(document.documentElement).getPropertyValue(name));
    }
    return this.#styles.get(name);
  }
}
