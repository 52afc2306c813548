/**
 * Whether what a page shows is still true: whether the server answers, and whether its reader still has access.
 * Its markup is parts/contact.html.
 *
 * `document` gets the events "disconnected", "reconnected" and "access-ended".
 */

import { setText } from "./dom.js";
import { RequestFailure, request } from "./requests.js";

const POLL_MS = 2000;
// A socket hears by itself that access has ended, but not that the database is down.
const POLL_BESIDE_A_SOCKET_MS = 5000;
const PATIENCE_MS = 10_000;
const CONNECTION_LOST = "The connection to the server was lost. Reconnecting…";

const notice = /** @type {HTMLElement} */ (document.getElementById("connection-lost"));
const ending = /** @type {HTMLTemplateElement | null} */ (document.getElementById("access-ended"));

/** @type {Map<"requests" | "socket", string>} */
const troubles = new Map();
let ended = false;

export function isDisconnected() {
  return troubles.size > 0;
}

/** @param {boolean} lost */
export function reportSocket(lost) {
  report("socket", lost ? CONNECTION_LOST : "");
}

/**
 * Run `task` again and again while the page is in view. The page says so for as long as it fails.
 * @param {(signal: AbortSignal) => Promise<void>} task
 * @param {number} [intervalMs]
 */
export async function poll(task, intervalMs = POLL_MS) {
  while (!ended) {
    await rest(intervalMs);
    if (!document.hidden && !ended) await attempt(task);
  }
}

/** Keep asking whether the reader may still see the experiment, if this page is about one. */
export function watchAccess() {
  if (!ending) return;
  poll(askForAccess, document.querySelector("[data-socket]") ? POLL_BESIDE_A_SOCKET_MS : POLL_MS);
}

/** @returns {Promise<boolean>} False also when the server cannot say. */
export async function accessHasEnded() {
  if (!ended) await attempt(askForAccess);
  return ended;
}

/** @param {AbortSignal} signal */
async function askForAccess(signal) {
  if (!ending?.dataset.source) return;
  const { access } = await (await request(ending.dataset.source, { signal })).json();
  if (access || ended) return;
  ended = true;
  document.dispatchEvent(new Event("access-ended"));
  document.querySelector("main")?.replaceChildren(ending.content);
  notice.hidden = true;
}

/** @param {(signal: AbortSignal) => Promise<void>} task */
async function attempt(task) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    await task(signal);
    report("requests", "");
  } catch (error) {
    if (!(error instanceof RequestFailure || signal.aborted)) throw error;
    report("requests", explanationOf(error));
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
function explanationOf(error) {
  if (!(error instanceof RequestFailure) || error.kind === "unreachable") return CONNECTION_LOST;
  return `${error.message} This page is not up to date.`;
}

/**
 * @param {"requests" | "socket"} source
 * @param {string} trouble Empty once it is over.
 */
function report(source, trouble) {
  if (ended) return;
  const before = isDisconnected();
  if (trouble) troubles.set(source, trouble);
  else troubles.delete(source);
  setText(notice, troubles.get("requests") ?? troubles.get("socket") ?? "");
  notice.hidden = !isDisconnected();
  document.documentElement.classList.toggle("disconnected", isDisconnected());
  if (before !== isDisconnected()) document.dispatchEvent(new Event(before ? "reconnected" : "disconnected"));
}

/**
 * @param {number} ms
 * @returns {Promise<void>} Sooner if the page comes into view, when it may be long out of date.
 */
async function rest(ms) {
  const over = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, ms);
    document.addEventListener("visibilitychange", resolve, { signal: over.signal });
  });
  over.abort();
}

// An outage can fall between two polls, and whoever it failed waits for "reconnected".
if (ending) document.addEventListener("unreachable", () => report("requests", CONNECTION_LOST));
