/** The lanes under the scrubber: when each prey is held, and each predator's role. */

import { element, svgElement } from "../dom.js";
import { robotName } from "../episode.js";

/** @typedef {import("./stage.js").Replay} Replay */

// A capture lasts one frame, and must still show.
const NARROWEST_SHARE = 0.006;

/**
 * @param {HTMLElement} root
 * @param {Replay[]} replays
 * @param {string[]} roleNames
 */
export function drawTimeline(root, replays, roleNames) {
  const end = Math.max(...replays.map(({ frames }) => frames - 1), 1);
  const lane = (name, marks) => [
    element("span", {}, name),
    svgElement("svg", { viewBox: `0 0 ${end} 1`, preserveAspectRatio: "none" }, ...marks),
  ];
  const teams = replays.map((replay) => {
    const holds = Array.from({ length: replay.prey }, (_, prey) => {
      const marks = replay.holds.filter((hold) => hold.prey === prey).map((hold) => holdMark(hold, end));
      return lane(robotName(replay, replay.predators + prey), marks);
    });
    const roles = replay.roles.map((digits, predator) => lane(`${predator + 1}`, roleMarks(digits, roleNames)));
    return element("div", { class: "lanes" }, ...holds.flat(), ...roles.flat());
  });
  root.replaceChildren(...teams);
}

/**
 * @param {import("./stage.js").Hold} hold
 * @param {number} end
 * @returns {SVGElement}
 */
function holdMark({ start, stop }, end) {
  const width = Math.max(Math.min(stop, end) - start, NARROWEST_SHARE * end);
  return svgElement("rect", { class: "hold", x: Math.min(start, end - width), width, height: 1 });
}

/**
 * One path for each role, however often it comes and goes.
 * @param {string} digits
 * @param {string[]} roleNames
 * @returns {SVGElement[]}
 */
function roleMarks(digits, roleNames) {
  return roleNames.map((name, role) => {
    const spells = [...digits.matchAll(new RegExp(`${role}+`, "g"))];
    const d = spells.map(({ index, 0: spell }) => `M${index} 0h${spell.length}v1H${index}z`).join("");
    return svgElement("path", { class: `role ${name}`, d });
  });
}
