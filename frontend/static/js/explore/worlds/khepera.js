/** Inside a Khepera: what each sensor reads, the weights from it to the wheels, and the wheels. */

import { element, setText, svgElement } from "../../dom.js";
import { isPrey } from "../../episode.js";

const MAX_WEIGHT = 10;
const BODY_PX = 30;
const RAY_PX = 36;
const WHEEL_PX = 22;
const WHEELS = ["left", "right"];

/** @type {import("../inspector.js").Dissection} */
export function khepera({ at, sensor_angles: angles, learning }, replay, robot) {
  const senses = isPrey(replay, robot) ? ["infrared"] : ["infrared", "light"];
  const inputs = senses.length * angles.length;
  const plan = bodyPlan(angles, senses);
  const table = sensorTable(angles, senses);
  const [wheels, bias, learned] = [0, 1, 2].map(() => element("dd"));
  const facts = element("dl", { class: "facts" }, element("dt", {}, "Wheels"), wheels, element("dt", {}, "Bias"), bias);
  if (learning && !isPrey(replay, robot)) facts.append(element("dt", {}, "Learned"), learned);

  function show(frame) {
    const readings = senses.flatMap((sense) => at(sense, frame));
    const [speeds, weights, first] = [at("wheels", frame), at("weights", frame), at("weights", 0)];
    plan.show(readings, speeds);
    table.show(readings, weights);
    setText(wheels, WHEELS.map((side, wheel) => `${side} ${signed(100 * speeds[wheel], 0)}%`).join(", "));
    setText(bias, signed(weights[2 * inputs], 2));
    const change = Math.max(...weights.map((weight, place) => Math.abs(weight - first[place])));
    setText(learned, `up to ${change.toFixed(2)} in this episode`);
  }

  return { nodes: [plan.node, facts, table.node], show };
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
 * @param {number[]} angles
 * @param {string[]} senses
 * @returns {{node: Element, show: (readings: number[], weights: number[]) => void}}
 */
function sensorTable(angles, senses) {
  const cells = senses.flatMap((sense) =>
    angles.map(() => [element("td", { class: sense }), element("td"), element("td")]),
  );
  const heading = (text, attributes) => element("th", { scope: "col", ...attributes }, text);
  const head = element(
    "thead",
    {},
    element("tr", {}, heading("sensor", { rowspan: 2 }), ...senses.map((sense) => heading(sense, { colspan: 3 }))),
    element("tr", {}, ...senses.flatMap(() => ["reads", ...WHEELS].map((text) => heading(text)))),
  );
  const rows = angles.map((angle, sensor) => {
    const own = senses.flatMap((_, sense) => cells[sense * angles.length + sensor]);
    return element("tr", {}, element("th", { scope: "row" }, `${signed(angle, 0)}°`), ...own);
  });
  const caption = element("caption", {}, "Each reading, and its weight to each wheel");
  return {
    node: element("table", {}, caption, head, element("tbody", {}, ...rows)),
    show(readings, weights) {
      for (const [input, [reading, ...toWheels]] of cells.entries()) {
        fill(reading, readings[input].toFixed(2), readings[input]);
        for (const [wheel, cell] of toWheels.entries()) {
          const weight = weights[wheel * cells.length + input];
          fill(cell, signed(weight, 2), Math.abs(weight) / MAX_WEIGHT);
          cell.classList.toggle("negative", weight < 0);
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
