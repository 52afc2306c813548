/** Keeps notes that are not saved yet through a reload, and while the tab is on another page. */

const form = /** @type {HTMLFormElement} */ (document.getElementById("notes"));
const field = /** @type {HTMLTextAreaElement} */ (form.querySelector("textarea"));
const output = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
const key = `notes ${form.action}`;

const draft = sessionStorage.getItem(key);
if (draft !== null && draft !== field.defaultValue) {
  field.value = draft;
  output.value = output.dataset.denies ?? "";
}

field.addEventListener("input", () => sessionStorage.setItem(key, field.value));

// What is typed while the answer is on its way was not sent.
let sent = "";
form.addEventListener("submit", () => {
  sent = field.value;
});
form.addEventListener("accepted", () => {
  if (field.value === sent) sessionStorage.removeItem(key);
  else output.value = output.dataset.denies ?? "";
});
