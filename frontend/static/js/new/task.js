/** The controller, the objective and the curriculum: the curriculum's rows, and what the server says of all three. */

import { setText } from "../dom.js";

const START = "curriculum.start.";

/** @param {HTMLFormElement} form */
export function watchTask(form) {
  for (const curriculum of all(form, "[data-curriculum]")) watchCurriculum(form, curriculum);
  for (const fold of all(form, "[data-opens-when-changed]")) {
    const changed = all(fold, "[data-differs], [data-varied]").some((field) => !field.closest("[data-kind][hidden]"));
    if (changed) fold.toggleAttribute("open", true);
  }
}

/** @param {Record<string, string>} [sayings] Unknown while the form has mistakes, so the last ones stay, dimmed. */
export function showTask(sayings) {
  for (const place of all(document, "[data-says]")) {
    place.classList.toggle("outdated", !sayings);
    if (sayings) setText(place, sayings[place.dataset.says ?? ""] ?? "");
  }
}

/**
 * Every setting that can move has a row in the page, which shows once it is added or has a value.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} curriculum That of one world.
 */
function watchCurriculum(form, curriculum) {
  const offer = /** @type {HTMLSelectElement} */ (curriculum.querySelector(".adds-start select"));
  const rows = all(curriculum, "[data-start]").map((row) => {
    const input = /** @type {HTMLInputElement} */ (row.querySelector("input"));
    const key = input.dataset.key ?? "";
    const ownField = `[data-kind="${curriculum.dataset.kind}"] [data-key="${key.replace(START, "")}"]`;
    return { row, input, key, own: /** @type {HTMLInputElement} */ (form.querySelector(ownField)) };
  });

  function update() {
    for (const [place, { row, input, own }] of rows.entries()) {
      if (input.value) row.hidden = false;
      offer.options[place]?.toggleAttribute("disabled", !row.hidden);
      const ownValue = "varied" in own.dataset ? "as the study varies it" : own.value.trim() || own.placeholder;
      for (const shown of all(row, "[data-own-value]")) setText(shown, ownValue);
    }
    if (!offer.value || offer.selectedOptions[0]?.disabled) offer.selectedIndex = rows.findIndex(({ row }) => row.hidden);
    const count = rows.filter(({ row }) => !row.hidden).length;
    const inStudy = [...form.querySelectorAll("select")].some((key) => key.matches(".change *") && key.value.startsWith(START));
    for (const pace of all(curriculum, "[data-pace]")) pace.hidden = !count && !inStudy;
    if (curriculum.hidden) return;
    const gist = count ? `moves ${count} setting${count > 1 ? "s" : ""}` : inStudy ? "set by the study" : "none";
    for (const shown of all(form, "[data-curriculum-gist]")) setText(shown, gist);
  }

  offer.nextElementSibling?.addEventListener("click", () => {
    const added = rows.find(({ key }) => key === offer.value);
    if (!added) return;
    added.row.hidden = false;
    added.input.focus();
    update();
  });
  for (const { row, input } of rows) {
    row.querySelector("button")?.addEventListener("click", () => {
      input.value = "";
      row.hidden = true;
      offer.focus();
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }
  form.addEventListener("input", update);
  update();
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}
