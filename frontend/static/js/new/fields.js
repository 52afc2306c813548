/** Shows the chosen world's and method's fields, and marks those that a study varies or that left their default. */

import { setText } from "../dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/** @param {HTMLFormElement} form */
export function watchFields(form) {
  const fields = [...form.querySelectorAll("[data-key]")];
  const chosen = (section) => form.elements[`${section}.kind`].value;
  const typed = new Set(form.elements.typed.value.split(" "));
  let world = chosen("world");

  function update(event) {
    if (event?.target.dataset.key) {
      form.elements.typed.value = [...typed.add(event.target.dataset.key)].join(" ");
      carryOver(fields, event.target);
    }
    const untouched = fields.filter((field) => !typed.has(field.dataset.key));
    if (chosen("world") !== world) followDefaults(untouched, world, chosen("world"));
    world = chosen("world");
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
 * What is typed for one world or method holds for every other that has the same setting.
 * @param {Field[]} fields
 * @param {Field} source
 */
function carryOver(fields, source) {
  for (const twin of fields) {
    if ("unshared" in twin.dataset || "unshared" in source.dataset) continue;
    if (twin !== source && twin.dataset.key === source.dataset.key) setValue(twin, valueOf(source));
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
