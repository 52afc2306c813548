/** The page that compares experiments. Its report follows their runs as they finish, or are extended. */

import { poll } from "../contact.js";
import { request } from "../requests.js";
import { refreshReport } from "./report.js";

// Drawing figures takes the server's time from evolution.
const REST_MS = 5000;

const { dataset } = /** @type {HTMLElement} */ (document.getElementById("comparison"));

poll(async (signal) => {
  const { access, standing } = await (await request(dataset.source ?? "", { signal })).json();
  if (!access || standing === dataset.standing) return;
  await refreshReport();
  dataset.standing = standing;
}, REST_MS);
