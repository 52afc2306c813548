/** What part of the scene a replay shows. Teams that are side by side share one camera. */

import { poseAt } from "../episode.js";

const CLOSEST = 32;
const ZOOM_TO_FOLLOW = 2.5;

export class Camera {
  zoom = 1;
  following = false;
  /** The place in the middle, as shares of the scene's side, so that it suits scenes of any size. */
  #centre = { x: 0.5, y: 0.5 };

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom = Math.max(1, Math.min(this.zoom * factor, CLOSEST));
    this.panBy(0, 0);
  }

  /**
   * Move by shares of the scene's side, no further than its edges.
   * @param {number} x
   * @param {number} y
   */
  panBy(x, y) {
    const edge = 0.5 / this.zoom;
    const inside = (share) => Math.max(edge, Math.min(share, 1 - edge));
    this.#centre = { x: inside(this.#centre.x + x), y: inside(this.#centre.y + y) };
  }

  /** @param {boolean} following */
  follow(following) {
    this.following = following;
    if (following && this.zoom === 1) this.zoomBy(ZOOM_TO_FOLLOW);
  }

  reset() {
    this.following = false;
    this.zoomBy(0);
  }

  /**
   * @param {import("../episode.js").Episode} episode
   * @param {number} time
   * @param {number} robot The one to follow.
   * @returns {{x: number, y: number, zoom: number}}
   */
  aim(episode, time, robot) {
    const { size } = episode.scene;
    if (this.following) {
      const { x, y } = poseAt(episode, robot, time);
      this.#centre = { x: x / size, y: y / size };
    }
    return { x: this.#centre.x * size, y: this.#centre.y * size, zoom: this.zoom };
  }
}
