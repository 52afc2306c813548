/** Keeps the page's address true to what is on the screen, so that a link or a reload shows the same. */

// Browsers refuse a page that rewrites its address many times a second, as dragging the timeline would.
const REST_MS = 350;

let wanted = location.search;
let resting = false;

/** @param {Record<string, string | number>} query */
export function showInAddress(query) {
  wanted = `?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]))}`;
  write();
}

function write() {
  if (resting || wanted === location.search) return;
  history.replaceState(null, "", wanted);
  resting = true;
  setTimeout(() => {
    resting = false;
    write();
  }, REST_MS);
}
