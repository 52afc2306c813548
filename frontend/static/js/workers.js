/** Keeps the Workers page up to date. While it cannot, the page shows no workers at all. */

import { poll } from "./contact.js";
import { requestPage } from "./requests.js";

poll(async (signal) => {
  const fresh = (await requestPage(location.href, { signal })).getElementById("overview");
  const shown = document.getElementById("overview");
  if (!fresh || !shown || fresh.isEqualNode(shown)) return;
  const focused = document.activeElement?.id;
  const scrolled = [...shown.querySelectorAll(".scroll")].map(({ id, scrollLeft }) => ({ id, scrollLeft }));
  shown.replaceWith(fresh);
  for (const { id, scrollLeft } of scrolled) document.getElementById(id)?.scrollTo(scrollLeft, 0);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
});
