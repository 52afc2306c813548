/** The drawing module of each world, by its kind. */

import { describeSignals } from "../signals.js";
import * as hexapod from "./hexapod.js";
import * as khepera from "./khepera.js";
import * as plain from "./plain.js";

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
 * @property {(pen: import("../pen.js").Pen, moment: Moment) => void} drawScene What it adds to the floor.
 * @property {(pen: import("../pen.js").Pen, moment: Moment, robot: number) => void} drawBody In the robot's frame.
 */

/** @type {Record<string, World>} */
const WORLDS = { hexapod, khepera };

/**
 * @param {{kind: string}} episode
 * @returns {World}
 */
export function worldOf({ kind }) {
  return Object.hasOwn(WORLDS, kind) ? WORLDS[kind] : plain;
}

/**
 * @param {...import("../episode.js").Episode} episodes
 * @returns {string} How to read their drawings.
 */
export function keyOf(...episodes) {
  const sentences = episodes.flatMap((episode) => {
    const { shape, discs, segments, speeds } = episode.scene;
    return [
      worldOf(episode).key,
      shape === "wrapped" && "A robot that crosses a dashed edge comes in by the opposite one.",
      (discs?.length || segments?.length) && "Grey obstacles block movement and sight.",
      speeds && "Beside each predator is its top speed, as a multiple of the usual one.",
      describeSignals(episode),
    ];
  });
  return [...new Set(sentences)].filter(Boolean).join(" ");
}
