/** The run page: the overview, kept up to date over the websocket, and the result once there is one. */

import { follow } from "./connection.js";
import { showActions } from "./controls.js";
import { embedded } from "./dom.js";
import { Overview } from "./overview.js";
import { request } from "./requests.js";
import { showStanding } from "./standing.js";

const { socket, replay, result: resultUrl } = document.getElementById("run").dataset;
const result = document.getElementById("result");
const snapshot = embedded("snapshot");
const overview = new Overview(snapshot, (generation) => location.assign(`${replay}?generation=${generation}`));
/** Of the result that was last asked for. Empty while the run has none. */
let digest = "";
/** The length that the Settings card was last asked for. Extending, and cancelling that, change it. */
let { generations } = snapshot.progress;
let latest = snapshot.progress;

/** @param {string} newDigest */
async function showResult(newDigest) {
  digest = newDigest;
  if (!newDigest) return result.replaceChildren();
  try {
    const { cards, episodes } = await (await request(resultUrl)).json();
    if (digest !== newDigest || !cards) return;
    if (!result.textContent.includes(digest)) result.innerHTML = cards;
    overview.showEpisodes(episodes);
  } catch {
    digest = "unknown"; // The next progress tries again.
  }
}

/** @param {number} newGenerations */
async function showSettings(newGenerations) {
  generations = newGenerations;
  try {
    const { settings } = await (await request(resultUrl)).json();
    if (generations === newGenerations) document.getElementById("settings").outerHTML = settings;
  } catch {
    generations = NaN;
  }
}

const handlers = {
  curve: (curve) => overview.showCurve(curve),
  tallies: (tallies) => overview.showTallies(tallies),
  // A result brings a playlist of its own, which the socket's single episode should not replace.
  episode: (episode) => digest || overview.showEpisodes([episode]),
  progress(progress) {
    latest = progress;
    overview.showProgress(progress);
    showActions(progress.actions);
    showStanding(progress);
    if (progress.digest !== digest) showResult(progress.digest);
    if (progress.generations !== generations) showSettings(progress.generations);
  },
};

showStanding(snapshot.progress);
showResult(snapshot.progress.digest);
document.addEventListener("reconnected", () => handlers.progress(latest));
follow(socket, ({ type, data }) => handlers[type](data));
