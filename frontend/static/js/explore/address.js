/** Keeps the page's address true to what is on the screen, so that a link or a reload shows the same. */

// Browsers refuse a page that rewrites its address many times a second, as dragging these would.
const DRAGGED = ["time", "generation"];
const REST_MS = 350;

let wanted = location.search;
let resting = false;

/** @param {Record<string, string | number>} query */
export function showInAddress(query) {
  wanted = `?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]))}`;
  if (withoutDragged(wanted) === withoutDragged(location.search)) writeAfterRest();
  else history.replaceState(null, "", wanted);
}

/** @param {string} search */
function withoutDragged(search) {
  return String([...new URLSearchParams(search)].filter(([name]) => !DRAGGED.includes(name)));
}

function writeAfterRest() {
  if (resting || wanted === location.search) return;
  history.replaceState(null, "", wanted);
  resting = true;
  setTimeout(() => {
    resting = false;
    writeAfterRest();
  }, REST_MS);
}
