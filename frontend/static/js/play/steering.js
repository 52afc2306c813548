/** Where the player wants to go: the keys that are down, or the place that a pointer holds. */

const DIRECTIONS = {
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  // By place on the keyboard, whatever the layout prints on them.
  KeyW: [0, 1],
  KeyS: [0, -1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
};

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key is neither a browser's shortcut nor meant for a field. A number is typed,
 * so its field leaves the arrows and letters to the game.
 */
export function isForTheGame({ target, ctrlKey, metaKey, altKey }) {
  return !ctrlKey && !metaKey && !altKey && !target.closest("input:not([type=number]), select, textarea, dialog");
}

/** Fires "change". */
export class Steering extends EventTarget {
  #keys = new Set();
  /** @type {{x: number, y: number} | null} */
  #goal = null;

  /** @param {import("../arena.js").Arena} arena */
  constructor(arena) {
    super();
    const { canvas } = arena;
    const changed = () => this.dispatchEvent(new Event("change"));
    const aim = ({ clientX, clientY }) => (this.#goal = arena.toWorld(clientX, clientY));

    document.addEventListener("keydown", (event) => {
      if (!DIRECTIONS[event.code] || !isForTheGame(event)) return;
      event.preventDefault();
      if (event.repeat) return;
      if (event.target.matches("input")) canvas.focus(); // which puts what was typed into effect
      this.#keys.add(event.code);
      changed();
    });
    document.addEventListener("keyup", ({ code }) => this.#keys.delete(code) && changed());
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      aim(event);
      changed();
    });
    // The page asks for the course at every step, so a move needs no message of its own.
    canvas.addEventListener("pointermove", (event) => this.#goal && aim(event));
    canvas.addEventListener("lostpointercapture", () => {
      this.#goal = null;
      changed();
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault()); // a long touch opens it
  }

  /** Forget what is held, as the page will not hear it being let go. */
  release() {
    this.#keys.clear();
    this.#goal = null;
  }

  /**
   * @param {{x: number, y: number}} place Where the prey is.
   * @param {number} radius A goal closer than this is approached gently.
   * @returns {{x: number, y: number}} A direction, at most 1 long.
   */
  course(place, radius) {
    const pressed = (axis) => [...this.#keys].reduce((sum, code) => sum + DIRECTIONS[code][axis], 0);
    const goal = this.#goal;
    const [x, y] = goal ? [(goal.x - place.x) / radius, (goal.y - place.y) / radius] : [pressed(0), pressed(1)];
    const length = Math.max(Math.hypot(x, y), 1);
    return { x: x / length, y: y / length };
  }
}
