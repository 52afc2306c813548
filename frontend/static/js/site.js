/** Behaviour that any page gets from markup alone: dialogs, menus, forms, and the end of its access. */

import { watchAccess } from "./contact.js";
import "./forms.js";

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.querySelector("summary").contains(target)) menu.open = false;
  }
  const opener = target.closest("[data-opens]");
  if (opener) {
    // A dialog hands the focus back to where it was, and a closed menu's items cannot take it.
    opener.closest(".menu")?.querySelector("summary").focus();
    document.getElementById(opener.dataset.opens).showModal();
  }
  target.closest("[data-closes]")?.closest("dialog").close();
});

// A menu that was tabbed out of would cover what has the focus.
document.addEventListener("focusin", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    // Where a click does not focus a link, as in Safari, it focuses <main> instead.
    menu.open = menu.contains(target) || target.contains(menu);
  }
});

document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector(".menu[open]");
  if (key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// Going back can bring a page back exactly as it was left, whatever its Cache-Control says.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && document.querySelector("[data-reload-on-return]")) location.reload();
});

watchAccess();
