/**
 * Keeps what is in the form for as long as its entry in the tab's history lives, so that Back and a reload bring
 * all of it back. Browsers restore some fields by themselves, but never rows that a script has added.
 */

import { addRow } from "./rows.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/** @param {HTMLFormElement} form */
export function keepDraft(form) {
  const key = history.state?.draft ?? `draft ${performance.timeOrigin}`;
  // A page that answers a POST takes the form's own address, so that a reload sends nothing again.
  const posted = "posted" in form.dataset;
  history.replaceState({ draft: key }, "", posted ? form.action : null);

  const draft = sessionStorage.getItem(key);
  if (draft) restore(form, new URLSearchParams(draft));
  else if (posted) save(form, key);
  // On the window, this comes after whatever the form's own listeners fill in.
  addEventListener("input", () => save(form, key));
}

/**
 * @param {HTMLFormElement} form
 * @param {string} key
 */
function save(form, key) {
  const draft = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (typeof value === "string" && name !== "csrfmiddlewaretoken") draft.append(name, value);
  }
  try {
    sessionStorage.setItem(key, draft.toString());
  } catch {
    // The tab's storage is full of earlier drafts, and this one matters most.
    for (const other of Object.keys(sessionStorage)) {
      if (other.startsWith("draft ")) sessionStorage.removeItem(other);
    }
    sessionStorage.setItem(key, draft.toString());
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} draft
 */
function restore(form, draft) {
  for (const row of form.querySelectorAll("[data-row]")) row.remove();
  const rowsOf = (/** @type {string} */ name) => /** @type {Element} */ (form.querySelector(`[data-rows=${name}]`));
  addChanges(rowsOf("axis"), "axis", draft);
  const conditions = rowsOf("conditions");
  for (const prefix of draft.getAll("condition")) addChanges(addRow(conditions, "condition", prefix), prefix, draft);

  for (const field of /** @type {NodeListOf<Field>} */ (form.querySelectorAll("[name]:not(.change *, [name=condition])"))) {
    const value = draft.get(field.name);
    if (field instanceof HTMLInputElement && ["checkbox", "radio"].includes(field.type)) {
      field.checked = value === field.value;
    } else if (value !== null) {
      field.value = value;
    }
  }
}

/**
 * @param {Element} rows
 * @param {string} prefix
 * @param {URLSearchParams} draft
 */
function addChanges(rows, prefix, draft) {
  const texts = draft.getAll(`${prefix}.text`);
  for (const [index, setting] of draft.getAll(`${prefix}.key`).entries()) {
    const row = addRow(rows, "change", prefix);
    row.querySelector("select")?.replaceChildren(new Option(setting));
    row.querySelector("input")?.setAttribute("value", texts[index] ?? "");
  }
}
