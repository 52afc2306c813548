/** Adds and removes a study's axes, conditions and their rows. */

const LISTS_FILLED_AT_ONCE = 50;

/**
 * Give each row its list of settings. Those far down a long form get it as they come into view.
 * @param {HTMLElement} part
 */
export function offerSettings(part) {
  const nearby = new IntersectionObserver(
    (entries) => entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => fill(target)),
    { rootMargin: "100%" },
  );
  const fill = (select) => {
    const chosen = select.value;
    nearby.unobserve(select);
    select.replaceChildren(document.getElementById("setting-options").content.cloneNode(true));
    select.selectedIndex = Math.max([...select.options].findIndex(({ value }) => value === chosen), 0);
  };
  for (const [place, select] of part.querySelectorAll(".change select").entries()) {
    if (place < LISTS_FILLED_AT_ONCE) fill(select);
    else nearby.observe(select);
  }
}

/**
 * @param {Element} rows The axes, the conditions, or one condition.
 * @param {"change" | "condition"} kind
 * @param {string} prefix Of the new fields' names.
 * @returns {HTMLElement} The new row, which is the last.
 */
export function addRow(rows, kind, prefix) {
  const markup = document.getElementById(`new-${kind}`).innerHTML.replaceAll("PREFIX", prefix);
  rows.lastElementChild.insertAdjacentHTML("beforebegin", markup);
  return rows.lastElementChild.previousElementSibling;
}

/** @param {HTMLFormElement} form */
export function watchRows(form) {
  const taken = new FormData(form).getAll("condition").map((prefix) => Number(prefix.replace("condition-", "")));
  let conditions = Math.max(-1, ...taken) + 1;

  form.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-adds], [data-removes]");
    if (!button) return;
    const kind = button.dataset.adds;
    if (kind) {
      const prefix = kind === "condition" ? `condition-${conditions++}` : button.closest("[data-rows]").dataset.rows;
      const added = addRow(button.closest("[data-rows]"), kind, prefix);
      offerSettings(added);
      added.querySelector("select, input:not([type=hidden])").focus();
    } else {
      const row = button.closest("[data-row]");
      row.parentElement.lastElementChild.querySelector("button").focus();
      row.remove();
    }
    form.dispatchEvent(new Event("input", { bubbles: true }));
  });

  form.addEventListener("input", ({ target }) => {
    if (target.matches(".change select")) suggest(form, target);
  });
}

/**
 * Start a row off with every choice of its setting, or with its present value, unless something was typed.
 * @param {HTMLFormElement} form
 * @param {HTMLSelectElement} select
 */
function suggest(form, select) {
  const input = select.nextElementSibling;
  const choices = select.selectedOptions[0].dataset.choices ?? "";
  const present = [...form.querySelectorAll(`input[data-key="${select.value}"]`)].find(
    (field) => !field.closest("[hidden]"),
  );
  const fitting = select.name === "axis.key" ? choices : choices.split(", ").at(-1);
  const suggestion = fitting || (present?.value ?? "");
  if ([input.dataset.suggested, ""].includes(input.value)) input.value = input.dataset.suggested = suggestion;
  input.placeholder = select.selectedOptions[0].dataset.example ?? choices;
}
