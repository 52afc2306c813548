/**
 * The preview of the arena, on which obstacles are placed. The typed tables stay the only record of them: a drag
 * rewrites a table, and a table is drawn as the server has read it.
 */

import { Arena } from "../arena.js";
import { TURN } from "../episode.js";
import { Grips } from "./grips.js";
import { FAMILIES, newObstacle } from "./obstacles.js";
import { freePlace, onSpiral } from "./placing.js";

/**
 * @typedef {import("./obstacles.js").Family} Family
 * @typedef {import("./grips.js").Obstacle} Obstacle
 * @typedef {import("./placing.js").Floor} Floor
 * @typedef {{kind: string, scene: Floor, predators: number, prey: number, scattered: number[]}} World
 */

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = part("experiment");
const figure = part("preview-figure");
const summary = /** @type {HTMLElement} */ (figure.parentElement);
const remove = /** @type {HTMLButtonElement} */ (part("remove-obstacle"));
const adders = [...figure.querySelectorAll("button")].filter((button) => button.dataset.places);
const arena = new Arena(/** @type {HTMLCanvasElement} */ (part("preview")));
const families = /** @type {Family[]} */ (Object.keys(FAMILIES));

/** @type {World | undefined} The last one without mistakes, but with the obstacles as they are now. */
let world;
/** @type {Obstacle | null} */
let selected = null;
/** @type {Partial<Record<Family, string>>} The text that each family was drawn from. */
const drawnFrom = {};

const floor = () => /** @type {World} */ (world).scene;
const grips = new Grips(part("obstacle-grips"), {
  floor,
  under: ({ clientX, clientY }) => arena.toWorld(clientX, clientY),
  replace,
  selected(obstacle) {
    selected = obstacle;
    remove.disabled = !obstacle;
  },
});

export function watchPreview() {
  form.addEventListener("toggle", arrange, true);
  form.addEventListener("input", arrange);
  part("edit-arena").addEventListener("click", () => {
    const fold = /** @type {HTMLDetailsElement} */ (arenaFold());
    fold.open = true;
    fold.querySelector("summary")?.focus({ preventScroll: true });
    fold.scrollIntoView();
  });
  remove.addEventListener("click", () => selected && replace(selected, null));
  for (const button of adders) {
    button.addEventListener("click", () => {
      const family = /** @type {Family} */ (button.dataset.places);
      const added = { family, index: floor()[family]?.length ?? 0 };
      replace(added, newObstacle(family, floor()));
      grips.focus(added);
    });
  }
  arrange();
}

/**
 * @param {object} checked What the server made of the form as it is now.
 * @param {World} [checked.world] Unknown while the form has mistakes.
 * @param {Record<string, string[][]>} checked.readings
 * @param {Record<string, string[]>} checked.errors
 */
export function showPreview(checked) {
  world = checked.world ?? world;
  for (const family of families) {
    const table = tableOf(family);
    if (!table) continue;
    const [, ...read] = checked.readings[table.name] ?? [];
    const rows = read.map(([, ...cells]) => cells.map(Number));
    const isWhole = (/** @type {number[]} */ row) =>
      row.length === FAMILIES[family].columns.length && row.every(Number.isFinite);
    if (rows.length ? rows.every(isWhole) : !(checked.errors[table.name] && table.value.trim())) {
      floor()[family] = rows;
      drawnFrom[family] = table.value;
    }
  }
  draw();
}

/** @returns {HTMLDetailsElement | null} That of the chosen world, if it has obstacles. */
function arenaFold() {
  return form.querySelector("[data-kind]:not([hidden]) .arena-fold");
}

/**
 * @param {Family} family
 * @returns {HTMLTextAreaElement | null} Its field, if that belongs to the world that is drawn.
 */
function tableOf(family) {
  const fold = world && form.querySelector(`[data-kind="${world.kind}"]:not([hidden]) .arena-fold`);
  return fold ? fold.querySelector(`[data-columns="${FAMILIES[family].columns.join()}"] textarea`) : null;
}

function arrange() {
  const fold = arenaFold();
  const holder = (fold?.open && fold.querySelector("[data-holds-preview]")) || summary;
  if (figure.parentElement !== holder) holder.prepend(figure);
  part("edit-arena").hidden = !fold || fold.open;
  draw();
}

/**
 * @param {Obstacle} obstacle
 * @param {number[] | null} numbers
 */
function replace({ family, index }, numbers) {
  const table = /** @type {HTMLTextAreaElement} */ (tableOf(family));
  const rows = (floor()[family] ?? []).toSpliced(index, 1, ...(numbers ? [numbers] : []));
  floor()[family] = rows;
  const lines = rows.length ? [FAMILIES[family].columns, ...rows] : [];
  drawnFrom[family] = table.value = lines.map((cells) => cells.join(", ")).join("\n");
  table.dispatchEvent(new Event("input", { bubbles: true }));
  if (numbers) return;
  if (rows.length) grips.focus({ family, index: Math.min(index, rows.length - 1) });
  else adders.find((button) => button.dataset.places === family)?.focus();
}

function draw() {
  if (!world) return;
  // A drag must not overwrite text that is yet to be read, or that cannot be.
  const inStep = families.filter((family) => tableOf(family) && tableOf(family)?.value === drawnFrom[family]);
  for (const button of adders) button.disabled = !inStep.some((family) => family === button.dataset.places);
  figure.hidden = false;
  part("scattered-note").hidden = !world.scattered.length;
  const { episode, scattered } = illustration(world);
  arena.draw(episode, 0, {
    overlay(pen) {
      for (const { radius, ...centre } of scattered) pen.circle(centre, radius, { stroke: "--muted", dash: [4, 3] });
      grips.show(pen, inStep);
    },
  });
}

/**
 * An episode of one frame: the prey in the middle, and the predators facing it from all round, all clear of
 * obstacles. And where scattered discs might lie.
 * @param {World} shown
 */
function illustration(shown) {
  const { size, radius } = shown.scene;
  const middle = { x: size / 2, y: size / 2 };
  const taken = [...(shown.scene.discs ?? [])];
  const settle = (/** @type {{x: number, y: number}} */ wish, /** @type {number} */ room) => {
    const place = freePlace({ ...shown.scene, discs: taken }, wish, room);
    taken.push([place.x, place.y, room]);
    return place;
  };
  const ring = (/** @type {number} */ count, /** @type {number} */ distance) =>
    Array.from({ length: count }, (_, index) => {
      const angle = TURN * (0.1 + index / count);
      const wish = { x: middle.x + distance * Math.cos(angle), y: middle.y + distance * Math.sin(angle) };
      return { angle, ...settle(wish, radius) };
    });
  const robots = [...ring(shown.predators, 0.39 * size), ...ring(shown.prey, shown.prey > 1 ? 0.13 * size : 0)];
  const scattered = shown.scattered.map((reach, index, all) => ({
    radius: reach,
    ...settle(onSpiral(middle, index + 1, 0.42 * size * Math.sqrt((index + 0.5) / all.length)), reach),
  }));
  const episode = /** @type {any} */ ({
    ...shown,
    x: robots.map(({ x }) => [x]),
    y: robots.map(({ y }) => [y]),
    heading: robots.map(({ angle }) => [angle + TURN / 2]),
    channels: {},
  });
  return { episode, scattered };
}
