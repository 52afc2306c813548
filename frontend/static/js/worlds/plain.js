/** A world that has no drawing module of its own: discs with a heading. index.js says what each export means. */

import { robotColour } from "../episode.js";

export const margin = 0.03;
export const extent = 1;
export const trail = 60;
export const slowestRate = 10;
export const step = "step";
export const caught = "caught";
export const key = "Predators are numbered and the prey is orange.";

/** @type {import("./index.js").World["drawScene"]} */
export function drawScene() {}

/** @type {import("./index.js").World["drawBody"]} */
export function drawBody(pen, { episode }, robot) {
  pen.circle({ x: 0, y: 0 }, 1, { fill: robotColour(episode, robot) });
  pen.shape({ fill: "--on-accent" }, (nose) => {
    nose.moveTo(0.92, 0);
    nose.lineTo(0.54, 0.26);
    nose.lineTo(0.54, -0.26);
  });
}
