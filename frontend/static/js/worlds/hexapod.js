/** Hexapods: six-legged robots in an open field. index.js says what each export means. */

import { TURN, channelAt, isPrey, robotColour, robotsOf } from "../episode.js";

export const margin = 0.045;
export const extent = 1.9;
export const trail = 60;
export const slowestRate = 7;
export const step = "step";
export const caught = "captured";
export const key =
  "Circles show how far each robot sees. A numbered predator is hollow until it has seen the orange prey, " +
  "and crossed out once it has left the field.";

const HIPS = [0.7, 0, -0.7];
const STEPS_PER_STRIDE = 2;

/** @type {import("./index.js").World["drawScene"]} */
export function drawScene(pen, { episode, time, poses }) {
  const { sight, capture_distance: captureDistance } = episode.scene;
  for (const robot of robotsOf(episode)) {
    const colour = robotColour(episode, robot);
    if (isPrey(episode, robot)) {
      const captured = channelAt(episode, "caught", robot, time);
      pen.circle(poses[robot], sight, { fill: colour, alpha: 0.07 });
      pen.circle(poses[robot], sight, { stroke: colour, width: 1, alpha: 0.7 });
      pen.circle(poses[robot], captureDistance, { fill: colour, alpha: captured ? 0.5 : 0.15 });
    } else if (!channelAt(episode, "out", robot, time)) {
      pen.circle(poses[robot], sight, { stroke: colour, width: 1, dash: [2, 4], alpha: 0.45 });
    }
  }
}

/** @type {import("./index.js").World["drawBody"]} */
export function drawBody(pen, { episode, time }, robot) {
  const at = (channel) => channelAt(episode, channel, robot, time);
  const out = !isPrey(episode, robot) && at("out");
  const colour = out ? "--line-strong" : robotColour(episode, robot);
  const solid = isPrey(episode, robot) || (at("alert") && !out);
  // A frame records the gait that led to it, so the one being walked is in the next.
  const walking = !out && channelAt(episode, "gait", robot, time + 1);
  drawLegs(pen, colour, walking ? Math.sin((TURN * time) / STEPS_PER_STRIDE) : 0);
  pen.shape({ fill: solid ? colour : "--arena", stroke: colour }, (body) => body.ellipse(0, 0, 1.1, 0.62, 0, 0, TURN));
  pen.circle({ x: 1.25, y: 0 }, 0.36, { fill: colour });
  if (out) {
    pen.shape({ stroke: "--text" }, (cross) => {
      for (const side of [-1, 1]) {
        cross.moveTo(-1, side);
        cross.lineTo(1, -side);
      }
    });
  }
}

/**
 * A tripod gait: the outer legs of one side swing with the middle leg of the other.
 * @param {import("../pen.js").Pen} pen
 * @param {string} colour
 * @param {number} swing From -1 to 1.
 */
function drawLegs(pen, colour, swing) {
  pen.shape({ stroke: colour }, (legs) => {
    for (const side of [-1, 1]) {
      for (const hip of HIPS) {
        const reach = 0.35 * swing * side * (hip ? 1 : -1);
        legs.moveTo(hip, 0.4 * side);
        legs.lineTo(1.3 * hip + reach / 2, 1.15 * side);
        legs.lineTo(1.9 * hip + reach, 1.55 * side);
      }
    }
  });
}
