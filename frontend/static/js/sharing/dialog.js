/** Fills the share dialog from the server, and sends its forms without leaving the live page. */

import { element } from "../dom.js";
import "./copy.js";

const panel = document.getElementById("share-panel");

/**
 * @param {string} address
 * @param {RequestInit} [options]
 */
async function show(address, options = {}) {
  const response = await fetch(address, { ...options, redirect: "error" }).catch(() => null);
  if (response?.ok) {
    panel.innerHTML = await response.text();
  } else {
    const problem = "The server could not be reached, or you are signed out. Reload the page and try again.";
    panel.replaceChildren(element("p", { class: "notice error", role: "alert" }, problem));
  }
}

const addresses = () => [...panel.querySelectorAll("input[readonly]")];

document.querySelector('[data-opens="share-dialog"]').addEventListener("click", () => show(panel.dataset.source));

panel.addEventListener("submit", async (event) => {
  event.preventDefault();
  const linksBefore = addresses().length;
  const body = new FormData(event.target);
  event.submitter.disabled = true;
  await show(event.target.action, { method: "POST", body });
  // The control that had the focus is gone. A new link takes it, selected and ready to copy.
  if (addresses().length > linksBefore) addresses().at(-1).select();
  else panel.closest("dialog").querySelector("[data-closes]").focus();
});
