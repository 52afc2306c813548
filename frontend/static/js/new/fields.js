/** Shows the chosen world's and method's fields, and marks those that a study varies or that left their default. */

import { setText } from "../dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/** @param {HTMLFormElement} form */
export function watchFields(form) {
  const fields = [...form.querySelectorAll("[data-key]")];
  const chosen = (section) => form.elements[`${section}.kind`].value;
  let [world, method] = [chosen("world"), chosen("method")];

  function update() {
    if (chosen("world") !== world) followDefaults(fields, world, chosen("world"));
    if (chosen("method") !== method) carryOver(form, world, method, chosen("method"));
    [world, method] = [chosen("world"), chosen("method")];
    for (const group of form.querySelectorAll("[data-kind]")) {
      group.hidden = group.dataset.kind !== chosen(group.dataset.section);
    }
    const swept = new FormData(form).getAll("axis.key");
    for (const field of fields) {
      if (field.type === "text") field.placeholder = defaultOf(field, world);
      field.toggleAttribute("data-varied", swept.includes(field.dataset.key));
      field.toggleAttribute("data-differs", field.closest(".fold") !== null && differs(field, world));
    }
    for (const badge of form.querySelectorAll("[data-changed]")) {
      const count = badge.closest(".fold").querySelectorAll("[data-differs]").length;
      badge.hidden = !count;
      setText(badge, `${count} changed`);
    }
  }

  form.addEventListener("input", update);
  update();
}

/**
 * A method's defaults follow the world's paper, where the user has not chosen otherwise.
 * @param {Field[]} fields
 * @param {string} before
 * @param {string} after
 */
function followDefaults(fields, before, after) {
  for (const field of fields) {
    if (before && !differs(field, before)) setValue(field, defaultOf(field, after));
  }
}

/**
 * What was chosen for one method holds for the next, if that has the same setting.
 * @param {HTMLFormElement} form
 * @param {string} world
 * @param {string} before
 * @param {string} after
 */
function carryOver(form, world, before, after) {
  for (const field of form.querySelectorAll(`[data-kind="${before}"] [data-key]`)) {
    const twin = form.querySelector(`[data-kind="${after}"] [data-key="${field.dataset.key}"]`);
    if (twin) setValue(twin, differs(field, world) ? valueOf(field) : defaultOf(twin, world));
  }
}

/**
 * @param {Field} field
 * @param {string} world
 * @returns {string}
 */
function defaultOf(field, world) {
  return JSON.parse(field.dataset.defaults)[world] ?? "";
}

/**
 * @param {Field} field
 * @param {string} world
 * @returns {boolean}
 */
function differs(field, world) {
  return !["", defaultOf(field, world)].includes(valueOf(field));
}

/**
 * @param {Field} field
 * @returns {string}
 */
function valueOf(field) {
  if (field.type === "checkbox") return field.checked ? "on" : "off";
  return field.value.trim();
}

/**
 * @param {Field} field
 * @param {string} text
 */
function setValue(field, text) {
  if (field.type === "checkbox") field.checked = text === "on";
  else field.value = text;
}
