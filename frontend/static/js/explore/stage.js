/** One team's arena in a replay, with its caption, and what a pointer can do on it. */

import { Arena } from "../arena.js";
import { setText } from "../dom.js";
import { frameAt, resultOf } from "../episode.js";
import { worldOf } from "../worlds/index.js";

/**
 * @typedef {{prey: number, start: number, stop: number, strategy: string}} Hold
 *
 * @typedef {object} Annotations
 * @property {string} title Which team it is.
 * @property {number} number Which fresh episode it is.
 * @property {Record<string, string | number>} query What to ask for to get the same episode.
 * @property {Hold[]} holds
 * @property {string[]} roles For each predator, a digit for each frame.
 *
 * @typedef {import("../episode.js").Episode & Annotations} Replay
 */

const DRAG_PX = 5;
const ZOOM_PER_WHEEL_PX = 0.004;

export class Stage {
  /** @type {Replay | null} */
  replay = null;
  #root;

  /**
   * @param {HTMLElement} root
   * @param {import("./camera.js").Camera} camera
   * @param {{onPick: (robot: number | null) => void, onMove: () => void}} handlers
   */
  constructor(root, camera, { onPick, onMove }) {
    this.#root = root;
    const canvas = root.querySelector("canvas");
    const arena = (this.arena = new Arena(canvas));
    let grip = null;
    let dragged = false;

    canvas.addEventListener("pointerdown", (event) => {
      [grip, dragged] = [event, false];
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("lostpointercapture", () => (grip = null));
    canvas.addEventListener("pointermove", (event) => {
      canvas.classList.toggle("on-robot", arena.robotAt(event.clientX, event.clientY) !== null);
      if (!grip || camera.zoom === 1) return;
      dragged ||= Math.hypot(event.clientX - grip.clientX, event.clientY - grip.clientY) > DRAG_PX;
      if (!dragged) return;
      const [from, to] = [grip, event].map(({ clientX, clientY }) => arena.toWorld(clientX, clientY));
      const { size } = this.replay.scene;
      camera.follow(false);
      camera.panBy((from.x - to.x) / size, (from.y - to.y) / size);
      grip = event;
      onMove();
    });
    canvas.addEventListener("click", ({ clientX, clientY }) => dragged || onPick(arena.robotAt(clientX, clientY)));

    // A plain wheel still scrolls the page. A pinch on a trackpad arrives with the control key.
    const zoom = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      camera.zoomBy(Math.exp(-event.deltaY * ZOOM_PER_WHEEL_PX));
      onMove();
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
  }

  /** @returns {import("./sheet.js").Subject} */
  get subject() {
    const { replay, arena } = this;
    return { canvas: arena.canvas, title: replay.title, result: `Episode ${replay.number} · ${resultOf(replay)}` };
  }

  /** @param {Replay | null} replay */
  show(replay) {
    this.replay = replay;
    this.#root.hidden = !replay;
    if (!replay) return;
    const { result } = this.subject;
    setText(this.#root.querySelector("strong"), replay.title);
    setText(this.#root.querySelector("small"), result);
    this.arena.canvas.ariaLabel = `A pursuit. ${replay.title}. ${result}`;
  }

  /**
   * @param {number} time
   * @param {import("../arena.js").DrawOptions} options
   */
  draw(time, options) {
    const { replay } = this;
    const frame = frameAt(replay, time);
    const hold = replay.holds.find(({ start, stop }) => start <= frame && frame < stop);
    this.arena.draw(replay, Math.min(time, replay.frames - 1), options);
    this.arena.canvas.classList.toggle("zoomed", options.camera.zoom > 1);
    setText(this.#root.querySelector(".badge"), hold ? `${worldOf(replay).caught}: ${hold.strategy}` : "");
  }
}
