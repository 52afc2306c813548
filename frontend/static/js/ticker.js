/** The loop that moves a replay on. */

// A hidden tab gets no animation frames, and should carry on where it was.
const LONGEST_TICK_SECONDS = 0.25;

export class Ticker {
  running = false;
  #request = 0;
  #advance;

  /** @param {(seconds: number) => void} advance Gets the time since the frame before, and may call `stop`. */
  constructor(advance) {
    this.#advance = advance;
    document.addEventListener("access-ended", () => this.stop());
  }

  start() {
    this.stop();
    this.running = true;
    let before = performance.now();
    const tick = (now) => {
      const seconds = Math.min(Math.max(now - before, 0) / 1000, LONGEST_TICK_SECONDS);
      before = now;
      this.#request = requestAnimationFrame(tick);
      this.#advance(seconds);
    };
    this.#request = requestAnimationFrame(tick);
  }

  stop() {
    cancelAnimationFrame(this.#request);
    this.running = false;
  }
}
