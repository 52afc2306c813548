/** The parts by which a disc or a wall is held, and what pulling one does to its numbers. */

import { freePlace, pointsOf } from "./placing.js";

/**
 * @typedef {import("./placing.js").Point} Point
 * @typedef {import("./placing.js").Floor} Floor
 * @typedef {"discs" | "segments"} Family
 *
 * @typedef {object} Grip
 * @property {string} name To follow the obstacle's own. Empty for the one that moves all of it.
 * @property {(numbers: number[]) => Point} place
 * @property {(numbers: number[], pull: Point, floor: Floor) => number[]} pulled
 */

/** @type {Grip} */
const BODY = {
  name: "",
  place(numbers) {
    const points = pointsOf(numbers);
    const mean = (/** @type {"x" | "y"} */ axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    return { x: mean("x"), y: mean("y") };
  },
  pulled: (numbers, pull, floor) => shifted(numbers, pull, floor),
};

/** @type {Grip} */
const RIM = {
  name: "radius",
  place: ([x = 0, y = 0, radius = 0]) => ({ x: x + radius, y }),
  pulled([x = 0, y = 0, radius = 0], pull, floor) {
    const widest = floor.size / (floor.shape === "wrapped" ? 4 : 2);
    const wanted = pull.x ? radius + pull.x : radius + pull.y;
    return [x, y, within(wanted, gridOf(floor), widest)];
  },
};

/**
 * @param {string} name
 * @param {number} first Where its x is among a wall's numbers.
 * @returns {Grip}
 */
function endOf(name, first) {
  const own = (/** @type {number[]} */ numbers) => numbers.slice(first, first + 2);
  return {
    name,
    place: (numbers) => BODY.place(own(numbers)),
    pulled: (numbers, pull, floor) => numbers.toSpliced(first, 2, ...shifted(own(numbers), pull, floor)),
  };
}

/** @type {Record<Family, {noun: string, columns: string[], grips: Grip[]}>} */
export const FAMILIES = {
  discs: { noun: "Disc", columns: ["x", "y", "radius"], grips: [BODY, RIM] },
  segments: {
    noun: "Wall",
    columns: ["x1", "y1", "x2", "y2"],
    grips: [BODY, endOf("first end", 0), endOf("second end", 2)],
  },
};

/**
 * @param {Floor} floor
 * @returns {number} What a pull is rounded to: 5 mm in the usual arena.
 */
export function gridOf({ size }) {
  return 10 ** Math.floor(Math.log10(size / 100)) / (size < 500 ? 1 : 2);
}

/**
 * @param {Family} family
 * @param {Floor} floor
 * @returns {number[]} A new obstacle of a handy size, in a free place.
 */
export function newObstacle(family, floor) {
  const snap = (/** @type {number} */ length) => Math.round(length / gridOf(floor)) * gridOf(floor);
  const reach = snap(floor.size / (family === "discs" ? 20 : 10));
  const wish = { x: floor.size * 0.3, y: floor.size * 0.5 };
  const place = freePlace(floor, wish, reach + floor.size / 20);
  const [x, y] = [snap(place.x), snap(place.y)];
  return family === "discs" ? [x, y, reach] : [x, y - reach, x, y + reach];
}

/**
 * Move a point, a disc or a whole wall as far as the floor allows.
 * @param {number[]} numbers
 * @param {Point} pull
 * @param {Floor} floor
 * @returns {number[]}
 */
function shifted(numbers, pull, { size }) {
  const points = pointsOf(numbers);
  const allowed = (/** @type {"x" | "y"} */ axis) => {
    const places = points.map((point) => point[axis]);
    return within(pull[axis], -Math.min(...places), size - Math.max(...places));
  };
  const moved = points.flatMap(({ x, y }) => [x + allowed("x"), y + allowed("y")]);
  return [...moved, ...numbers.slice(moved.length)];
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function within(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
