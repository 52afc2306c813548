/** Sends the forms of templates/controls/ without leaving the page, so that the pursuit plays on. */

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

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 * @returns {Promise<string>} Why it was not done, or nothing.
 */
async function send(form, submitter) {
  try {
    // A control named "action" hides the form's property of that name.
    const response = await fetch(form.getAttribute("action"), { method: "POST", body: new FormData(form, submitter) });
    if (response.status === 204) return "";
    if (response.headers.get("Content-Type").startsWith("text/plain")) return await response.text();
    return "Nothing was changed. Reload the page, as you may have been signed out.";
  } catch {
    return "The server cannot be reached. Try again once it is back.";
  }
}

for (const form of document.querySelectorAll("form[data-control]")) {
  const error = document.getElementById(form.dataset.error);
  const sending = new Set();
  const output = form.querySelector("output");
  form.addEventListener("input", () => output?.replaceChildren());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // A double click must not extend a run twice. Other buttons stay live: the socket may offer Retry
    // before the answer to Cancel is here.
    const { submitter } = event;
    if (sending.has(submitter)) return;
    sending.add(submitter);
    error.textContent = await send(form, submitter);
    error.hidden = !error.textContent;
    sending.delete(submitter);
    if (!error.hidden) return;
    form.closest("dialog")?.close();
    output?.replaceChildren(output.dataset.confirms);
  });
}
