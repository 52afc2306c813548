/** Inside a Khepera: what each sensor reads, its network as it runs, its weights, and the wheels. */

import { element, setText, svgElement } from "../../dom.js";
import { isPrey } from "../../episode.js";
import { MAX_WEIGHT, WHEELS, networkOf, runningNetwork, weightMatrix } from "./khepera_network.js";

const BODY_PX = 30;
const RAY_PX = 36;
const WHEEL_PX = 22;

/** @type {import("../inspector.js").Dissection} */
export function khepera(inside, replay, robot) {
  const { at, every, sensor_angles: angles, learning } = inside;
  const sensors = angles.map((angle) => `${signed(angle, 0)}°`);
  const network = networkOf(inside, sensors, isPrey(replay, robot) ? null : robot);
  const inputs = [...network.senses, ...network.hidden];
  const [onBody, further] = [inputs.slice(0, 2), inputs.slice(2)];
  const plan = bodyPlan(angles, onBody.map(({ name }) => name));
  const running = runningNetwork(network, at);
  const tables = [sensorTable(onBody), ...further.map((group) => sensorTable([group]))];
  const [wheels, bias, learned] = [0, 1, 2].map(() => element("dd"));
  const facts = element("dl", { class: "facts" }, element("dt", {}, "Wheels"), wheels, element("dt", {}, "Bias"), bias);
  if (learning && !isPrey(replay, robot)) facts.append(element("dt", {}, "Learned"), learned);

  let shown = 0;

  function show(frame) {
    shown = frame;
    const readings = inputs.flatMap(({ name }) => at(name, frame));
    const [speeds, weights, first] = [at("wheels", frame), at("weights", frame), at("weights", 0)];
    const rows = readings.map((reading, input) => [reading, weights[input], weights[readings.length + input]]);
    plan.show(readings, speeds);
    running.show(frame);
    if (numbers.open) for (const table of tables) table.show(rows.splice(0, table.inputs));
    setText(wheels, WHEELS.map((side, wheel) => `${side} ${signed(100 * speeds[wheel], 0)}%`).join(", "));
    setText(bias, signed(weights[2 * readings.length], 2));
    const change = Math.max(...weights.map((weight, place) => Math.abs(weight - first[place])));
    const until = every.weights > 1 ? `by cycle ${frame - (frame % every.weights)}` : "in this episode";
    setText(learned, `up to ${change.toFixed(2)} ${until}`);
  }

  const fold = (title, ...nodes) => element("details", { class: "fold" }, element("summary", {}, title), ...nodes);
  const numbers = fold("Readings, and weights to the wheels", ...tables.map(({ node }) => node));
  numbers.open = !further.length;
  numbers.addEventListener("toggle", () => show(shown));
  const nodes = [plan.node, facts, ...running.nodes, numbers];
  if (network.hidden.length || network.signals.length) nodes.push(fold("Weights to the other units", weightMatrix(network)));
  return { nodes, show };
}

/**
 * The robot from above, facing up: a ray for each reading, and a bar for each wheel.
 * @param {number[]} angles
 * @param {string[]} senses
 * @returns {{node: Element, show: (readings: number[], speeds: number[]) => void}}
 */
function bodyPlan(angles, senses) {
  const ray = (angle, place, sense) => {
    const x = 5 * place - 2.5 * (senses.length - 1);
    const length = sense ? 0 : RAY_PX;
    return svgElement("line", {
      class: sense,
      transform: `rotate(${-angle}) translate(${x} ${-BODY_PX})`,
      y2: -length,
    });
  };
  const tracks = senses.flatMap((_, place) => angles.map((angle) => ray(angle, place, "")));
  const rays = senses.flatMap((sense, place) => angles.map((angle) => ray(angle, place, sense)));
  const wheels = [-16, 16].map((x) => svgElement("line", { class: "wheel", x1: x, x2: x }));
  const body = [svgElement("circle", { r: BODY_PX }), svgElement("path", { d: "M0-25l5 8h-10z" })];
  const attributes = { class: "body-plan", viewBox: "-70 -68 140 136", "aria-hidden": "true" };
  return {
    node: svgElement("svg", attributes, ...tracks, ...rays, ...body, ...wheels),
    show(readings, speeds) {
      for (const [input, line] of rays.entries()) line.setAttribute("y2", -RAY_PX * readings[input]);
      for (const [wheel, line] of wheels.entries()) line.setAttribute("y2", -WHEEL_PX * speeds[wheel]);
    },
  };
}

/**
 * A row for each sensor: for each sense, its reading and its weight to each wheel.
 * @param {import("../network.js").Group[]} senses All with the same labels.
 * @returns {{node: Element, inputs: number, show: (rows: number[][]) => void}}
 */
function sensorTable(senses) {
  const [{ labels }] = senses;
  const cells = senses.flatMap(({ name }) =>
    labels.map(() => [element("td", { class: name }), element("td"), element("td")]),
  );
  const heading = (text, attributes) => element("th", { scope: "col", ...attributes }, text);
  const head = element(
    "thead",
    {},
    element("tr", {}, heading("input", { rowspan: 2 }), ...senses.map(({ title }) => heading(title, { colspan: 3 }))),
    element("tr", {}, ...senses.flatMap(() => ["reads", ...WHEELS].map((text) => heading(text)))),
  );
  const rows = labels.map((label, sensor) => {
    const own = senses.flatMap((_, sense) => cells[sense * labels.length + sensor]);
    return element("tr", {}, element("th", { scope: "row" }, label), ...own);
  });
  return {
    node: element("table", {}, head, element("tbody", {}, ...rows)),
    inputs: cells.length,
    show(values) {
      for (const [input, row] of cells.entries()) {
        for (const [place, cell] of row.entries()) {
          const value = values[input][place];
          fill(cell, signed(value, 2), Math.abs(value) / (place ? MAX_WEIGHT : 1));
          cell.classList.toggle("negative", value < 0);
        }
      }
    },
  };
}

/**
 * @param {HTMLElement} cell
 * @param {string} text
 * @param {number} level How strongly to colour it, from 0 to 1.
 */
function fill(cell, text, level) {
  setText(cell, text);
  cell.style.setProperty("--level", level);
}

/**
 * @param {number} value
 * @param {number} decimals
 * @returns {string}
 */
function signed(value, decimals) {
  return value.toFixed(decimals).replace(/^-(?=[0.]+$)/, "").replace("-", "−");
}
