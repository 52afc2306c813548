/** The time of a replay. It fires "tick" whenever the time or the playing changes. */

import { Ticker } from "../ticker.js";

export class Clock extends EventTarget {
  /** A frame number, which may have a fraction. */
  time = 0;
  /** The last frame. */
  end = 0;
  /** Frames a second. */
  rate = 1;
  #ticker = new Ticker((seconds) => {
    const time = this.time + seconds * this.rate;
    if (time >= this.end) this.#ticker.stop();
    this.seek(time);
  });

  get playing() {
    return this.#ticker.running;
  }

  play() {
    this.#ticker.start();
    this.seek(this.time < this.end ? this.time : 0);
  }

  pause() {
    this.#ticker.stop();
    this.seek(this.time);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.max(0, Math.min(time, this.end));
    this.dispatchEvent(new Event("tick"));
  }

  /**
   * Stop on a whole frame.
   * @param {number} time
   */
  stopAt(time) {
    this.pause();
    this.seek(Math.floor(time));
  }
}
