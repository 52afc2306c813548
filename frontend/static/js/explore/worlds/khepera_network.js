/** A Khepera's network, read from what the server says of it. simulation/worlds/khepera/network.py has the layout. */

import { element, svgElement } from "../../dom.js";
import { networkDiagram } from "../network.js";

/**
 * @typedef {import("../network.js").Group} Group A group's name is also its channel.
 *
 * @typedef {object} Network
 * @property {Group[]} senses
 * @property {Group[]} hidden None or one, like `signals`.
 * @property {Group[]} signals
 * @property {number[][]} hiddenWeights For each unit: from each sense, with memory each hidden unit, and its bias.
 * @property {number[][]} signalWeights For each signal: from each sense and hidden unit, and its bias.
 */

export const MAX_WEIGHT = 10;
export const WHEELS = ["left", "right"];
const MATRIX_WIDTH = 300;
const MARGIN = 56;
const TEXT_HEIGHT = 11;

/**
 * @param {Record<string, any>} inside
 * @param {string[]} sensors The name of each.
 * @param {number | null} predator Null for a prey, which has only infrared.
 * @returns {Network}
 */
export function networkOf(inside, sensors, predator) {
  const infrared = { name: "infrared", title: "infrared", labels: sensors };
  if (predator === null) return { senses: [infrared], hidden: [], signals: [], hiddenWeights: [], signalWeights: [] };
  const { controller } = inside;
  const mates = { name: "mates", title: "team-mates", labels: inside.mate_sides };
  return {
    senses: [
      infrared,
      { name: "light", title: "light", labels: sensors },
      ...(controller.sees_mates ? [mates] : []),
      ...numbered("heard", controller.signals),
    ],
    hidden: numbered("hidden", controller.hidden),
    signals: numbered("signals", controller.signals),
    hiddenWeights: inside.hidden_weights[predator],
    signalWeights: inside.signal_weights[predator],
  };
}

/**
 * @param {Network} network
 * @param {(channel: string, frame: number) => number[]} at
 * @returns {{nodes: Element[], show: (frame: number) => void}}
 */
export function runningNetwork({ senses, hidden, signals, hiddenWeights, signalWeights }, at) {
  const outputs = [{ name: "wheels", title: "wheels", labels: WHEELS }, ...signals];
  const groups = [...senses, ...hidden, ...outputs];
  const description = `The network: ${groups.map(({ title, labels }) => `${labels.length} ${title}`).join(", ")}`;
  const diagram = networkDiagram([senses, hidden, outputs], description);
  const sensed = senses.flatMap(({ labels }) => labels).length;
  const inputs = sensed + hiddenWeights.length;

  /** @param {number} frame */
  function show(frame) {
    const values = groups.flatMap(({ name }) => at(name, frame));
    // Memory carries the hidden units' values of the cycle before.
    const remembered = hidden.length && frame ? at("hidden", frame - 1) : hiddenWeights.map(() => 0);
    const readByHidden = [...values.slice(0, sensed), ...remembered];
    const toWheels = at("weights", frame);
    const incoming = [
      ...hiddenWeights.map((weights) => weights.slice(0, -1)),
      ...WHEELS.map((_, wheel) => toWheels.slice(wheel * inputs, (wheel + 1) * inputs)),
      ...signalWeights.map((weights) => weights.slice(0, -1)),
    ];
    const links = incoming.flatMap((weights, unit) => {
      const read = unit < hiddenWeights.length ? readByHidden : values;
      return weights.map((weight, from) => ({ from, to: sensed + unit, weight: weight / MAX_WEIGHT, carried: read[from] }));
    });
    diagram.show(values, links);
  }

  const key = [
    "Blue is positive and pink negative. A line's width is its weight, and it is bolder the more it carries.",
    hiddenWeights[0]?.length > sensed + 1 && "Arcs are memory.",
    inputs > sensed || signals.length ? "Only the strongest show; point at a unit for all of its own." : "",
  ];
  return { nodes: [diagram.node, element("p", { class: "help" }, key.filter(Boolean).join(" "))], show };
}

/**
 * The weights that no robot learns: a row for each hidden unit and signal, and a column for each input.
 * @param {Network} network
 * @returns {Element}
 */
export function weightMatrix({ senses, hidden, hiddenWeights, signalWeights }) {
  const groups = [...senses, ...hidden, { title: "bias", labels: [""] }];
  const columns = groups.flatMap(({ title, labels }) => labels.map((label) => `${title} ${label}`.trim()));
  const rows = [
    ...hiddenWeights.map((weights, unit) => ({ name: `hidden ${unit + 1}`, weights })),
    ...signalWeights.map((weights, unit) => ({ name: `signal ${unit + 1}`, weights })),
  ];
  const side = Math.min(TEXT_HEIGHT, (MATRIX_WIDTH - MARGIN) / columns.length);
  const attributes = { class: "network", viewBox: `0 0 ${MATRIX_WIDTH} ${MARGIN + rows.length * side}`, role: "img" };
  const node = svgElement("svg", { ...attributes, "aria-label": "The weights to hidden units and signals" });
  let left = MARGIN;
  for (const { title, labels } of groups) {
    node.append(svgElement("text", { transform: `translate(${left + side / 2} ${MARGIN - 2}) rotate(-90)` }, title));
    left += labels.length * side;
  }
  for (const [row, { name, weights }] of rows.entries()) {
    const y = MARGIN + row * side;
    if (row % Math.ceil(TEXT_HEIGHT / side) === 0) node.append(svgElement("text", { x: 0, y: y + side / 2 }, name));
    for (const [place, weight] of weights.entries()) {
      const column = place === weights.length - 1 ? columns.length - 1 : place;
      const box = { x: MARGIN + column * side, y, width: 0.9 * side, height: 0.9 * side, class: weight < 0 ? "negative" : "" };
      const cell = svgElement("rect", box, svgElement("title", {}, `${columns[column]} to ${name}: ${weight}`));
      cell.style.setProperty("--level", `${Math.abs(weight) / MAX_WEIGHT}`);
      node.append(cell);
    }
  }
  return node;
}

/**
 * @param {string} name
 * @param {number} count
 * @returns {Group[]} None, if there are no units.
 */
function numbered(name, count) {
  return count ? [{ name, title: name, labels: Array.from({ length: count }, (_, unit) => `${unit + 1}`) }] : [];
}
