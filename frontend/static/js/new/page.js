/** The form for a new experiment. The server checks it as it is typed, with the code that will start it. */

import { request } from "../requests.js";
import { keepDraft } from "./draft.js";
import { watchFields } from "./fields.js";
import { showNotes } from "./notes.js";
import { showPreview, watchPreview } from "./preview.js";
import { offerSettings, watchRows } from "./rows.js";
import { goToProblem, showCheck, showFailure } from "./summary.js";
import { watchTables } from "./tables.js";
import { showTask, watchTask } from "./task.js";

const TYPING_PAUSE_MS = 200;
const RETRY_MS = 2000;

const form = document.getElementById("experiment");
let timer;
let checking = new AbortController();

async function check() {
  checking = new AbortController();
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await request(form.dataset.check, { body, signal: checking.signal });
    const checked = await response.json();
    showCheck(checked);
    showNotes(checked);
    showTask(checked.task);
    showPreview(checked);
  } catch (error) {
    // Without an answer there is no forecast, but starting still checks everything.
    if (error.name === "AbortError") return;
    showFailure(error.message);
    if (error.isOutage || error.kind === "signed out") timer = setTimeout(check, RETRY_MS);
  }
}

function start() {
  watchTables(form);
  watchFields(form);
  watchRows(form);
  watchTask(form);
  watchPreview();
  if (!document.getElementById("file-mistakes")) goToProblem();
  check();
  form.addEventListener("input", () => {
    checking.abort(); // its answer would be about what the form was before
    clearTimeout(timer);
    timer = setTimeout(check, TYPING_PAUSE_MS);
  });
}

keepDraft(form);
offerSettings(form);
start();
