/** Kheperas: discs on two wheels, between walls. index.js says what each export means. */

import { channelAt, isPrey, robotsOf } from "../episode.js";
import { drawBody as drawDisc } from "./plain.js";

export const margin = 0.012;
export const extent = 1;
export const trail = 90;
export const slowestRate = 25;
export const step = "cycle";
export const caught = "held";
export const key = "Predators are numbered and the prey is orange. A ring marks a prey while it is held.";

const CENTRE = { x: 0, y: 0 };

/** @type {import("./index.js").World["drawScene"]} */
export function drawScene(pen, { episode, time, poses, radius }) {
  for (const robot of robotsOf(episode)) {
    if (isPrey(episode, robot) && channelAt(episode, "caught", robot, time)) {
      pen.circle(poses[robot], 1.45 * radius, { fill: "--prey", alpha: 0.25 });
      pen.circle(poses[robot], 1.45 * radius, { stroke: "--prey", width: 2 });
    }
  }
}

/** @type {import("./index.js").World["drawBody"]} */
export function drawBody(pen, moment, robot) {
  drawDisc(pen, moment, robot);
  pen.shape({ fill: "--text", alpha: 0.75 }, (wheels) => {
    for (const side of [-1, 1]) wheels.roundRect(-0.33, 0.85 * side - 0.1, 0.66, 0.2, 0.08);
  });
  if (isPrey(moment.episode, robot)) pen.circle(CENTRE, 0.24, { fill: "--on-accent" }); // Its lamp.
}
