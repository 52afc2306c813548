/** The explore page: a choice of team drives the replay, the measures and the probes. */

import { embedded, setText } from "../dom.js";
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

/** @param {(url: string, query: object) => Promise<Response>} ask */
async function load(ask) {
  const replayOf = async (query) => (await ask(root.dataset.url, query)).json();
  const first = await replayOf({ ...choice.team, episode: choice.episode });
  const { episode, ...named } = first.query;
  const { beside } = choice;
  // Another run need not have reached the generation that happens to be this one's latest.
  const second = beside && (await replayOf({ ...(beside.rival ? choice.team : named), ...beside, episode }));

  viewer.show(second ? [first, second] : [first]);
  setText(document.getElementById("starts"), second ? compareStarts(first, second) : "");
  for (const label of document.querySelectorAll("[data-team]")) setText(label, first.title);
  team = named;
  showPanels();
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
choice.addEventListener("change", () => loader.run(load));
loader.run(load);

document.addEventListener("click", ({ target }) => {
  const query = target.closest("[data-beside]")?.dataset.beside;
  if (!query) return;
  choice.showBeside(query);
  root.scrollIntoView();
  root.querySelector("[data-command=toggle]").focus({ preventScroll: true });
});

probeForm?.elements.setting.addEventListener("change", ({ target }) => {
  const { allowed } = target.selectedOptions[0].dataset;
  probeForm.elements.value.disabled = !allowed;
  setText(document.getElementById("allowed"), allowed ? `Each ${allowed}, with commas between them.` : "");
  if (!allowed) probeForm.requestSubmit();
});
probeForm?.addEventListener("submit", (event) => {
  event.preventDefault();
  probe = Object.fromEntries(new FormData(probeForm));
  showPanels();
});
