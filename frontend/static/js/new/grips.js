/** Lays an element over each part of each obstacle, for a mouse, a finger or the keyboard to pull. */

import { element } from "../dom.js";
import { FAMILIES, gridOf } from "./obstacles.js";

/**
 * @typedef {import("./obstacles.js").Family} Family
 * @typedef {import("./placing.js").Point} Point
 * @typedef {{family: Family, index: number}} Obstacle
 * @typedef {Obstacle & {grip: import("./obstacles.js").Grip, node: HTMLElement}} Held
 *
 * @typedef {object} Plan What the grips work on.
 * @property {() => import("./placing.js").Floor} floor
 * @property {(event: PointerEvent) => Point} under The place on the floor.
 * @property {(obstacle: Obstacle, numbers: number[] | null) => void} replace Null removes it.
 * @property {(obstacle: Obstacle | null) => void} selected
 */

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: { x: -1, y: 0 }, ArrowRight: { x: 1, y: 0 }, ArrowUp: { x: 0, y: 1 }, ArrowDown: { x: 0, y: -1 } };
const GRID_STEPS_OF_A_KEY = { plain: 2, shifted: 10 };

export class Grips {
  #layer;
  #plan;
  /** @type {Held[]} */
  #held = [];
  #counts = "";

  /**
   * @param {HTMLElement} layer It covers the canvas.
   * @param {Plan} plan
   */
  constructor(layer, plan) {
    this.#layer = layer;
    this.#plan = plan;
  }

  /**
   * @param {import("../pen.js").Pen} pen That has just drawn the floor.
   * @param {Family[]} families Those that may be pulled.
   */
  show(pen, families) {
    const floor = this.#plan.floor();
    const counts = families.map((family) => `${family} ${floor[family]?.length}`).join();
    // An element that is replaced loses the focus, and the pointer that is dragging it.
    if (counts !== this.#counts) this.#rebuild(families);
    this.#counts = counts;
    for (const held of this.#held) {
      const numbers = this.#numbersOf(held);
      const { left, top } = pen.toScreen(held.grip.place(numbers));
      const { noun, columns } = FAMILIES[held.family];
      const name = [`${noun} ${held.index + 1}`, held.grip.name].filter(Boolean).join(", ");
      held.node.ariaLabel = held.node.title = `${name}: ${columns.map((column, at) => `${column} ${numbers[at]}`).join(", ")}`;
      Object.assign(held.node.style, { left: `${left}px`, top: `${top}px` }, held.grip.name ? {} : covering(numbers, pen.pixel));
    }
  }

  /** @param {Obstacle} obstacle */
  focus({ family, index }) {
    this.#held.find((held) => held.family === family && held.index === index)?.node.focus({ preventScroll: true });
  }

  /** @param {Obstacle} obstacle */
  #numbersOf({ family, index }) {
    return this.#plan.floor()[family]?.[index] ?? [];
  }

  /** @param {Family[]} families */
  #rebuild(families) {
    this.#held = families.flatMap((family) =>
      (this.#plan.floor()[family] ?? []).flatMap((_, index) =>
        FAMILIES[family].grips.map((grip) => {
          const attributes = { class: grip.name ? "grip" : `body ${family}`, role: "button", tabindex: 0 };
          return { family, index, grip, node: element("div", { ...attributes, "aria-describedby": "obstacle-help" }) };
        }),
      ),
    );
    for (const held of this.#held) {
      held.node.addEventListener("focus", () => this.#select(held));
      held.node.addEventListener("pointerdown", (event) => this.#drag(held, event));
      held.node.addEventListener("keydown", (event) => this.#press(held, event));
    }
    this.#layer.replaceChildren(...this.#held.map(({ node }) => node));
    this.#plan.selected(null);
  }

  /** @param {Obstacle} obstacle */
  #select(obstacle) {
    for (const { family, index, node } of this.#held) {
      node.classList.toggle("selected", family === obstacle.family && index === obstacle.index);
    }
    this.#plan.selected(obstacle);
  }

  /**
   * @param {Held} held
   * @param {PointerEvent} down
   */
  #drag(held, down) {
    if (down.button) return;
    const [before, from, grid] = [this.#numbersOf(held), this.#plan.under(down), gridOf(this.#plan.floor())];
    const snap = (/** @type {number} */ length) => Math.round(length / grid) * grid;
    const follow = (/** @type {PointerEvent} */ move) => {
      const { x, y } = this.#plan.under(move);
      this.#pull(held, before, { x: snap(x - from.x), y: held.grip.name === "radius" ? 0 : snap(y - from.y) });
    };
    const { node } = held;
    node.focus({ preventScroll: true });
    node.setPointerCapture(down.pointerId);
    node.addEventListener("pointermove", follow);
    node.addEventListener("lostpointercapture", () => node.removeEventListener("pointermove", follow), { once: true });
  }

  /**
   * @param {Held} held
   * @param {KeyboardEvent} event
   */
  #press(held, event) {
    const arrow = event.altKey || event.metaKey ? undefined : ARROWS[event.key];
    if (arrow) {
      const step = gridOf(this.#plan.floor()) * GRID_STEPS_OF_A_KEY[event.shiftKey ? "shifted" : "plain"];
      this.#pull(held, this.#numbersOf(held), { x: arrow.x * step, y: arrow.y * step });
    } else if (["Delete", "Backspace"].includes(event.key)) {
      this.#plan.replace(held, null);
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {Held} held
   * @param {number[]} before
   * @param {Point} pull
   */
  #pull(held, before, pull) {
    const after = held.grip.pulled(before, pull, this.#plan.floor()).map((number) => Number(number.toPrecision(12)));
    if (after.join() !== this.#numbersOf(held).join()) this.#plan.replace(held, after);
  }
}

/**
 * @param {number[]} numbers A disc or a wall.
 * @param {number} pixel
 * @returns {Record<string, string>} The style of an element that covers it.
 */
function covering([x = 0, y = 0, third = 0, toY], pixel) {
  if (toY === undefined) return { width: `${(2 * third) / pixel}px`, height: `${(2 * third) / pixel}px` };
  return { width: `${Math.hypot(third - x, toY - y) / pixel}px`, rotate: `${Math.atan2(y - toY, third - x)}rad` };
}
