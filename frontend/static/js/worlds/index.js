/** The drawing module of each world, by its kind. */

import * as hexapod from "./hexapod.js";
import * as khepera from "./khepera.js";

/**
 * @typedef {object} Moment
 * @property {import("../episode.js").Episode} episode
 * @property {number} time
 * @property {import("../episode.js").Pose[]} poses By robot.
 * @property {number} radius A body's, as it is drawn.
 *
 * @typedef {object} World
 * @property {number} margin What is shown around the scene, as a share of its side.
 * @property {number} extent How far a drawn robot reaches from its centre, in radii.
 * @property {number} trail The usual length of a trail, in frames.
 * @property {number} slowestRate Frames a second, below which a short episode would crawl.
 * @property {string} step What a frame is called.
 * @property {string} caught What a caught prey is called.
 * @property {string} key How to read the drawing.
 * @property {(pen: import("../pen.js").Pen, moment: Moment) => void} drawScene All that lies under the robots.
 * @property {(pen: import("../pen.js").Pen, moment: Moment, robot: number) => void} drawBody In the robot's frame.
 */

/** @type {Record<string, World>} */
const WORLDS = { hexapod, khepera };

/**
 * @param {{kind: string}} episode
 * @returns {World}
 */
export function worldOf({ kind }) {
  return WORLDS[kind];
}
