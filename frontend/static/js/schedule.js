/** Which frames of an episode the player shows, and how fast. */

import { isPrey, robotsOf } from "./episode.js";
import { worldOf } from "./worlds/index.js";

const SECONDS_PER_EPISODE = 8;
const FRAMES_SHOWN_OF_A_HOLD = 40;

/**
 * @typedef {object} Schedule
 * @property {{from: number, to: number}[]} skips The rest of each long hold, in order.
 * @property {number} rate Frames a second.
 */

/**
 * @param {import("./episode.js").Episode} episode
 * @returns {Schedule}
 */
export function schedule(episode) {
  const skips = holds(episode)
    .filter(({ from, to }) => to - from > 2 * FRAMES_SHOWN_OF_A_HOLD)
    .map(({ from, to }) => ({ from: from + FRAMES_SHOWN_OF_A_HOLD, to }));
  const shown = skips.reduce((frames, { from, to }) => frames - (to - from), episode.frames - 1);
  return { skips, rate: Math.max(shown / SECONDS_PER_EPISODE, worldOf(episode).slowestRate) };
}

/**
 * @param {import("./episode.js").Episode} episode
 * @returns {{from: number, to: number}[]} The stretches in which every prey is held, both ends included.
 */
function holds(episode) {
  const prey = robotsOf(episode).filter((robot) => isPrey(episode, robot));
  const found = [];
  for (let frame = 0; frame < episode.frames; frame++) {
    if (!prey.every((robot) => episode.channels.caught[robot][frame])) continue;
    if (found.at(-1)?.to === frame - 1) found.at(-1).to = frame;
    else found.push({ from: frame, to: frame });
  }
  return found;
}
