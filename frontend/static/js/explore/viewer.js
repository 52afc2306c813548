/** The replay: one or two arenas on one clock, with their controls and keys. Its markup is explore/replay.html. */

import { setText } from "../dom.js";
import { isPrey } from "../episode.js";
import { keyOf, worldOf } from "../worlds/index.js";
import { Camera } from "./camera.js";
import { saveClip, saveStill } from "./capture.js";
import { Clock } from "./clock.js";
import { Stage } from "./stage.js";
import { drawTimeline } from "./timeline.js";

/**
 * @typedef {import("./stage.js").Replay} Replay
 * @typedef {{replay: Replay, robot: number}} Selection
 *
 * @typedef {object} View How the replays are looked at, as the address has it.
 * @property {string | number} [time] The frame, while paused.
 * @property {string | number} [robot] The selected one, counted from 1 with the predators first.
 * @property {string} [side] "right" where that robot is the second team's.
 * @property {string} [trails] "whole"
 */

const ZOOM_STEP = 1.5;
const LONG_STEP = 10;
/** What each key does. Buttons name the same commands in `data-command`. */
const KEYS = {
  " ": "toggle",
  ArrowLeft: "back",
  ArrowRight: "forward",
  Home: "start",
  End: "end",
  "[": "previousHold",
  "]": "nextHold",
  "<": "slower",
  ">": "faster",
  "+": "zoomIn",
  "=": "zoomIn",
  "-": "zoomOut",
  0: "wholeArena",
  f: "follow",
  t: "trails",
};

/** Fires "draw", after which `view` may differ. */
export class Viewer extends EventTarget {
  clock = new Clock();
  /** @type {Selection | null} Changing it fires "select". */
  selection = null;
  #camera = new Camera();
  #wholeTrails = false;
  #filming = false;
  #root;
  #stages;
  #roleNames;
  #part;

  /**
   * @param {HTMLElement} root
   * @param {string[]} roleNames
   */
  constructor(root, roleNames) {
    super();
    [this.#root, this.#roleNames] = [root, roleNames];
    const parts = [...root.querySelectorAll("[data-part], [data-command]")];
    this.#part = Object.fromEntries(parts.map((part) => [part.dataset.part ?? part.dataset.command, part]));
    this.#stages = [...root.querySelectorAll("figure")].map((figure, side) => {
      const onPick = (robot) => this.select(robot === null ? null : { replay: this.replays[side], robot });
      return new Stage(figure, this.#camera, { onPick, onMove: () => this.#draw() });
    });
    this.clock.addEventListener("tick", () => this.#draw());
    this.#part.time.addEventListener("input", ({ target }) => this.clock.stopAt(target.valueAsNumber));
    this.#part.speed.addEventListener("change", () => this.#changeSpeed(0));
    root.addEventListener("click", (event) =>
      this.#obey(event.target.closest("[data-command]")?.dataset.command, event),
    );
    document.addEventListener("keydown", (event) => this.#wantsKey(event) && this.#obey(KEYS[event.key], event));
  }

  /** @returns {Replay[]} */
  get replays() {
    return this.#stages.map(({ replay }) => replay).filter(Boolean);
  }

  /** @returns {View} */
  get view() {
    const { clock, selection } = this;
    return {
      ...(!clock.playing && { time: Math.floor(clock.time) }),
      ...(selection && { robot: selection.robot + 1 }),
      ...(selection && selection.replay === this.replays[1] && { side: "right" }),
      ...(this.#wholeTrails && { trails: "whole" }),
    };
  }

  /** @param {View} view What the replays don't have, such as a ninth robot of four, is left as it is. */
  set view({ time, robot, side, trails }) {
    const replay = this.replays[side === "right" ? 1 : 0];
    this.#wholeTrails = trails === "whole";
    if (replay?.x[robot - 1]) this.select({ replay, robot: robot - 1 });
    if (time && Number.isFinite(Number(time))) this.clock.stopAt(Number(time));
    this.#draw();
  }

  /** @param {Replay[]} replays One, or two to show side by side. */
  show(replays) {
    const [first] = replays;
    const side = this.replays.indexOf(this.selection?.replay);
    if (!this.replays.length) this.#chooseSpeed(first);
    if (this.clock.playing) this.clock.pause();
    for (const [place, stage] of this.#stages.entries()) stage.show(replays[place] ?? null);
    this.#part.controls.disabled = false;
    this.#part.time.max = this.clock.end = Math.max(...replays.map(({ frames }) => frames - 1));
    drawTimeline(this.#part.lanes, replays, this.#roleNames);
    setText(this.#part.key, keyOf(...replays));
    setText(this.#part.caught, worldOf(first).caught);

    const stays = this.selection?.robot < replays[side]?.x.length;
    this.select(stays ? { replay: replays[side], robot: this.selection.robot } : null);
    this.#changeSpeed(0);
    this.clock.stopAt(0);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.clock.play();
  }

  /** @param {Selection | null} selection */
  select(selection) {
    this.selection = selection;
    this.dispatchEvent(new Event("select"));
    this.#draw();
  }

  /**
   * Keys belong to the replay while it is in sight, unless the control in focus has its own use for them.
   * @param {KeyboardEvent} event
   * @returns {boolean}
   */
  #wantsKey({ key, target, ctrlKey, metaKey, altKey }) {
    const fields = "input:not([data-part=time]), select, textarea, dialog, .scroll";
    const taken = target.closest(key === " " ? `${fields}, button, summary` : fields);
    // AltGr, which many layouts need for brackets, reports both the control and the alt key.
    if (taken || metaKey || ctrlKey !== altKey) return false;
    const { top, bottom } = this.#part.stages.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  /**
   * @param {string | undefined} command
   * @param {KeyboardEvent | MouseEvent} event
   */
  #obey(command, event) {
    if (!command || !this.replays.length) return;
    event.preventDefault();
    const { clock } = this;
    const step = event.shiftKey ? LONG_STEP : 1;
    const starts = this.replays.flatMap(({ holds }) => holds.map(({ start }) => start));
    const commands = {
      toggle: () => clock.toggle(),
      back: () => clock.stopAt(Math.ceil(clock.time) - step),
      forward: () => clock.stopAt(clock.time + step),
      start: () => clock.stopAt(0),
      end: () => clock.stopAt(clock.end),
      previousHold: () => clock.stopAt(Math.max(0, ...starts.filter((start) => start < clock.time))),
      nextHold: () => clock.stopAt(Math.min(clock.end, ...starts.filter((start) => start > clock.time))),
      slower: () => this.#changeSpeed(-1),
      faster: () => this.#changeSpeed(1),
      zoomIn: () => this.#camera.zoomBy(ZOOM_STEP),
      zoomOut: () => this.#camera.zoomBy(1 / ZOOM_STEP),
      wholeArena: () => this.#camera.reset(),
      follow: () => this.#camera.follow(!this.#camera.following),
      trails: () => (this.#wholeTrails = !this.#wholeTrails),
      still: () => saveStill(this.#subjects, `${this.#fileName}-${Math.floor(clock.time)}`),
      clip: () => this.#recording(),
    };
    commands[command]();
    this.#draw();
  }

  async #recording() {
    if (this.#filming) return this.clock.pause();
    this.#filming = true;
    await saveClip(this.#subjects, this.clock, this.#fileName);
    this.#filming = false;
    this.#draw();
  }

  /** @returns {import("./sheet.js").Subject[]} */
  get #subjects() {
    return this.#stages.filter(({ replay }) => replay).map(({ subject }) => subject);
  }

  /** @returns {string} */
  get #fileName() {
    const [{ title, number }] = this.replays;
    return `${this.#root.dataset.fileStem}-${`${title} episode ${number}`.toLowerCase().replace(/\W+/g, "-")}`;
  }

  /** @param {Replay} replay Start at the slowest speed at which its world doesn't crawl. */
  #chooseSpeed(replay) {
    const wanted = worldOf(replay).slowestRate * replay.scene.seconds_per_frame;
    const options = [...this.#part.speed.options];
    (options.find(({ value }) => value >= wanted) ?? options.at(-1)).selected = true;
  }

  /** @param {number} notches */
  #changeSpeed(notches) {
    const { speed } = this.#part;
    speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + notches, speed.length - 1));
    this.clock.rate = speed.value / this.replays[0].scene.seconds_per_frame;
  }

  #draw() {
    const { time, end, playing } = this.clock;
    const trail = this.#wholeTrails ? Infinity : undefined;
    for (const stage of this.#stages.filter(({ replay }) => replay)) {
      const { replay } = stage;
      const selected = this.selection?.replay === replay ? this.selection.robot : null;
      stage.draw(time, { camera: this.#camera.aim(replay, time, this.#followed(replay)), selected, trail });
    }
    const part = this.#part;
    part.time.value = Math.floor(time);
    setText(part.clock, `${worldOf(this.replays[0]).step} ${Math.floor(time)} / ${end}`);
    part.toggle.ariaLabel = playing ? "Pause the replay" : "Play the replay";
    part.toggle.firstElementChild.className = `icon ${playing ? "pause" : "play"}`;
    part.follow.ariaPressed = this.#camera.following;
    part.trails.ariaPressed = this.#wholeTrails;
    setText(part.clip.lastElementChild, this.#filming ? "Stop and save" : "Clip");
    this.dispatchEvent(new Event("draw"));
  }

  /**
   * @param {Replay} replay
   * @returns {number} The selected robot or its counterpart in this replay; failing that, the first prey.
   */
  #followed(replay) {
    if (!this.selection) return replay.predators;
    const { replay: home, robot } = this.selection;
    if (isPrey(home, robot)) return replay.predators + Math.min(robot - home.predators, replay.prey - 1);
    return Math.min(robot, replay.predators);
  }
}
