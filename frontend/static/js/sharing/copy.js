/** A button with `data-copies` copies the field before it. */

const CONFIRMATION_MS = 2000;

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copies]");
  if (!button) return;
  button.previousElementSibling.select();
  // navigator.clipboard exists only on HTTPS and localhost, and a lab's server is often neither.
  const copied = document.execCommand("copy");
  const label = button.lastElementChild;
  label.textContent = copied ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (label.textContent = "Copy"), CONFIRMATION_MS);
});
