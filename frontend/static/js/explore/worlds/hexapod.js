/** Inside a hexapod: the gait that it walks, and for a predator its place in its two cycles. */

import { element, setText } from "../../dom.js";
import { isPrey } from "../../episode.js";
import { number } from "../../format.js";

const CYCLES = ["Until it sees the prey", "Once it has seen the prey"];
const GENES_PER_TABLE = 9;

/** @type {import("../inspector.js").Dissection} */
export function hexapod({ at, cycles, gaits }, replay, robot) {
  const [state, gait] = [element("dd"), element("dd")];
  const facts = element("dl", { class: "facts" }, element("dt", {}, "State"), state, element("dt", {}, "Gait"), gait);
  const drawn = isPrey(replay, robot) ? [] : cycles[robot].map(cycleTable);
  const genes = drawn.flatMap((cycle) => cycle.genes);

  function show(frame) {
    // A frame records the gait and the gene that led to it, so the present ones are in the next.
    const [out, alert, walking] = [at("out", frame), at("alert", frame), at("gait", frame + 1)];
    const moods = isPrey(replay, robot) ? ["Wandering or feeding", "Fleeing"] : ["Searching", "Has seen the prey"];
    const ended = at("caught", frame) ? "Captured" : out && "Out of the field";
    setText(state, ended || moods[alert]);
    setText(gait, ended ? "–" : describeGait(walking, gaits[robot][walking]));
    for (const [place, { caption }] of drawn.entries()) caption.classList.toggle("active", !out && place === alert);
    for (const [place, cells] of genes.entries()) {
      for (const cell of cells) cell.ariaCurrent = !out && place === at("gene", frame + 1) ? "step" : null;
    }
  }

  return { nodes: [facts, ...drawn.map(({ node }) => node)], show };
}

/**
 * @param {[number, number][]} cycle Each gene's gait and repeats. A gene without repeats is skipped.
 * @param {number} place
 * @returns {{node: Element, caption: Element, genes: HTMLElement[][]}}
 */
function cycleTable(cycle, place) {
  const genes = cycle.map((gene) => gene.map((value) => element("td", { class: gene[1] ? "" : "unused" }, `${value}`)));
  const rows = [];
  for (let first = 0; first < genes.length; first += GENES_PER_TABLE) {
    for (const [field, name] of ["gait", "repeats"].entries()) {
      const cells = genes.slice(first, first + GENES_PER_TABLE).map((gene) => gene[field]);
      rows.push(element("tr", {}, element("th", { scope: "row", colspan: 2 }, name), ...cells));
    }
  }
  const caption = element("caption", {}, CYCLES[place]);
  return { node: element("table", {}, caption, element("tbody", {}, ...rows)), caption, genes };
}

/**
 * @param {number} gait
 * @param {[number, number]} movement Its turn in degrees, and its stride.
 * @returns {string}
 */
function describeGait(gait, [turn, stride]) {
  if (!turn && !stride) return `${gait}: standing`;
  const way = turn ? `${number(Math.abs(turn))}° ${turn > 0 ? "left" : "right"}` : "straight on";
  return `${gait}: ${way}, stride ${number(stride)}`;
}
