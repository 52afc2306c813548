/** Draws one moment of an episode on a canvas. It has no clock: see player.js. */

import { channelAt, frameAt, isPrey, poseAt, robotColour, robotsOf } from "./episode.js";
import { Pen } from "./pen.js";
import { worldOf } from "./worlds/index.js";

/**
 * @typedef {import("./episode.js").Episode} Episode
 *
 * @typedef {object} DrawOptions
 * @property {{x: number, y: number, zoom: number}} [camera] The whole scene, unless given.
 * @property {number | null} [selected] A robot to single out.
 * @property {number} [trail] How many frames of its path each robot leaves behind.
 */

const TRAIL_SHADES = 8;
const GRID_CELLS = 10;
const SMALLEST_DETAILED_PX = 120;
// In a very large arena, a body drawn to scale would vanish.
const SMALLEST_BODY_PX = 3;
const SMALLEST_TARGET_PX = 18;

export class Arena {
  #pen;
  /** @type {[Episode, number, DrawOptions] | null} */
  #shown = null;

  /** @param {HTMLCanvasElement} canvas Give it its size in CSS, as the class "arena" does. */
  constructor(canvas) {
    this.canvas = canvas;
    this.#pen = new Pen(canvas, () => this.#shown && this.draw(...this.#shown));
  }

  /**
   * @param {Episode} episode
   * @param {number} time A frame number, which may have a fraction.
   * @param {DrawOptions} [options]
   */
  draw(episode, time, options = {}) {
    this.#shown = [episode, time, options];
    const pen = this.#pen;
    const world = worldOf(episode);
    const { size } = episode.scene;
    const { camera, selected = null, trail = world.trail } = options;
    const { x, y, zoom } = camera ?? { x: size / 2, y: size / 2, zoom: 1 };
    if (!pen.begin(x, y, (size * (1 + 2 * world.margin)) / zoom)) return;

    const robots = robotsOf(episode);
    const poses = robots.map((robot) => poseAt(episode, robot, time));
    const radius = Math.max(episode.scene.radius, SMALLEST_BODY_PX * pen.pixel);
    const moment = { episode, time, poses, radius };
    if (pen.side < SMALLEST_DETAILED_PX) return this.#drawMiniature(moment, trail);

    this.#drawFloor(size);
    world.drawScene(pen, moment);
    for (const robot of robots) this.#drawTrail(moment, robot, trail);
    for (const robot of robots) pen.at(poses[robot], radius, () => world.drawBody(pen, moment, robot));
    if (selected !== null) {
      pen.circle(poses[selected], radius * world.extent + 4 * pen.pixel, { stroke: "--text", dash: [4, 3] });
    }
    for (const robot of robots) this.#drawLabel(moment, robot);
    this.#drawScale(episode.scene.unit);
  }

  /**
   * @param {number} clientX
   * @param {number} clientY
   * @returns {{x: number, y: number}} The place in the scene under a pointer.
   */
  toWorld(clientX, clientY) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return this.#pen.toWorld(clientX - left, clientY - top);
  }

  /**
   * @param {number} clientX
   * @param {number} clientY
   * @returns {number | null} The robot under a pointer, or near enough for a finger.
   */
  robotAt(clientX, clientY) {
    if (!this.#shown) return null;
    const [episode, time] = this.#shown;
    const point = this.toWorld(clientX, clientY);
    const distances = robotsOf(episode)
      .map((robot) => poseAt(episode, robot, time))
      .map(({ x, y }) => Math.hypot(x - point.x, y - point.y));
    const nearest = Math.min(...distances);
    const reach = Math.max(episode.scene.radius * worldOf(episode).extent, SMALLEST_TARGET_PX * this.#pen.pixel);
    return nearest <= reach ? distances.indexOf(nearest) : null;
  }

  /**
   * A thumbnail has room only for paths and dots.
   * @param {import("./worlds/index.js").Moment} moment
   * @param {number} trail
   */
  #drawMiniature(moment, trail) {
    const { episode, poses, radius } = moment;
    this.#pen.square(episode.scene.size, { fill: "--arena", stroke: "--line", width: 1 });
    for (const robot of robotsOf(episode)) this.#drawTrail(moment, robot, trail, 1.25);
    for (const robot of robotsOf(episode)) this.#pen.circle(poses[robot], radius, { fill: robotColour(episode, robot) });
  }

  /** @param {number} size */
  #drawFloor(size) {
    this.#pen.square(size, { fill: "--arena" });
    this.#pen.shape({ stroke: "--arena-grid", width: 1 }, (path) => {
      for (let line = 1; line < GRID_CELLS; line++) {
        const offset = (line * size) / GRID_CELLS;
        path.moveTo(offset, 0);
        path.lineTo(offset, size);
        path.moveTo(0, offset);
        path.lineTo(size, offset);
      }
    });
  }

  /**
   * A path that fades with age, as a few strokes of one shade each.
   * @param {import("./worlds/index.js").Moment} moment
   * @param {number} robot
   * @param {number} length
   * @param {number} [width]
   */
  #drawTrail({ episode, time, poses }, robot, length, width = 2) {
    const now = frameAt(episode, time);
    const frames = Math.min(length, now + 1);
    const start = (shade) => now + 1 - Math.round(frames * (1 - shade / TRAIL_SHADES));
    for (let shade = 0; frames > 0 && shade < TRAIL_SHADES; shade++) {
      const alpha = 0.1 + (0.55 * shade) / TRAIL_SHADES;
      this.#pen.shape({ stroke: robotColour(episode, robot), width, alpha }, (path) => {
        const end = start(shade + 1);
        for (let frame = start(shade); frame <= Math.min(end, now); frame++) {
          path.lineTo(episode.x[robot][frame], episode.y[robot][frame]);
        }
        if (end > now) path.lineTo(poses[robot].x, poses[robot].y);
      });
    }
  }

  /**
   * Numbers and words, so that nothing depends on colour alone.
   * @param {import("./worlds/index.js").Moment} moment
   * @param {number} robot
   */
  #drawLabel({ episode, time, poses, radius }, robot) {
    const pen = this.#pen;
    const world = worldOf(episode);
    const { left, top } = pen.toScreen(poses[robot]);
    const radiusPx = radius / pen.pixel;
    const clearPx = radiusPx * world.extent + 14;
    const outside = top - clearPx < 10 ? top + clearPx : top - clearPx;
    if (isPrey(episode, robot)) {
      if (channelAt(episode, "caught", robot, time)) pen.tag(world.caught, left, outside);
    } else if (world.extent === 1 && radiusPx >= 10) {
      pen.text(`${robot + 1}`, left, top, { colour: "--on-accent", size: Math.min(radiusPx * 0.9 + 2, 18) });
    } else {
      pen.text(`${robot + 1}`, left, (outside * 3 + top) / 4, { colour: "--muted" });
    }
  }

  /** @param {string} unit */
  #drawScale(unit) {
    const pen = this.#pen;
    const longest = (pen.side * pen.pixel) / 6;
    const power = 10 ** Math.floor(Math.log10(longest));
    const length = power * [5, 2, 1].find((digit) => digit * power <= longest);
    const [left, top] = [pen.side * 0.07, pen.side * 0.935];
    const start = pen.toWorld(left, top);
    pen.shape({ stroke: "--muted" }, (path) => {
      path.moveTo(start.x, start.y);
      path.lineTo(start.x + length, start.y);
    });
    pen.text(`${length} ${unit}`, left + length / pen.pixel / 2, top - 9, { colour: "--muted", weight: 400 });
  }
}
