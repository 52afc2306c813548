/** The episodes inside a single file. See experiments/single_file/pages.py. */

import { embedded } from "../dom.js";

/** @type {{label: string, episode: string}[]} */
export const replays = embedded("replays");

/**
 * @param {{episode: string}} replay
 * @returns {Promise<import("../episode.js").Episode>}
 */
export function unpacked({ episode }) {
  const bytes = Uint8Array.from(atob(episode), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
