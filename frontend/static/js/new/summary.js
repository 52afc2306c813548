/** Shows what the server says about the form: its errors, or the forecast. */

import { element, setText } from "../dom.js";
import { compact, number, roughDuration } from "../format.js";

/** @typedef {{conditions: number, runs: number, episodes: number, seconds: number, threads: number}} Forecast */

const part = (id) => document.getElementById(id);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

part("problem").addEventListener("click", (event) => {
  event.preventDefault();
  const link = event.target.closest("a");
  if (link) goToProblem(part(`${link.hash.slice(1)}_error`));
});

/** @param {{errors: Record<string, string[]>, forecast?: Forecast, pilot?: Forecast | null}} checked */
export function showCheck({ errors, forecast, pilot }) {
  for (const message of document.querySelectorAll("[data-error-of]")) {
    const name = message.dataset.errorOf;
    message.hidden = !errors[name];
    setText(message, errors[name]?.join("\n") ?? "");
    const field = part(name);
    if (field.name) {
      field.ariaInvalid = errors[name] ? "true" : null;
      field.setAttribute("aria-describedby", `${name}_error ${name}_idle ${name}_helptext`);
    }
  }
  const problems = Object.entries(errors).flatMap(([name, messages]) =>
    messages.map((message) => element("li", {}, element("a", { href: `#${name}` }, message))),
  );
  const list = element("ul", {}, ...problems);
  part("problem").hidden = !problems.length;
  // An alert is read out again whenever it changes.
  if (!list.isEqualNode(part("problem").firstElementChild)) part("problem").replaceChildren(list);

  setText(part("forecast-runs"), number(forecast?.runs));
  setText(part("forecast-episodes"), compact(forecast?.episodes));
  setText(part("forecast-time"), forecast ? roughDuration(forecast.seconds) : number(null));
  setText(part("forecast-basis"), forecast ? basis(forecast) : "");
  part("pilot").hidden = !pilot;
  if (pilot) {
    const size = `${counted(pilot.runs, "run")} and ${compact(pilot.episodes)} episodes`;
    setText(part("pilot-forecast"), `${size} in about ${roughDuration(pilot.seconds)}, in a new tab.`);
  }
}

/** @param {string} reason Why the form could not be checked. */
export function showFailure(reason) {
  showCheck({ errors: {} });
  setText(part("forecast-basis"), reason);
}

/** Unfold a field that has an error, by default the first, and put the cursor in it. */
export function goToProblem(message = document.querySelector("[data-error-of]:not([hidden])")) {
  if (!message) return;
  const fold = message.closest("details");
  if (fold) fold.open = true;
  const subject = part(message.dataset.errorOf);
  (subject.querySelector("input:checked, .change input") ?? subject).focus({ preventScroll: true });
  message.scrollIntoView({ block: "center" });
}

/**
 * @param {Forecast} forecast
 * @returns {string}
 */
function basis({ conditions, runs, threads }) {
  const design = runs > 1 ? `${counted(conditions, "condition")} × ${counted(runs / conditions, "replication")}. ` : "";
  return `${design}A rough time for ${counted(threads, "thread")} with nothing else to do.`;
}
