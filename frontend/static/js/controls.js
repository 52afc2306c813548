/** Sends the forms of templates/controls/ without leaving the page, so that the pursuit plays on. */

import { sendForm } from "./forms.js";

/**
 * Show the buttons that apply now.
 * @param {string[]} actions
 */
export function showActions(actions) {
  const buttons = [...document.querySelectorAll("[data-action]")];
  const focused = buttons.find((button) => button === document.activeElement);
  for (const button of buttons) button.hidden = !actions.includes(button.dataset.action);
  // Pause makes way for Resume, and the keyboard should not lose its place.
  if (focused?.hidden) buttons.find((button) => !button.hidden)?.focus();
}

for (const form of document.querySelectorAll("form[data-control]")) {
  const error = document.getElementById(form.dataset.error);
  const output = form.querySelector("output");
  let failure = null;
  // Pressed before this module ran, a button was posted by the browser, and is held for a page that never comes.
  for (const button of form.querySelectorAll("[aria-disabled]")) button.removeAttribute("aria-disabled");
  form.addEventListener("input", () => output?.replaceChildren());
  form.addEventListener("submit", async (event) => {
    failure = await sendForm(event).then(() => null, (reason) => reason);
    error.textContent = failure?.message ?? "";
    error.hidden = !failure;
    output?.replaceChildren(failure ? output.dataset.denies : output.dataset.confirms);
    if (failure) return;
    form.closest("dialog")?.close();
    form.dispatchEvent(new Event("accepted"));
  });
  document.addEventListener("reconnected", () => {
    if (failure?.isOutage) error.hidden = true;
  });
}
