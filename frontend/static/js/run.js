/** The run page: the overview, kept up to date over the websocket, and the result once there is one. */

import { follow } from "./connection.js";
import { showActions } from "./controls.js";
import { embedded } from "./dom.js";
import { Overview } from "./overview.js";
import { showStanding } from "./standing.js";

const { socket, replay, result: resultUrl } = document.getElementById("run").dataset;
const result = document.getElementById("result");
const snapshot = embedded("snapshot");
const overview = new Overview(snapshot, (generation) => location.assign(`${replay}?generation=${generation}`));
/** Of the result that was last asked for. Empty while the run has none. */
let digest = "";

/** @param {string} newDigest */
async function showResult(newDigest) {
  digest = newDigest;
  if (!newDigest) return result.replaceChildren();
  try {
    const { cards, episodes } = await (await fetch(resultUrl)).json();
    if (digest !== newDigest || !cards) return;
    if (!result.textContent.includes(digest)) result.innerHTML = cards;
    overview.showEpisodes(episodes);
  } catch {
    digest = "unknown"; // The socket repeats the progress when it reconnects, and that tries again.
  }
}

const handlers = {
  curve: (curve) => overview.showCurve(curve),
  // A result brings a playlist of its own, which the socket's single episode should not replace.
  episode: (episode) => digest || overview.showEpisodes([episode]),
  progress(progress) {
    overview.showProgress(progress);
    showActions(progress.actions);
    showStanding(progress);
    if (progress.digest !== digest) showResult(progress.digest);
  },
};

showStanding(snapshot.progress);
showResult(snapshot.progress.digest);
follow(socket, ({ type, data }) => handlers[type](data));
