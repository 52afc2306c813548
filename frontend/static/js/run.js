/** The run page: the overview, kept up to date over the websocket, and the result once there is one. */

import { follow } from "./connection.js";
import { showActions } from "./controls.js";
import { embedded, setText } from "./dom.js";
import { Overview } from "./overview.js";

const { socket, replay, result: resultUrl } = document.getElementById("run").dataset;
const [badge, result] = ["state", "result"].map((id) => document.getElementById(id));
const snapshot = embedded("snapshot");
const overview = new Overview(snapshot, (generation) => location.assign(`${replay}?generation=${generation}`));
let { digest } = snapshot.progress;

/** A result brings a playlist of its own, which the socket's single episode should not replace. */
function showFinalEpisodes() {
  const finished = result.querySelector("#final-episodes") !== null;
  if (finished) overview.showEpisodes(embedded("final-episodes"));
  return finished;
}

/** @param {string} newDigest Empty while the run has no result. */
async function refreshResult(newDigest) {
  digest = newDigest;
  result.replaceChildren();
  if (!newDigest) return;
  try {
    const response = await fetch(resultUrl);
    if (!response.ok) throw new Error(response.statusText);
    const markup = await response.text();
    if (digest !== newDigest) return;
    result.innerHTML = markup;
    showFinalEpisodes();
  } catch {
    digest = ""; // The socket repeats the progress when it reconnects, and that tries again.
  }
}

const handlers = {
  curve: (curve) => overview.showCurve(curve),
  episode: (episode) => showFinalEpisodes() || overview.showEpisodes([episode]),
  progress(progress) {
    overview.showProgress(progress);
    showActions(progress.actions);
    badge.dataset.state = progress.state;
    setText(badge, progress.state);
    if (progress.digest !== digest) refreshResult(progress.digest);
  },
};

showFinalEpisodes();
follow(socket, ({ type, data }) => handlers[type](data));
