/** Predators' signals, as gauges round the body. They are told apart by place, as colour already tells robots apart. */

import { TURN, channelAt, isPrey, robotColour } from "./episode.js";

/**
 * @typedef {import("./episode.js").Episode} Episode
 * @typedef {import("./pen.js").Pen} Pen
 */

const RING_PX = 4;
const KEY_BODY_PX = 4;
const KEY_STRENGTHS = [0.75, 0.5, 0.25, 0.6];

/**
 * @param {Pen} pen
 * @param {import("./worlds/index.js").Moment} moment
 * @param {number} robot
 */
export function drawSignals(pen, { episode, time, poses, radius }, robot) {
  if (!signalReachPx(episode, robot)) return;
  drawGauges(pen, poses[robot], radius, channelAt(episode, "signals", robot, time), robotColour(episode, robot));
}

/**
 * On the canvas itself, so that saved pictures and clips have it too.
 * @param {Pen} pen
 * @param {Episode} episode
 */
export function drawSignalKey(pen, episode) {
  const count = signalCount(episode);
  if (!count) return;
  const reachPx = KEY_BODY_PX + count * RING_PX;
  const [left, top] = [pen.side * 0.97 - 30, pen.side * 0.97 - 18 - reachPx];
  const centre = pen.toWorld(left, top);
  pen.circle(centre, KEY_BODY_PX * pen.pixel, { fill: "--muted" });
  drawGauges(pen, centre, KEY_BODY_PX * pen.pixel, KEY_STRENGTHS.slice(0, count), "--muted");
  pen.text(count > 1 ? `signals 1–${count}` : "signal", left, top + reachPx + 10, { colour: "--muted", weight: 400 });
}

/**
 * @param {Episode} episode
 * @returns {string} Empty if there are none.
 */
export function describeSignals(episode) {
  const count = signalCount(episode);
  if (!count) return "";
  const arcs = count > 1 ? "Arcs round a predator are its signals, the first innermost" : "The arc round a predator is its signal";
  return `${arcs}: a whole circle is full strength.`;
}

/**
 * @param {Episode} episode
 * @param {number | null} robot
 * @returns {number} How far its gauges reach beyond its body.
 */
export function signalReachPx(episode, robot) {
  return robot === null || isPrey(episode, robot) ? 0 : signalCount(episode) * RING_PX;
}

/**
 * @param {Episode} episode
 * @returns {number}
 */
function signalCount(episode) {
  return channelAt(episode, "signals", 0, 0)?.length ?? 0;
}

/**
 * Each fills clockwise from the top.
 * @param {Pen} pen
 * @param {import("./pen.js").Point} centre
 * @param {number} bodyRadius
 * @param {number[]} strengths From 0 to 1.
 * @param {string} stroke
 */
function drawGauges(pen, centre, bodyRadius, strengths, stroke) {
  for (const [signal, strength] of strengths.entries()) {
    const radius = bodyRadius + ((signal + 1) * RING_PX - 1) * pen.pixel;
    pen.circle(centre, radius, { stroke, width: 1, alpha: 0.3 });
    pen.shape({ stroke, width: RING_PX - 1.5 }, (arc) => {
      arc.arc(centre.x, centre.y, radius, TURN / 4 - TURN * strength, TURN / 4);
    });
  }
}
