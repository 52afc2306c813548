/** Keeps a report true to the reader's choices and to the runs, without disturbing what they are looking at. */

import { element } from "../dom.js";
import { request, requestPage } from "../requests.js";

const RETRY_MS = 2000;

const form = document.getElementById("choices");
let newest = 0;

/** Fetch the page again, and take over the parts that have changed. */
export async function refreshReport() {
  const turn = ++newest;
  const page = await requestPage(location.href);
  await preloadFigures(page);
  if (turn !== newest || !form.isConnected) return;

  const [report, fresh] = [document, page].map((root) => root.getElementById("report"));
  const focused = document.activeElement.id;
  if (report.dataset.shape !== fresh.dataset.shape) {
    for (const fold of report.querySelectorAll("details[open]")) page.getElementById(fold.id)?.setAttribute("open", "");
    report.replaceWith(fresh);
  }
  for (const part of document.querySelectorAll("[data-live], #settings")) update(part, page.getElementById(part.id));
  document.getElementById(focused)?.focus({ preventScroll: true });
  await loadOpenTables();
}

/** Until the report is that of the reader's choices, it stays dimmed. */
async function showChoices() {
  form.parentElement.setAttribute("aria-busy", "true");
  try {
    await refreshReport();
    form.parentElement.removeAttribute("aria-busy");
  } catch (failure) {
    if (failure.isOutage) setTimeout(showChoices, RETRY_MS);
    else location.reload(); // to the page that says why
  }
}

function loadOpenTables() {
  return Promise.all([...document.querySelectorAll("details[open] > [data-table]")].map(loadTable));
}

function linkSingleFile() {
  const link = document.getElementById("single-file");
  if (link) link.search = location.search;
}

/**
 * @param {HTMLElement} part
 * @param {HTMLElement | null} fresh
 */
function update(part, fresh) {
  if (!fresh) return;
  if (part.dataset.table) part.dataset.table = fresh.dataset.table;
  else if (!part.isEqualNode(fresh)) keepingScroll(part, () => part.replaceChildren(...fresh.childNodes));
}

/**
 * @param {HTMLElement} part
 * @param {() => void} change
 */
function keepingScroll(part, change) {
  const { scrollLeft = 0, scrollTop = 0 } = part.querySelector(".scroll") ?? {};
  change();
  part.querySelector(".scroll")?.scrollTo(scrollLeft, scrollTop);
}

/**
 * A figure that is swapped in before it has arrived would make the page jump.
 * @param {Document} page
 */
function preloadFigures(page) {
  const inView = (picture) => !document.getElementById(picture.closest("details")?.id)?.matches(":not([open])");
  const preload = ({ children: [narrow, wide] }) => {
    const src = matchMedia(narrow.media).matches ? narrow.getAttribute("srcset") : wide.getAttribute("src");
    return element("img", { src }).decode();
  };
  return Promise.allSettled([...page.querySelectorAll("#report picture")].filter(inView).map(preload));
}

/** @param {HTMLElement} holder */
async function loadTable(holder) {
  const address = holder.dataset.table;
  if (holder.dataset.loaded === address) return;
  const response = await request(address).catch(() => null);
  if (!response) {
    holder.replaceChildren(element("p", { class: "notice error" }, "This table could not be loaded. Open it again to retry."));
    return;
  }
  const markup = await response.text();
  keepingScroll(holder, () => (holder.innerHTML = markup));
  holder.dataset.loaded = address;
}

document.addEventListener(
  "toggle",
  ({ target }) => {
    const holder = target.open && target.querySelector(":scope > [data-table]");
    if (holder) loadTable(holder);
  },
  true, // toggle does not bubble
);

document.addEventListener("reconnected", loadOpenTables);

linkSingleFile();
form.addEventListener("change", () => {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
  linkSingleFile();
  showChoices();
});

// A large study's zip takes many seconds to draw, during which a plain link would seem to do nothing.
document.getElementById("zip").addEventListener("click", async (event) => {
  event.preventDefault();
  const [link, status] = [event.currentTarget, document.getElementById("zip-status")];
  if (link.ariaBusy) return;
  [link.ariaBusy, status.textContent] = ["true", "Drawing every figure…"];
  const response = await request(link.href).catch(() => null);
  const name = response && link.download;
  if (name) element("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
  [link.ariaBusy, status.textContent] = [null, name ? "" : "It could not be made. Try again in a minute."];
});
