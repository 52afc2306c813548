/** The list of experiments: thumbnails, live progress, search and comparison. */

import { Arena } from "./arena.js";
import { roughDuration } from "./format.js";

const REFRESH_MS = 2000;

const arenas = new Map([...document.querySelectorAll(".listed")].map((row) => [row, new Arena(row.querySelector("canvas"))]));

/** @param {HTMLElement} row */
function drawThumbnail(row) {
  const episode = JSON.parse(row.querySelector("script").textContent);
  if (episode) arenas.get(row).draw(episode, episode.frames - 1, { trail: Infinity });
}

/** Only each row's standing is replaced, so that ticks and the keyboard's place survive. */
async function refresh() {
  if (!document.querySelector("[data-active]")) return;
  if (!document.hidden) {
    const markup = await fetch(location.href).then((response) => response.text(), () => "");
    const page = new DOMParser().parseFromString(markup, "text/html");
    for (const row of arenas.keys()) {
      const standing = row.querySelector(".standing");
      const newer = page.getElementById(standing.id);
      if (newer && !newer.isEqualNode(standing)) {
        standing.replaceWith(newer);
        drawThumbnail(row);
      }
      // It has left this list: by being deleted, or by no longer matching the search.
      if (!newer && markup) standing.removeAttribute("data-active");
    }
  }
  setTimeout(refresh, REFRESH_MS);
}

async function showForecasts() {
  const response = await fetch(document.querySelector("[data-forecasts]").dataset.forecasts);
  const forecasts = await response.json();
  for (const label of document.querySelectorAll("[data-forecast]")) {
    const { runs, seconds } = forecasts[label.dataset.forecast];
    label.textContent = `${runs > 1 ? `${runs} runs, ` : ""}about ${roughDuration(seconds)}`;
  }
}

function allowComparison() {
  const button = document.querySelector("#compare button");
  if (button) button.disabled = document.querySelectorAll("[name=experiment]:checked").length < 2;
}

for (const row of arenas.keys()) drawThumbnail(row);
showForecasts().catch(() => {}); // The presets work without them.
document.addEventListener("change", allowComparison);
addEventListener("pageshow", allowComparison);
setTimeout(refresh, REFRESH_MS);
