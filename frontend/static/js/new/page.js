/** The form for a new experiment. The server checks it as it is typed, with the code that will start it. */

import { watchFields } from "./fields.js";
import { offerSettings, watchRows } from "./rows.js";
import { goToProblem, showCheck } from "./summary.js";

const TYPING_PAUSE_MS = 200;

const form = document.getElementById("experiment");
let timer;
let checking = new AbortController();

async function check() {
  checking.abort();
  checking = new AbortController();
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(form.dataset.check, { method: "POST", body, signal: checking.signal });
    showCheck(await response.json());
  } catch (error) {
    // Without an answer there is no forecast, but starting still checks everything.
    if (error.name !== "AbortError") showCheck({ errors: {} });
  }
}

function start() {
  watchFields(form);
  watchRows(form);
  goToProblem();
  check();
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(check, TYPING_PAUSE_MS);
  });
}

offerSettings(form);
// Going back restores what was typed, but only after this script has run.
addEventListener("pageshow", start, { once: true });
