/** A setting with a table for each predator: shows a box for each, and starts them off as copies of the shared one. */

/** @param {HTMLFormElement} form */
export function watchTables(form) {
  for (const setting of form.querySelectorAll("div[data-tables-like]")) {
    const boxes = [...setting.querySelectorAll("textarea")];
    const button = (/** @type {string} */ role) => /** @type {HTMLElement} */ (setting.querySelector(`[data-${role}]`));
    const sibling = (/** @type {string | null} */ name) =>
      /** @type {HTMLInputElement} */ (setting.closest("[data-kind]")?.querySelector(`[data-key="world.${name}"]`));
    const team = () => boxes.slice(0, Number(sibling("predators").value || sibling("predators").placeholder));

    const update = () => {
      const last = boxes.findLastIndex((box) => box.value.trim() || box === document.activeElement);
      const shown = last < 0 ? 0 : Math.max(last + 1, team().length);
      for (const [place, box] of boxes.entries()) box.closest("[data-box]")?.toggleAttribute("hidden", place >= shown);
      button("copies").hidden = team().every((box) => box.value.trim());
      button("clears").hidden = !shown;
      setting.toggleAttribute("data-differs", shown > 0);
    };
    const announce = () => {
      update();
      setting.dispatchEvent(new Event("input", { bubbles: true }));
    };

    button("copies").addEventListener("click", () => {
      const empty = team().filter((box) => !box.value.trim());
      for (const box of empty) box.value = sibling(setting.getAttribute("data-tables-like")).value;
      announce();
      empty[0]?.setSelectionRange(0, 0);
      empty[0]?.focus();
    });
    button("clears").addEventListener("click", () => {
      for (const box of boxes) box.value = "";
      announce();
      button("copies").focus();
    });
    form.addEventListener("input", update);
    update();
  }
}
