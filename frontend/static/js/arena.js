/** Draws one moment of an episode on a canvas. It has no clock: see player.js. */

import { channelAt, frameAt, isPrey, poseAt, robotColour, robotsOf, shortest } from "./episode.js";
import { drawFloor, drawObstacles, drawOutline, outlineOf } from "./floor.js";
import { number } from "./format.js";
import { Pen } from "./pen.js";
import { drawSignalKey, drawSignals, signalReachPx } from "./signals.js";
import { worldOf } from "./worlds/index.js";

/**
 * @typedef {import("./episode.js").Episode} Episode
 *
 * @typedef {object} DrawOptions
 * @property {{x: number, y: number, zoom: number}} [camera] The whole scene, unless given.
 * @property {number | null} [selected] A robot to single out.
 * @property {number} [trail] How many frames of its path each robot leaves behind.
 * @property {(pen: Pen) => void} [overlay] Draws on top, in the scene's units.
 */

const TRAIL_SHADES = 8;
const SMALLEST_DETAILED_PX = 120;
// In a very large arena, a body drawn to scale would vanish.
const SMALLEST_BODY_PX = 3;
const SMALLEST_TARGET_PX = 18;
// A wrapped arena and the eight copies that meet it, in sides.
const TILES = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => ({ x, y })));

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
    const { scene } = episode;
    const { size } = scene;
    const { camera, selected = null, trail = world.trail, overlay } = options;
    const { x, y, zoom } = camera ?? { x: size / 2, y: size / 2, zoom: 1 };
    if (!pen.begin(x, y, (size * (1 + 2 * world.margin)) / zoom)) return;

    const poses = robotsOf(episode).map((robot) => poseAt(episode, robot, time));
    const radius = Math.max(scene.radius, SMALLEST_BODY_PX * pen.pixel);
    const moment = { episode, time, poses, radius };
    const detailed = pen.side >= SMALLEST_DETAILED_PX;
    const layers = detailed ? this.#layers(moment, trail, selected) : this.#miniatureLayers(moment, trail);
    if (scene.shape !== "wrapped") {
      for (const layer of layers) layer();
    } else if (zoom > 1 || x !== size / 2 || y !== size / 2) {
      // The floor goes on without end, so a camera follows a robot over an edge without a jump.
      this.#drawTiled(size, layers);
    } else {
      pen.within(outlineOf(scene), () => this.#drawTiled(size, layers));
    }
    if (detailed) {
      this.#drawScale(scene.unit);
      drawSignalKey(pen, episode);
    }
    overlay?.(pen);
  }

  /** @returns {number} The length of a screen pixel in the scene. */
  get pixel() {
    return this.#pen.pixel;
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
      .map(({ x, y }) => Math.hypot(shortest(episode.scene, x - point.x), shortest(episode.scene, y - point.y)));
    const nearest = Math.min(...distances);
    const reach = Math.max(episode.scene.radius * worldOf(episode).extent, SMALLEST_TARGET_PX * this.#pen.pixel);
    return nearest <= reach ? distances.indexOf(nearest) : null;
  }

  /**
   * @param {import("./worlds/index.js").Moment} moment
   * @param {number} trail
   * @param {number | null} selected
   * @returns {(() => void)[]} From the floor up.
   */
  #layers(moment, trail, selected) {
    const pen = this.#pen;
    const { episode, poses, radius } = moment;
    const world = worldOf(episode);
    const ofEachRobot = (draw) => () => robotsOf(episode).forEach(draw);
    const ring = radius * world.extent + (signalReachPx(episode, selected) + 4) * pen.pixel;
    return [
      () => drawFloor(pen, episode.scene, true),
      () => drawOutline(pen, episode.scene, true),
      () => drawObstacles(pen, episode.scene, true),
      () => world.drawScene(pen, moment),
      ofEachRobot((robot) => this.#drawTrail(moment, robot, trail)),
      ofEachRobot((robot) => drawSignals(pen, moment, robot)),
      ofEachRobot((robot) => pen.at(poses[robot], radius, () => world.drawBody(pen, moment, robot))),
      () => selected !== null && pen.circle(poses[selected], ring, { stroke: "--text", dash: [4, 3] }),
      ofEachRobot((robot) => this.#drawLabel(moment, robot)),
    ];
  }

  /**
   * A thumbnail has room only for obstacles, paths and dots.
   * @param {import("./worlds/index.js").Moment} moment
   * @param {number} trail
   * @returns {(() => void)[]}
   */
  #miniatureLayers(moment, trail) {
    const pen = this.#pen;
    const { episode, poses, radius } = moment;
    const robots = robotsOf(episode);
    return [
      ...[drawFloor, drawOutline, drawObstacles].map((draw) => () => draw(pen, episode.scene, false)),
      ...robots.map((robot) => () => this.#drawTrail(moment, robot, trail, 1.25)),
      ...robots.map((robot) => () => pen.circle(poses[robot], radius, { fill: robotColour(episode, robot) })),
    ];
  }

  /**
   * What juts out over one edge of a wrapped arena comes in by the opposite one.
   * @param {number} size
   * @param {(() => void)[]} layers
   */
  #drawTiled(size, layers) {
    for (const layer of layers) {
      for (const { x, y } of TILES) this.#pen.shifted({ x: x * size, y: y * size }, layer);
    }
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
        let last = null;
        const reach = (x, y) => {
          // A step over an edge is drawn from beyond that edge, and not across the arena.
          const from = last && { x: x - shortest(episode.scene, x - last.x), y: y - shortest(episode.scene, y - last.y) };
          if (from && Math.hypot(from.x - last.x, from.y - last.y) > episode.scene.size / 2) path.moveTo(from.x, from.y);
          path.lineTo(x, y);
          last = { x, y };
        };
        for (let frame = start(shade); frame <= Math.min(end, now); frame++) {
          reach(episode.x[robot][frame], episode.y[robot][frame]);
        }
        if (end > now) reach(poses[robot].x, poses[robot].y);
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
    const clearPx = radiusPx * world.extent + signalReachPx(episode, robot) + 14;
    const outside = top - clearPx < 10 ? top + clearPx : top - clearPx;
    const beside = outside + 5 * Math.sign(top - outside);
    const speed = episode.scene.speeds?.[robot];
    const pace = speed === undefined ? "" : `${number(speed)}×`;
    if (isPrey(episode, robot)) {
      if (channelAt(episode, "caught", robot, time)) pen.tag(world.caught, left, outside);
    } else if (world.extent === 1 && radiusPx >= 10) {
      pen.text(`${robot + 1}`, left, top, { colour: "--on-accent", size: Math.min(radiusPx * 0.9 + 2, 18) });
      pen.text(pace, left, beside, { colour: "--muted", weight: 400 });
    } else {
      pen.text(`${robot + 1}${pace && ` · ${pace}`}`, left, beside, { colour: "--muted" });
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
