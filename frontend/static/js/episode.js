/** Reading a recorded episode. A `time` is a frame number that may have a fraction. */

import { number } from "./format.js";

/**
 * @typedef {object} Episode
 * @property {string} kind The world.
 * @property {Record<string, any>} scene At least `size`, `radius` and `unit`.
 * @property {number} predators Robots are numbered predators first.
 * @property {number} prey
 * @property {number} frames
 * @property {number} score
 * @property {string} outcome
 * @property {number[][]} x By robot and frame, like all that follow.
 * @property {number[][]} y
 * @property {number[][]} heading In radians, anticlockwise from the x axis.
 * @property {Record<string, any[][]>} channels
 *
 * @typedef {{x: number, y: number, heading: number}} Pose
 */

export const TURN = 2 * Math.PI;
const PREDATOR_COLOURS = 6;

/**
 * @param {Episode} episode
 * @returns {string} How it ended. With several prey its figures are means, which not every stored outcome says.
 */
export function resultOf({ outcome, score, prey }) {
  const perPrey = `, on average over ${prey} prey`;
  const unsaid = prey > 1 && score && !outcome.endsWith(perPrey);
  return `${outcome}${unsaid ? perPrey : ""} · score ${number(score)}`;
}

/**
 * @param {Episode} episode
 * @param {number} robot
 * @param {number} time
 * @returns {Pose} Between two frames, a robot turns the shorter way round.
 */
export function poseAt(episode, robot, time) {
  const before = frameAt(episode, time);
  const after = frameAt(episode, time + 1);
  const share = time - Math.floor(time);
  const [x, y, heading] = [episode.x[robot], episode.y[robot], episode.heading[robot]];
  const turn = heading[after] - heading[before];
  return {
    x: x[before] + share * shortest(episode.scene, x[after] - x[before]),
    y: y[before] + share * shortest(episode.scene, y[after] - y[before]),
    heading: heading[before] + share * (turn - TURN * Math.round(turn / TURN)),
  };
}

/**
 * @param {Record<string, any>} scene
 * @param {number} offset Along one axis.
 * @returns {number} The same by the shortest way, which in a wrapped arena may cross an edge.
 */
export function shortest({ shape, size }, offset) {
  return shape === "wrapped" ? offset - size * Math.round(offset / size) : offset;
}

/**
 * @param {Episode} episode
 * @param {number} time
 * @returns {number} The last whole frame.
 */
export function frameAt(episode, time) {
  return Math.max(0, Math.min(Math.floor(time), episode.x[0].length - 1));
}

/**
 * @param {Episode} episode
 * @param {string} channel
 * @param {number} robot
 * @param {number} time
 * @returns {any} Undefined if the channel was not recorded.
 */
export function channelAt(episode, channel, robot, time) {
  return episode.channels[channel]?.[robot][frameAt(episode, time)];
}

/**
 * @param {Episode} episode
 * @returns {number[]}
 */
export function robotsOf(episode) {
  return [...episode.x.keys()];
}

/**
 * @param {Episode} episode
 * @param {number} robot
 * @returns {boolean}
 */
export function isPrey(episode, robot) {
  return robot >= episode.predators;
}

/**
 * @param {Episode} episode
 * @param {number} robot
 * @returns {string}
 */
export function robotName(episode, robot) {
  if (!isPrey(episode, robot)) return `Predator ${robot + 1}`;
  return episode.prey > 1 ? `Prey ${robot - episode.predators + 1}` : "Prey";
}

/**
 * @param {Episode} episode
 * @param {number} robot
 * @returns {string} The name of a CSS variable, such as "--series-1".
 */
export function robotColour(episode, robot) {
  return isPrey(episode, robot) ? "--prey" : `--series-${(robot % PREDATOR_COLOURS) + 1}`;
}
