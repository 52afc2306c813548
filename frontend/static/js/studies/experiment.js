/** The page of an experiment with several runs, filling in as they evolve. */

import { follow } from "../connection.js";
import { showActions } from "../controls.js";
import { embedded } from "../dom.js";
import { number } from "../format.js";
import { showStanding } from "../standing.js";
import { RunGrid } from "./grid.js";
import { refreshReport } from "./report.js";

// Drawing figures takes the server's time from evolution, so a report rests many times as long as it took.
const REST_FACTOR = 10;
const SHORTEST_REST_MS = 2000;

const { conditions, snapshot } = embedded("study");
const container = document.getElementById("run-grid");
const grid = new RunGrid(container, conditions, (id) => container.dataset.runZero.replace(/0\/$/, `${id}/`));

let latest = snapshot;
let reported = standing(snapshot);
let restUntil = performance.now() + SHORTEST_REST_MS;
let refreshing = false;
let timer;

/**
 * @param {any} experiment
 * @returns {string} Differs whenever the report would.
 */
function standing({ counts, generation, generations }) {
  return JSON.stringify([counts, generation, generations]);
}

/** @param {any} experiment See experiments.presenters.payloads.experiment_snapshot. */
function show(experiment) {
  if (!grid.show(experiment.runs)) return location.reload(); // replications were added
  showStanding(experiment);
  const progress = document.getElementById("progress");
  progress.hidden = experiment.state === "finished";
  Object.assign(progress.querySelector("progress"), { max: experiment.generations, value: experiment.generation });
  document.getElementById("counts").textContent = Object.entries(experiment.counts)
    .filter(([, count]) => count)
    .map(([name, count]) => `${number(count)} ${name}`)
    .join(" · ");
  showActions(experiment.actions);
}

function scheduleRefresh() {
  clearTimeout(timer);
  if (refreshing || document.hidden || !container.isConnected || standing(latest) === reported) return;
  const atRest = !latest.counts.running && !latest.counts.queued;
  timer = setTimeout(refresh, atRest ? 0 : restUntil - performance.now());
}

async function refresh() {
  const [started, target] = [performance.now(), standing(latest)];
  refreshing = true;
  try {
    await refreshReport();
    reported = target;
  } catch {
    // The socket tells the reader when the server is away. Try again later.
    await new Promise((resolve) => setTimeout(resolve, SHORTEST_REST_MS));
  }
  refreshing = false;
  restUntil = performance.now() + Math.max(SHORTEST_REST_MS, REST_FACTOR * (performance.now() - started));
  scheduleRefresh();
}

show(snapshot);
document.addEventListener("visibilitychange", scheduleRefresh);
follow(container.dataset.socket, ({ type, data }) => {
  if (type !== "experiment") return;
  latest = data;
  show(data);
  scheduleRefresh();
});
