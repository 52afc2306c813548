/** The badge with a run's or an experiment's state, and the notice of what it waits for. */

import { isDisconnected } from "./contact.js";
import { setText } from "./dom.js";

// Runs take turns of a few seconds, and saying so at each turn would make the page flicker.
const PATIENCE_MS = 5000;

const [badge, notice] = ["state", "waiting"].map((id) => document.getElementById(id));
let waitingSince = -Infinity;
let timer;
let latest;

for (const change of ["disconnected", "reconnected"]) document.addEventListener(change, () => showStanding(latest));

/** @param {{state: string, waiting: string, compiling: string}} standing See experiments/payloads.py. */
export function showStanding(standing) {
  clearTimeout(timer);
  latest = standing;
  if (isDisconnected() && ["queued", "running", "waiting"].includes(standing.state)) return show("unknown", "");
  // A run stays "running" between its turns, and when its worker dies.
  const heldUp = standing.state === "running" && standing.waiting !== "";
  waitingSince = heldUp ? (waitingSince ?? performance.now()) : null;
  const patience = heldUp ? waitingSince + PATIENCE_MS - performance.now() : 0;
  if (patience > 0) {
    timer = setTimeout(showStanding, patience, standing);
    show("running", "");
  } else {
    show(heldUp ? "waiting" : standing.state, standing.waiting || standing.compiling);
  }
}

/**
 * @param {string} state
 * @param {string} reason
 */
function show(state, reason) {
  badge.dataset.state = state;
  setText(badge, state);
  notice.hidden = !reason;
  setText(notice, reason);
}
