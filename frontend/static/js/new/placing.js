/** Where things stand on the preview's floor. A disc is [x, y, radius], and a wall [x1, y1, x2, y2]. */

import { shortest, TURN } from "../episode.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{size: number, radius: number, shape?: string, discs?: number[][], segments?: number[][]}} Floor
 */

const GOLDEN_ANGLE = TURN * 0.381966;
const PLACES_TRIED = 400;

/**
 * The place nearest to a wish that leaves this much room all round, or the wish itself on a crowded floor.
 * @param {Floor} floor
 * @param {Point} wish
 * @param {number} room
 * @returns {Point}
 */
export function freePlace(floor, wish, room) {
  for (let index = 0; index < PLACES_TRIED; index++) {
    const place = onSpiral(wish, index, floor.size * Math.sqrt(index / PLACES_TRIED));
    if (clearance(floor, place) >= room) return place;
  }
  return wish;
}

/**
 * @param {Point} centre
 * @param {number} index Places with consecutive numbers spread evenly round the centre.
 * @param {number} distance
 * @returns {Point}
 */
export function onSpiral({ x, y }, index, distance) {
  return { x: x + distance * Math.cos(index * GOLDEN_ANGLE), y: y + distance * Math.sin(index * GOLDEN_ANGLE) };
}

/**
 * @param {number[]} numbers A disc or a wall.
 * @returns {Point[]} The centre, or both ends.
 */
export function pointsOf([x = 0, y = 0, toX = 0, toY]) {
  return toY === undefined ? [{ x, y }] : [{ x, y }, { x: toX, y: toY }];
}

/**
 * @param {Floor} floor
 * @param {Point} place
 * @returns {number} To the edge or the nearest obstacle.
 */
function clearance(floor, { x, y }) {
  const half = floor.size / 2;
  const outward = [x - half, y - half].map(Math.abs);
  const toDiscs = (floor.discs ?? []).map(
    ([discX = 0, discY = 0, radius = 0]) => Math.hypot(shortest(floor, x - discX), shortest(floor, y - discY)) - radius,
  );
  const toWalls = (floor.segments ?? []).map(([fromX = 0, fromY = 0, toX = 0, toY = 0]) => {
    const [across, up] = [toX - fromX, toY - fromY];
    const along = ((x - fromX) * across + (y - fromY) * up) / (across ** 2 + up ** 2 || 1);
    const share = Math.min(Math.max(along, 0), 1);
    return Math.hypot(x - fromX - share * across, y - fromY - share * up);
  });
  const toEdge = half - (floor.shape === "round" ? Math.hypot(...outward) : Math.max(...outward));
  return Math.min(toEdge, ...toDiscs, ...toWalls);
}
