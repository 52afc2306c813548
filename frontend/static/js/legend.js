/** A chart's legend, in which each line can be switched off. */

import { element } from "./dom.js";

/** @typedef {{style: string, label: string}} Named */

// With one episode per team, the best training score is mostly luck, and can flatten every other line.
const DWARFING_FACTOR = 3;

export class Legend {
  #list;
  /** What the user chose, by style. */
  #chosen = new Map();
  #labels = "";

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
    list.addEventListener("change", ({ target }) => this.#chosen.set(target.value, target.checked));
  }

  /**
   * @template {Named & {reach: number}} Series
   * @param {Series[]} lines Each with its greatest distance from 0.
   * @param {Named[]} marks What is only explained, and cannot be switched off.
   * @returns {Series[]} The lines to draw.
   */
  offer(lines, marks) {
    const labels = [...lines, ...marks].map(({ label }) => label).join();
    if (labels !== this.#labels) {
      this.#labels = labels;
      const box = (line) => element("input", { type: "checkbox", value: line.style });
      this.#list.replaceChildren(
        ...lines.map((line) => element("li", {}, element("label", { class: "check" }, box(line), ...keyOf(line)))),
        ...marks.map((mark) => element("li", {}, ...keyOf(mark))),
      );
    }
    const others = Math.max(...lines.filter(({ style }) => style !== "best").map(({ reach }) => reach));
    const shown = lines.filter(({ style, reach }) => this.#chosen.get(style) ?? !(reach > DWARFING_FACTOR * others));
    for (const box of this.#list.querySelectorAll("input")) box.checked = shown.some(({ style }) => style === box.value);
    return shown;
  }
}

/**
 * @param {Named} line
 * @returns {(Node | string)[]} A sample of the line, and its name.
 */
export function keyOf({ style, label }) {
  return [element("span", { class: `key ${style}` }), label];
}
