/** Shows beside each field what the server made of it: a pasted table as it was read, or why it has no effect. */

import { element, setText } from "../dom.js";

/**
 * @param {object} checked
 * @param {Record<string, string[][]>} checked.readings By field: a row of headings, and rows of cells.
 * @param {Record<string, string>} [checked.idle] By field. Unknown while the form has mistakes.
 */
export function showNotes({ readings, idle }) {
  showReadings(readings);
  // A half-typed number must not make the notes, and so the fields below them, jump.
  if (idle) showIdle(idle);
}

/** @param {Record<string, string>} idle */
function showIdle(idle) {
  for (const note of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-idle-note-of]"))) {
    const reason = idle[note.dataset.idleNoteOf ?? ""] ?? "";
    note.hidden = !reason;
    setText(note, reason);
  }
}

/** @param {Record<string, string[][]>} readings */
function showReadings(readings) {
  for (const place of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-reading-of]"))) {
    const [headings, ...rows] = readings[place.dataset.readingOf ?? ""] ?? [];
    const field = /** @type {HTMLTextAreaElement} */ (place.previousElementSibling);
    // A list that is written out just as it was read needs no second showing.
    place.hidden = !headings || rows[0]?.join(", ") === field.value.trim();
    if (place.hidden) continue;
    const table = tableOf(/** @type {string[]} */ (headings), rows);
    if (!table.isEqualNode(place.firstChild)) place.replaceChildren(table);
  }
}

/**
 * @param {string[]} headings
 * @param {string[][]} rows
 * @returns {HTMLElement}
 */
function tableOf(headings, rows) {
  return element(
    "table",
    {},
    element("caption", {}, "Read as"),
    element("thead", {}, element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)))),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))))),
  );
}
