/** Behaviour that any page gets from markup alone: dialogs, menus, and forms that are sent once. */

const DOUBLE_CLICK_MS = 1000;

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

// A double click on Start must not start two experiments.
for (const form of document.querySelectorAll("form[data-once]")) {
  let last = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - last < DOUBLE_CLICK_MS) event.preventDefault();
    else last = event.timeStamp;
  });
}
