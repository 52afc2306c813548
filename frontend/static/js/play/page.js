/** The play page. The server simulates (see experiments/consumers/play.py); this steers and draws. */

import { Arena } from "../arena.js";
import { element, setText } from "../dom.js";
import { poseAt } from "../episode.js";
import { duration, number } from "../format.js";
import { connect } from "../socket.js";
import { keyOf, worldOf } from "../worlds/index.js";
import { Steering, isForTheGame } from "./steering.js";

/** @typedef {{steps: number, ending: "caught" | "time" | "escaped"}} Freedom */

const GAMES_LISTED = 8;

const root = document.getElementById("game");
const part = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((node) => [node.dataset.part, node]));
const arena = new Arena(part.canvas);
const steering = new Steering(arena);

/** @type {"loading" | "waiting" | "playing" | "over"} */
let phase = "loading";
/** The last "ready" message, whose episode grows by a frame at each step. */
let game = null;
let start = 0;
let arrival = 0;
let animation = 0;

const handlers = {
  ready(ready) {
    [game, phase] = [ready, "waiting"];
    setText(part.title, `You against the ${ready.title.toLowerCase()}`);
    setText(part.key, keyOf(game.episode));
    draw();
    announce("Steer to start", "Use the arrow keys, or hold where you want to go.");
    steer(); // the key that left the generation's field may still be down
  },
  compiling(reason) {
    announce("Getting ready", reason);
  },
  frame({ x, y, heading, channels }) {
    const { episode } = game;
    const grow = (paths, step) => paths.forEach((path, robot) => path.push(step[robot][0]));
    grow(episode.x, x);
    grow(episode.y, y);
    grow(episode.heading, heading);
    for (const name in channels) grow(episode.channels[name], channels[name]);
    episode.frames++;
    arrival = performance.now();
    draw();
    if (phase === "playing") steer();
  },
  over(freedom) {
    phase = "over";
    const seconds = duration(freedom.steps * game.step_seconds);
    announce(
      `${describe(freedom)} (${seconds})`,
      `From this start, the usual prey: ${describe(game.own_prey).toLowerCase()}.`,
    );
    const games = part.results.querySelector("tbody");
    const cells = [freedom, game.own_prey].map((result) => element("td", {}, describe(result)));
    const terms = element("small", { class: "muted" }, `Start ${game.start}, at ${game.speed}×`);
    games.prepend(element("tr", {}, element("th", { scope: "row" }, game.title, terms), ...cells));
    games.children[GAMES_LISTED]?.remove();
    part.results.hidden = false;
  },
  refused(reason) {
    phase = "over";
    announce("The game cannot start", reason);
  },
};

const socket = connect(root.dataset.socket, {
  onMessage: ({ type, data }) => handlers[type](data),
  onStatus(status) {
    phase = "loading";
    if (status === "open") begin();
    else if (status === "lost") announce("Connection lost", "The game starts again once it is back.");
    else announce("This run is no longer available", "It was deleted, or is no longer shared with you.");
  },
});

/** @param {number} [next] Which start to play from. */
function begin(next = start) {
  if (!part.options.reportValidity()) return;
  [start, phase] = [next, "loading"];
  const { generation, speed } = part.options.elements;
  socket.send({ type: "start", start, speed: Number(speed.value), generation: generation.value || null });
}

function steer() {
  if (phase !== "waiting" && phase !== "playing") return;
  const { episode } = game;
  const course = steering.course(poseAt(episode, episode.predators, episode.frames - 1), episode.scene.radius);
  if (!course.x && !course.y && phase === "waiting") return;
  phase = "playing";
  part.announcement.hidden = true;
  socket.send({ type: "steer", ...course });
}

function pause() {
  steering.release();
  if (phase !== "playing") return;
  phase = "waiting";
  socket.send({ type: "pause" });
  announce("Paused", "Steer to go on.");
}

/** Glide from the last frame but one to the last, in the time until the next is due. */
function draw() {
  cancelAnimationFrame(animation);
  const { episode, step_seconds: stepSeconds } = game;
  const steps = episode.frames - 1;
  const time = Math.max(0, steps - 1 + Math.min((performance.now() - arrival) / 1000 / stepSeconds, 1));
  arena.draw(episode, time, { selected: episode.predators });
  setText(part.steps, number(steps));
  setText(part.unit, `${worldOf(episode).step}s, ${(steps * stepSeconds).toFixed(1)} s`);
  if (time < steps) animation = requestAnimationFrame(draw);
}

/**
 * Say something over the half of the arena that the prey is not in.
 * @param {string} headline
 * @param {string} detail
 */
function announce(headline, detail) {
  const episode = game?.episode;
  part.announcement.classList.toggle(
    "low",
    Boolean(episode) && episode.y[episode.predators].at(-1) > episode.scene.size / 2,
  );
  part.announcement.hidden = false;
  setText(part.announcement.firstElementChild, headline);
  setText(part.announcement.lastElementChild, detail);
}

/**
 * @param {Freedom} freedom
 * @returns {string}
 */
function describe({ steps, ending }) {
  const { caught, step } = worldOf(game.episode);
  const words = {
    caught: `${caught[0].toUpperCase()}${caught.slice(1)} after`,
    time: "Free for all",
    escaped: "Escaped after",
  };
  return `${words[ending]} ${number(steps)} ${step}s`;
}

steering.addEventListener("change", steer);
addEventListener("blur", pause);
part.next.addEventListener("click", () => begin(start + 1));
part.again.addEventListener("click", () => begin());
part.options.addEventListener("submit", (event) => {
  event.preventDefault();
  part.canvas.focus();
});
part.options.addEventListener("change", () => begin());
// Arrow keys would go on to change a pace that was just clicked, where the player expects to steer.
part.options.addEventListener(
  "pointerup",
  ({ target }) => target.type === "radio" && setTimeout(() => part.canvas.focus()),
);
document.addEventListener("keydown", (event) => {
  const commands = { p: pause, n: () => begin(start + 1), r: () => begin() };
  const command = commands[event.key.toLowerCase()];
  if (!command || !isForTheGame(event)) return;
  event.preventDefault();
  if (!event.repeat) command();
});
