/** An experiment's runs: a row of cells per condition, each cell a link to its run. */

import { element } from "../dom.js";
import { number, percent } from "../format.js";

/** @typedef {{id: number, state: string, generation: number, generations: number, score: number | null}} RunBrief */

// States differ in their sign as well as their colour.
const SIGNS = { queued: "·", paused: "‖", cancelled: "–", failed: "!" };

export class RunGrid {
  /** @type {Map<number, {cell: HTMLElement, name: string, shown?: string}>} */
  #runs = new Map();

  /**
   * @param {HTMLElement} container
   * @param {{label: string, runs: {id: number, replication: number}[]}[]} conditions
   * @param {(id: number) => string} address Of a run's page.
   */
  constructor(container, conditions, address) {
    const cell = ({ id, replication }, label) => {
      const link = element("a", { href: address(id), tabindex: this.#runs.size ? -1 : 0 });
      this.#runs.set(id, { cell: link, name: [label, `replication ${replication}`].filter(Boolean).join(", ") });
      return link;
    };
    container.replaceChildren(
      ...conditions.map(({ label, runs }) =>
        element("li", {}, element("span", {}, label), element("div", {}, ...runs.map((run) => cell(run, label)))),
      ),
    );
    container.addEventListener("keydown", (event) => this.#move(event));
  }

  /**
   * @param {RunBrief[]} runs
   * @returns {boolean} Whether the grid has a cell for each of them.
   */
  show(runs) {
    for (const run of runs) {
      const entry = this.#runs.get(run.id);
      if (!entry) return false;
      const shown = `${run.state} ${run.generation} ${run.generations}`;
      if (entry.shown === shown) continue;
      entry.shown = shown;
      paint(entry.cell, entry.name, run);
    }
    return true;
  }

  /**
   * Hundreds of links would be hundreds of tab stops, so the grid is one, and arrow keys move within it.
   * @param {KeyboardEvent} event
   */
  #move(event) {
    const from = event.target;
    const row = from.closest("li");
    const column = [...from.parentElement.children].indexOf(from);
    const to = {
      ArrowLeft: from.previousElementSibling,
      ArrowRight: from.nextElementSibling,
      ArrowUp: row?.previousElementSibling?.lastChild.children[column],
      ArrowDown: row?.nextElementSibling?.lastChild.children[column],
    }[event.key];
    if (!to) return;
    event.preventDefault();
    [from.tabIndex, to.tabIndex] = [-1, 0];
    to.focus();
  }
}

/**
 * @param {HTMLElement} cell
 * @param {string} name
 * @param {RunBrief} run
 */
function paint(cell, name, { state, generation, generations, score }) {
  const done = Math.floor((100 * generation) / generations) / 100;
  const finished = state === "finished";
  cell.dataset.state = state;
  cell.style.setProperty("--done", done);
  cell.textContent = finished ? Math.round(score) : (SIGNS[state] ?? percent(done));
  cell.title = `${name}: ${finished ? `score ${number(score)}` : `${state}, generation ${generation} of ${generations}`}`;
  cell.setAttribute("aria-label", `${cell.textContent}, ${cell.title}`);
}
