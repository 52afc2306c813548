/** What holds for every form, whether the browser or a script sends it: one request at a time, with a valid token. */

import { request } from "./requests.js";

const TOKEN_FIELD = "csrfmiddlewaretoken";

/**
 * Send a form without leaving the page.
 * @param {SubmitEvent} event
 * @returns {Promise<Response>}
 * @throws {import("./requests.js").RequestFailure}
 */
export async function sendForm(event) {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const release = hold(event);
  try {
    // A control named "action" hides the form's property of that name.
    return await request(form.getAttribute("action") ?? "", { body: new FormData(form, event.submitter) });
  } finally {
    release();
  }
}

/**
 * Only the button that was pressed is held: a socket may offer Retry before the answer to Cancel is here.
 * @param {SubmitEvent} event
 * @returns {() => void} Lets it be pressed again.
 */
function hold({ submitter }) {
  // `disabled` would drop the button's value from the form, and the keyboard's place with it.
  submitter?.setAttribute("aria-disabled", "true");
  return () => submitter?.removeAttribute("aria-disabled");
}

/** @type {SubmitEvent | undefined} */
let lastSubmit;

addEventListener(
  "submit",
  (event) => {
    if (event.submitter?.ariaDisabled !== "true") {
      lastSubmit = event;
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

// A form that the browser posts is under way until the page is left, or until the user stops it.
globalThis.navigation?.addEventListener("navigate", ({ formData, signal }) => {
  if (!formData || !lastSubmit) return;
  const release = hold(lastSubmit);
  signal.addEventListener("abort", release);
  addEventListener("pagehide", release, { once: true });
});

// Signing in replaces the token, and pages that were open by then hold the old one.
addEventListener("formdata", ({ formData }) => {
  const prefix = `${document.documentElement.dataset.csrfCookie}=`;
  const cookie = document.cookie.split("; ").find((entry) => entry.startsWith(prefix));
  if (cookie && formData.has(TOKEN_FIELD)) formData.set(TOKEN_FIELD, cookie.slice(prefix.length));
});
