/** The list of experiments: thumbnails, live progress, search and comparison. */

import { Arena } from "./arena.js";
import { isDisconnected, poll } from "./contact.js";
import { element } from "./dom.js";
import { roughDuration } from "./format.js";
import { request, requestPage } from "./requests.js";

const arenas = new Map([...document.querySelectorAll(".listed")].map((row) => [row, new Arena(row.querySelector("canvas"))]));

/** @param {HTMLElement} row */
function drawThumbnail(row) {
  const episode = JSON.parse(row.querySelector("script").textContent);
  if (episode) arenas.get(row).draw(episode, episode.frames - 1, { trail: Infinity });
}

/**
 * Only each row's standing is replaced, so that ticks and the keyboard's place survive.
 * @param {AbortSignal} signal
 */
async function refresh(signal) {
  if (!document.querySelector("[data-active]") && !isDisconnected()) return;
  const page = await requestPage(location.href, { signal });
  for (const row of arenas.keys()) {
    const standing = row.querySelector(".standing");
    const newer = page.getElementById(standing.id);
    if (newer && !newer.isEqualNode(standing)) {
      standing.replaceWith(newer);
      drawThumbnail(row);
    }
    // It has left this list: by being deleted, by no longer matching the search, or for the next page.
    if (!newer) {
      standing.removeAttribute("data-active");
      replaceBadge(standing, "No longer listed here");
    }
  }
}

/**
 * @param {HTMLElement} standing
 * @param {string} text
 */
function replaceBadge(standing, text) {
  standing.querySelector(".badge").replaceWith(element("span", { class: "badge" }, text));
}

async function showForecasts() {
  const response = await request(document.querySelector("[data-forecasts]").dataset.forecasts);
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
// Browsers restore ticks by their place in the list, which a new experiment shifts.
for (const box of document.querySelectorAll("[name=experiment]")) box.checked = history.state?.includes(box.value);
allowComparison();
document.addEventListener("change", () => {
  history.replaceState([...document.querySelectorAll("[name=experiment]:checked")].map((box) => box.value), "");
  allowComparison();
});
document.addEventListener("disconnected", () => {
  for (const standing of document.querySelectorAll("[data-active]")) replaceBadge(standing, "Unknown");
});
poll(refresh);
