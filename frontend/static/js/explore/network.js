/** A network as it runs: senses on the left, hidden units in the middle, outputs on the right. */

import { svgElement } from "../dom.js";

/**
 * @typedef {object} Group Units of one kind.
 * @property {string} name Also their class.
 * @property {string} title
 * @property {string[]} labels One for each unit.
 *
 * @typedef {object} Link Units are numbered through all groups, in the order of the columns.
 * @property {number} from
 * @property {number} to
 * @property {number} weight As a share of the largest possible.
 * @property {number} carried What it is multiplied by now.
 *
 * @typedef {{x: number, y: number, column: number}} Place
 */

const WIDTH = 300;
const COLUMN_X = [48, 150, 250];
const ROW = 12;
const HEADING = 16;
const UNIT_RADIUS = 4.5;
const MOST_LABELLED_UNITS = 16;
// More would hide each other. The paper's network has 32 links, so all of them always show.
const MOST_LINKS = { toOutputs: 32, toHidden: 20, memory: 10 };
const RESTING = 0.1;

/**
 * @param {[Group[], Group[], Group[]]} columns
 * @param {string} description
 * @returns {{node: Element, show: (values: number[], links: Link[]) => void}} A value is from −1 to 1.
 */
export function networkDiagram(columns, description) {
  const height = Math.max(...columns.map((groups) => groups.length * HEADING + unitsIn(groups) * ROW));
  const laidOut = columns.flatMap((groups, column) => layOut(groups, column, height));
  const units = laidOut.flatMap((group) => group.units);
  const paths = svgElement("g");
  const attributes = { class: "network", viewBox: `0 0 ${WIDTH} ${height + 2}`, role: "img", "aria-label": description };
  const node = svgElement("svg", attributes, paths, ...laidOut.map((group) => group.node));
  /** @type {[number[], Link[]]} */
  let shown = [[], []];
  /** The unit under the pointer, whose links alone are drawn, or −1. */
  let singled = -1;

  /**
   * @param {number[]} values
   * @param {Link[]} links
   */
  function show(values, links) {
    shown = [values, links];
    for (const [unit, value] of values.entries()) {
      units[unit].circle.style.setProperty("--level", `${Math.abs(value)}`);
      units[unit].circle.classList.toggle("negative", value < 0);
    }
    const own = links.filter(({ from, to }) => from === singled || to === singled);
    const drawn = (singled < 0 ? strongest(links, units) : own).filter(({ weight }) => weight);
    const faintest = singled < 0 ? RESTING : 3 * RESTING;
    paths.replaceChildren(
      ...drawn.map(({ from, to, weight, carried }) =>
        svgElement("path", {
          d: route(units[from], units[to]),
          class: weight < 0 ? "negative" : "",
          "stroke-width": 0.3 + 1.7 * Math.abs(weight),
          "stroke-opacity": faintest + 0.6 * Math.abs(carried),
        }),
      ),
    );
  }

  /** @param {EventTarget | null} target */
  function single(target) {
    singled = units.findIndex(({ circle }) => circle === target);
    show(...shown);
  }

  node.addEventListener("pointerover", ({ target }) => single(target));
  node.addEventListener("mouseleave", () => single(null));
  return { node, show };
}

/**
 * @param {Group[]} groups
 * @returns {number}
 */
function unitsIn(groups) {
  return groups.reduce((count, { labels }) => count + labels.length, 0);
}

/**
 * A short column spreads out, so that its links part.
 * @param {Group[]} groups
 * @param {number} column
 * @param {number} height
 * @returns {{node: Element, units: (Place & {circle: SVGElement})[]}[]}
 */
function layOut(groups, column, height) {
  const [x, count, headings] = [COLUMN_X[column], unitsIn(groups), groups.length * HEADING];
  const row = Math.min((height - headings) / count, 3 * ROW);
  const anchor = ["end", "middle", "start"][column];
  let top = (height - headings - count * row) / 2;
  return groups.map(({ name, title, labels }) => {
    const first = top + HEADING + row / 2;
    top += HEADING + labels.length * row;
    const heading = { class: "heading", x: [0, x, WIDTH][column], y: first - ROW, "text-anchor": ["start", "middle", "end"][column] };
    const node = svgElement("g", { class: name }, svgElement("text", heading, title));
    const units = labels.map((label, place) => {
      const y = first + place * row;
      const circle = svgElement("circle", { cx: x, cy: y, r: UNIT_RADIUS }, svgElement("title", {}, `${title} ${label}`));
      node.append(circle);
      if (column !== 1) node.append(svgElement("text", { x: x + 8 * (column - 1), y, "text-anchor": anchor }, label));
      else if (count <= MOST_LABELLED_UNITS || place % 4 === 3) node.append(svgElement("text", { x: x + 8, y }, label));
      return { x, y, column, circle };
    });
    return { node, units };
  });
}

/**
 * Of each kind, or the many links between hidden units would crowd out the rest.
 * @param {Link[]} links
 * @param {Place[]} units
 * @returns {Link[]}
 */
function strongest(links, units) {
  /** @param {Link} link */
  const strength = ({ weight, carried }) => Math.abs(weight) * (RESTING + Math.abs(carried));
  const room = { ...MOST_LINKS };
  return [...links]
    .sort((one, other) => strength(other) - strength(one))
    .filter(({ from, to }) => {
      const toHidden = units[from].column ? "memory" : "toHidden";
      return room[units[to].column === 1 ? toHidden : "toOutputs"]-- > 0;
    });
}

/**
 * Within a column, a link bows out to the left, and one from a unit to itself is a loop.
 * @param {Place} from
 * @param {Place} to
 * @returns {string}
 */
function route(from, to) {
  if (from.column !== to.column) return `M${from.x} ${from.y}L${to.x} ${to.y}`;
  const [bow, open] = [from.x - 20 - Math.abs(to.y - from.y) / 8, from === to ? ROW : 0];
  return `M${from.x} ${from.y}C${bow} ${from.y - open} ${bow} ${to.y + open} ${to.x} ${to.y}`;
}
