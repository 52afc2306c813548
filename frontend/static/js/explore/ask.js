/** Asking the server for something that it may first have to simulate. */

import { setText } from "../dom.js";
import { RequestFailure, request } from "../requests.js";

const STILL_WORKING = 202;
// A key held on a slider changes the question many times a second, and only the last is worth simulating.
const SETTLING_MS = 250;

/**
 * The server holds each request for a while, so asking again at once is no busy loop.
 * @param {string} url
 * @param {Record<string, string | number>} query
 * @param {AbortSignal} signal
 * @param {HTMLElement} notice Says so while the server compiles.
 * @returns {Promise<Response>}
 */
async function ask(url, query, signal, notice) {
  let response;
  do {
    response = await request(url, { query, signal });
    const compiling = response.headers.has("X-Compiling") ? await response.text() : "";
    signal.throwIfAborted();
    setText(notice, compiling);
    notice.hidden = !compiling;
  } while (response.status === STILL_WORKING);
  return response;
}

/**
 * A part of the page that loads its content. It shows that it is busy or why it failed, and only its latest
 * task gets to finish.
 */
export class Loader {
  #root;
  #controller = new AbortController();
  #retry = () => {};

  /** @param {HTMLElement} root Holds the markup of explore/problem.html. */
  constructor(root) {
    this.#root = root;
    root.querySelector(".problem button").addEventListener("click", () => this.#retry());
    document.addEventListener("reconnected", () => root.querySelector(".problem").hidden || this.#retry());
  }

  /** @param {(ask: (url: string, query: object) => Promise<Response>) => Promise<void>} task */
  async run(task) {
    const impatient = this.#root.ariaBusy === "true";
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    const problem = this.#root.querySelector(".problem");
    this.#root.ariaBusy = "true";
    this.#retry = () => this.run(task);
    try {
      if (impatient) await new Promise((resolve) => setTimeout(resolve, SETTLING_MS));
      await task((url, query) => ask(url, query, signal, this.#root.querySelector(".compiling")));
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof RequestFailure)) throw error;
      problem.querySelector("span").textContent = error.message;
      problem.hidden = false;
      this.#root.querySelector(".compiling").hidden = true;
    } finally {
      if (!signal.aborted) this.#root.ariaBusy = "false";
    }
  }

  cancel() {
    this.#controller.abort();
    this.#root.ariaBusy = "false";
    for (const notice of this.#root.querySelectorAll(".problem, .compiling")) notice.hidden = true;
  }
}
