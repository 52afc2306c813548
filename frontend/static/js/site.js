/** Behaviour that any page gets from markup alone: dialogs and menus. */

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

document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector(".menu[open]");
  if (key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});
