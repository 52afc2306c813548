/** The explore page: a choice of team drives the replay, the measures and the probes. */

import { embedded, setText } from "../dom.js";
import { showInAddress } from "./address.js";
import { Loader } from "./ask.js";
import { Choice } from "./choice.js";
import { inspect } from "./inspector.js";
import { Panel } from "./panel.js";
import { Viewer } from "./viewer.js";

const roleNames = embedded("role-names");
const root = document.getElementById("replay");
const viewer = new Viewer(root, roleNames);
const choice = new Choice(document.getElementById("choice"));
const loader = new Loader(root);
const panels = new Map([...document.querySelectorAll(".panel")].map((node) => [node.id, new Panel(node)]));
const probeForm = document.querySelector("#probes form");
/** The query of the team on show. Unlike the choice, it names a generation while the run goes on. */
let team = {};
let probe = {};
const { time, robot, side, trails, setting, value } = Object.fromEntries(new URLSearchParams(location.search));
/** The view that the address asks for, until there is a replay to show it in. */
let opening = { time, robot, side, trails };

/** @param {(url: string, query: object) => Promise<Response>} ask */
async function load(ask) {
  const replayOf = async (query) => (await ask(root.dataset.url, query)).json();
  const first = await replayOf({ ...choice.team, episode: choice.episode });
  const { episode, ...named } = first.query;
  const { beside } = choice;
  // Another run need not have reached the generation that happens to be this one's latest.
  const second = beside && (await replayOf({ ...(beside.rival ? choice.team : named), ...beside, episode }));

  team = named;
  viewer.show(second ? [first, second] : [first]);
  if (opening) viewer.view = opening;
  opening = null;
  setText(document.getElementById("starts"), second ? compareStarts(first, second) : "");
  for (const label of document.querySelectorAll("[data-team]")) setText(label, first.title);
  showPanels();
  updateAddress();
}

function updateAddress() {
  if (opening) return;
  const view = viewer.replays.length ? viewer.view : {};
  // A moment is of one team, and a run that goes on has another latest champion by the time a link is opened.
  showInAddress({ ...("time" in view && team), ...choice.query, ...view, ...probe });
}

function showProbeHint() {
  const allowed = probeForm.elements.setting.selectedOptions[0]?.dataset.allowed;
  probeForm.elements.value.disabled = !allowed;
  setText(document.getElementById("allowed"), allowed ? `Each ${allowed}, with commas between them.` : "");
}

function showPanels() {
  for (const [id, panel] of panels) panel.show(id === "probes" ? { ...team, ...probe } : team);
}

/**
 * @param {import("./stage.js").Replay} first
 * @param {import("./stage.js").Replay} second
 * @returns {string}
 */
function compareStarts(first, second) {
  const starts = [first, second].map(({ x, y }) => x.map(([startX], robot) => `${startX} ${y[robot][0]}`));
  const [fewer, more] = starts.toSorted((one, other) => one.length - other.length);
  const same = fewer.every((start) => more.includes(start));
  const { rival, predator, clone_of: cloneOf } = second.query;
  if (!same) return "These worlds differ, so the starts do too.";
  if (rival) return "Both play from this run's start, which the other team may never have met.";
  return `Both play from the same start.${predator && !cloneOf ? " The remaining predators are numbered anew." : ""}`;
}

inspect(document.getElementById("inspector"), viewer, roleNames);
viewer.addEventListener("draw", updateAddress);
choice.addEventListener("change", () => {
  opening = null;
  updateAddress();
  loader.run(load);
});
if (probeForm && setting) {
  probe = { setting, ...(value && { value }) };
  for (const name in probe) probeForm.elements[name].value = probe[name];
  showProbeHint();
}
loader.run(load);

document.addEventListener("click", ({ target }) => {
  const query = target.closest("[data-beside]")?.dataset.beside;
  if (!query) return;
  choice.showBeside(query);
  root.scrollIntoView();
  root.querySelector("[data-command=toggle]").focus({ preventScroll: true });
});

probeForm?.elements.setting.addEventListener("change", ({ target }) => {
  showProbeHint();
  if (!target.selectedOptions[0].dataset.allowed) probeForm.requestSubmit();
});
probeForm?.addEventListener("submit", (event) => {
  event.preventDefault();
  probe = probeForm.elements.setting.value ? Object.fromEntries(new FormData(probeForm)) : {};
  updateAddress();
  showPanels();
});
