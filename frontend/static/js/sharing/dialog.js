/** Fills the share dialog from the server, and sends its forms without leaving the live page. */

import { element } from "../dom.js";
import { sendForm } from "../forms.js";
import { request } from "../requests.js";
import "./copy.js";

const panel = document.getElementById("share-panel");
const problem = element("p", { class: "notice error", role: "alert" });
let failure = null;

/**
 * @param {Promise<Response>} answer
 * @param {HTMLFormElement} [sent]
 */
async function show(answer, sent) {
  try {
    const markup = await (await answer).text();
    // A link that is being described keeps its label, and above all its "Hide my name".
    const draft = panel.querySelector("#new-link");
    panel.innerHTML = markup;
    if (draft && draft !== sent) panel.querySelector("#new-link").replaceWith(draft);
    failure = null;
  } catch (reason) {
    failure = reason;
    problem.textContent = failure.message;
    panel.querySelector(".loading")?.remove();
    panel.prepend(problem);
  }
}

const load = () => show(request(panel.dataset.source));
const addresses = () => [...panel.querySelectorAll("input[readonly]")];

document.querySelector('[data-opens="share-dialog"]').addEventListener("click", load);
document.addEventListener("reconnected", () => failure?.isOutage && load());

panel.addEventListener("submit", async (event) => {
  const linksBefore = addresses().length;
  await show(sendForm(event), event.target);
  if (failure) return;
  // The control that had the focus is gone. A new link takes it, selected and ready to copy.
  if (addresses().length > linksBefore) addresses().at(-1).select();
  else panel.closest("dialog").querySelector("[data-closes]").focus();
});
