/** The time of a replay. It fires "tick" whenever the time or the playing changes. */

// A hidden tab gets no animation frames, and should carry on where it was.
const LONGEST_TICK_SECONDS = 0.25;

export class Clock extends EventTarget {
  /** A frame number, which may have a fraction. */
  time = 0;
  /** The last frame. */
  end = 0;
  /** Frames a second. */
  rate = 1;
  playing = false;
  #request = 0;

  play() {
    cancelAnimationFrame(this.#request);
    this.playing = true;
    let before = performance.now();
    const tick = (now) => {
      const seconds = Math.min(Math.max(now - before, 0) / 1000, LONGEST_TICK_SECONDS);
      const time = this.time + seconds * this.rate;
      before = now;
      this.playing = time < this.end;
      if (this.playing) this.#request = requestAnimationFrame(tick);
      this.seek(time);
    };
    this.#request = requestAnimationFrame(tick);
    this.seek(this.time < this.end ? this.time : 0);
  }

  pause() {
    cancelAnimationFrame(this.#request);
    this.playing = false;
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
