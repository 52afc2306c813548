/** What a scene has besides robots: its outline, and the discs and walls that stand in it. */

import { TURN } from "./episode.js";

/**
 * @typedef {import("./pen.js").Pen} Pen
 *
 * @typedef {object} Scene
 * @property {number} size The side, or a round arena's diameter.
 * @property {boolean} walls Whether the outline stops robots.
 * @property {"square" | "round" | "wrapped"} [shape]
 * @property {[x: number, y: number, radius: number][]} [discs]
 * @property {[x1: number, y1: number, x2: number, y2: number][]} [segments] Inner walls.
 */

const GRID_CELLS = 10;
const WALL_PX = 2.5;

/**
 * @param {Scene} scene
 * @returns {(path: CanvasPath) => void}
 */
export function outlineOf({ shape, size }) {
  return (path) => (shape === "round" ? path.arc(size / 2, size / 2, size / 2, 0, TURN) : path.rect(0, 0, size, size));
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {boolean} detailed False for a thumbnail.
 */
export function drawFloor(pen, scene, detailed) {
  pen.shape({ fill: "--arena" }, outlineOf(scene));
  if (!detailed) return;
  const { size } = scene;
  pen.within(outlineOf(scene), () => {
    pen.shape({ stroke: "--arena-grid", width: 1 }, (path) => {
      for (let line = 1; line < GRID_CELLS; line++) {
        const offset = (line * size) / GRID_CELLS;
        path.moveTo(offset, 0);
        path.lineTo(offset, size);
        path.moveTo(0, offset);
        path.lineTo(size, offset);
      }
    });
  });
}

/**
 * An edge that robots can cross is dashed.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {boolean} detailed
 */
export function drawOutline(pen, scene, detailed) {
  const edge = scene.walls ? { width: WALL_PX } : { dash: [6, 5] };
  pen.shape(detailed ? { stroke: "--line-strong", ...edge } : { stroke: "--line", width: 1 }, outlineOf(scene));
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {boolean} detailed
 */
export function drawObstacles(pen, { discs = [], segments = [] }, detailed) {
  const width = detailed ? WALL_PX : 1;
  // Outlines first, so that discs which overlap are drawn as one shape.
  for (const [x, y, radius] of discs) pen.circle({ x, y }, radius, { stroke: "--line-strong", width });
  for (const [x, y, radius] of discs) pen.circle({ x, y }, radius, { fill: "--line" });
  pen.shape({ stroke: "--line-strong", width: 1.4 * width }, (path) => {
    for (const [x1, y1, x2, y2] of segments) {
      path.moveTo(x1, y1);
      path.lineTo(x2, y2);
    }
  });
}
