/** The inside of the selected robot, in step with the replay. Its markup is explore/inspector.html. */

import { element, setText } from "../dom.js";
import { frameAt, isPrey, robotColour, robotName, robotsOf } from "../episode.js";
import { Loader } from "./ask.js";
import { hexapod } from "./worlds/hexapod.js";
import { khepera } from "./worlds/khepera.js";

/**
 * @typedef {object} Inside What the server says of one robot, with whatever else its world adds.
 * @property {(channel: string, frame: number) => any} at
 *
 * @callback Dissection Builds the picture of one world's robot.
 * @param {Inside & Record<string, any>} inside
 * @param {import("./stage.js").Replay} replay
 * @param {number} robot
 * @returns {{nodes: Element[], show: (frame: number) => void}}
 */

/** @type {Record<string, Dissection>} */
const WORLDS = { hexapod, khepera };

/**
 * @param {HTMLElement} root
 * @param {import("./viewer.js").Viewer} viewer
 * @param {string[]} roleNames
 */
export function inspect(root, viewer, roleNames) {
  const [title, role, robots, hint, body] = ["h2", ".badge", "[data-part=robots]", ".help", ".content"].map(
    (selector) => root.querySelector(selector),
  );
  const untitled = title.textContent;
  const loader = new Loader(root);
  let show = null;
  let shownFrame = null;
  let listed = null;

  function update() {
    const { replay, robot } = viewer.selection ?? {};
    const frame = replay && frameAt(replay, viewer.clock.time);
    if (frame === shownFrame) return;
    shownFrame = frame;
    setText(role, roleNames[replay?.roles[robot]?.[frame]] ?? "");
    show?.(frame);
  }

  function listRobots(replay) {
    if (replay !== listed)
      robots.replaceChildren(...robotsOf(replay).map((robot) => robotButton(viewer, replay, robot)));
    listed = replay;
    for (const [robot, button] of [...robots.children].entries())
      button.ariaPressed = robot === viewer.selection?.robot;
  }

  viewer.clock.addEventListener("tick", update);
  viewer.addEventListener("select", () => {
    const { replay, robot } = viewer.selection ?? {};
    listRobots(replay ?? viewer.replays[0]);
    setText(
      title,
      replay ? robotName(replay, robot) + (replay === viewer.replays[1] ? ", on the right" : "") : untitled,
    );
    hint.hidden = Boolean(replay);
    [show, shownFrame] = [null, null];
    update();
    loader.cancel();
    if (!replay || !root.dataset.url) return body.replaceChildren();
    if (!Object.hasOwn(WORLDS, replay.kind)) {
      return body.replaceChildren(element("p", { class: "help" }, "This world has no picture of a robot's inside."));
    }

    loader.run(async (ask) => {
      const inside = await (await ask(root.dataset.url, { ...replay.query, robot })).json();
      const { channels, every } = inside;
      const at = (channel, frame) => channels[channel][Math.floor(frame / every[channel])] ?? channels[channel].at(-1);
      const picture = WORLDS[replay.kind]({ ...inside, at }, replay, robot);
      body.replaceChildren(...picture.nodes);
      [show, shownFrame] = [picture.show, null];
      update();
    });
  });
}

/**
 * @param {import("./viewer.js").Viewer} viewer
 * @param {import("./stage.js").Replay} replay
 * @param {number} robot
 * @returns {HTMLElement}
 */
function robotButton(viewer, replay, robot) {
  const swatch = element("span", { class: "swatch" });
  swatch.style.setProperty("--colour", `var(${robotColour(replay, robot)})`);
  const name = robotName(replay, robot);
  const label = isPrey(replay, robot) ? name : `${robot + 1}`;
  const button = element("button", { type: "button", class: "small", "aria-label": name }, swatch, label);
  button.addEventListener("click", () => viewer.select(button.ariaPressed === "true" ? null : { replay, robot }));
  return button;
}
