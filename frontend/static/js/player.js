/** Plays episodes one after another, from plain data. Its markup is parts/player.html. */

import { Arena } from "./arena.js";
import { setText } from "./dom.js";
import { resultOf } from "./episode.js";
import { number } from "./format.js";
import { schedule } from "./schedule.js";
import { Ticker } from "./ticker.js";
import { keyOf, worldOf } from "./worlds/index.js";

/** @typedef {import("./episode.js").Episode & {generation: number, label: string}} Episode */

const SECONDS_ON_THE_LAST_FRAME = 1.2;

export class Player {
  /** @type {Episode[]} */
  #playlist = [];
  /** @type {Episode | null} */
  #episode = null;
  /** @type {import("./schedule.js").Schedule} */
  #schedule;
  #time = 0;
  #secondsAtTheEnd = 0;
  #ticker = new Ticker((seconds) => this.#advance(seconds));
  #arena;
  #part;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#part = (name) => root.querySelector(`[data-player="${name}"]`);
    this.#arena = new Arena(this.#part("canvas"));
    this.#part("toggle").addEventListener("click", () => (this.#ticker.running ? this.pause() : this.play()));
    this.#part("next").addEventListener("click", () => this.#moveOn());
    this.#part("time").addEventListener("input", ({ target }) => this.seek(target.valueAsNumber));
  }

  /**
   * Play these in turn, once the episode being shown has ended. A final team that comes or goes does not wait for that.
   * @param {Episode[]} episodes
   */
  offer(episodes) {
    this.#playlist = episodes;
    const [first] = episodes;
    if (!first) return;
    if (this.#episode) {
      if (finalGenerationOf(first) !== finalGenerationOf(this.#episode)) this.show(first);
      return;
    }
    this.#part("waiting").hidden = true;
    this.#part("controls").disabled = false;
    this.#moveOn();
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.play();
  }

  /**
   * Break off the episode being shown, for one of those that were offered.
   * @param {Episode} episode
   */
  show(episode) {
    this.#episode = episode;
    this.#schedule = schedule(episode);
    const team = titleOf(episode);
    const result = resultOf(episode);
    setText(this.#part("title"), team);
    setText(this.#part("result"), result);
    setText(this.#part("note"), "");
    setText(this.#part("key"), keyOf(episode));
    this.#part("canvas").ariaLabel = `A pursuit. ${team}: ${result}`;
    this.#part("time").max = episode.frames - 1;
    this.seek(0);
  }

  play() {
    this.#ticker.start();
    this.#labelToggle();
  }

  pause() {
    this.#ticker.stop();
    this.#labelToggle();
  }

  /** @param {number} time A frame number. */
  seek(time) {
    this.#time = time;
    this.#secondsAtTheEnd = 0;
    this.#draw();
  }

  #labelToggle() {
    const playing = this.#ticker.running;
    this.#part("toggle").ariaLabel = playing ? "Freeze the episode" : "Play the episode";
    this.#part("toggle").firstElementChild.className = `icon ${playing ? "pause" : "play"}`;
  }

  /** @param {number} seconds */
  #advance(seconds) {
    const last = this.#episode.frames - 1;
    if (this.#time >= last) {
      this.#secondsAtTheEnd += seconds;
      if (this.#secondsAtTheEnd > SECONDS_ON_THE_LAST_FRAME) this.#moveOn();
      return;
    }
    const time = this.#time + seconds * this.#schedule.rate;
    const skip = this.#schedule.skips.find(({ from }) => this.#time < from && from <= time);
    if (skip) {
      const skipped = `${number(skip.to - skip.from)} ${worldOf(this.#episode).step}s`;
      setText(this.#part("note"), `Skipped ${skipped} of a hold`);
    }
    this.seek(Math.min(skip?.to ?? time, last));
  }

  #moveOn() {
    // The same episode may have arrived twice: in the page, and again with the result.
    const place = this.#playlist.findIndex((episode) => this.#episode && titleOf(episode) === titleOf(this.#episode));
    this.show(this.#playlist[(place + 1) % this.#playlist.length]);
  }

  #draw() {
    const frame = Math.floor(this.#time);
    this.#arena.draw(this.#episode, this.#time);
    this.#part("time").value = frame;
    setText(this.#part("clock"), `${worldOf(this.#episode).step} ${frame} / ${this.#episode.frames - 1}`);
  }
}

/**
 * @param {Episode} episode
 * @returns {boolean}
 */
function isFinal({ label }) {
  return label !== "latest";
}

/**
 * @param {Episode} episode
 * @returns {number | null} Null unless it is an episode of a final team.
 */
function finalGenerationOf(episode) {
  return isFinal(episode) ? episode.generation : null;
}

/**
 * @param {Episode} episode
 * @returns {string}
 */
function titleOf(episode) {
  const { generation, label } = episode;
  if (isFinal(episode)) return `Final team, ${label} episode`;
  return generation ? `Champion after ${number(generation)} generation${generation > 1 ? "s" : ""}` : "Before evolution";
}
