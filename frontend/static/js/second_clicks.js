/**
 * Catches the second half of a double click, which would land on whatever the first put under the pointer:
 * Resume in place of Pause, the next row's Revoke, or a button of the next page. So for a moment the spot that
 * was clicked is covered (see controls.css), in every page of this site.
 *
 * A click that comes before the page's modules have run would do nothing, or post a form that a script is meant to
 * send. It is kept until they have.
 *
 * This is no module, because it has to run before the page is first painted.
 */

{
  /** @typedef {{x: number, y: number, time: number}} Click */

  const DOUBLE_CLICK_MS = 500;
  const STORAGE_KEY = "last click";
  // Other buttons, such as a replay's steps, are meant to be clicked in quick succession.
  const ACTIONS = 'a[href], form button:not([type="button"]), [data-opens], [data-closes]';

  const root = document.documentElement;
  let timer = 0;

  /** @param {Click} click */
  const cover = ({ x, y, time }) => {
    const age = Date.now() - time;
    if (Math.abs(age) >= DOUBLE_CLICK_MS) return;
    root.style.setProperty("--click-x", `${x}px`);
    root.style.setProperty("--click-y", `${y}px`);
    root.classList.add("just-clicked");
    clearTimeout(timer);
    timer = setTimeout(() => root.classList.remove("just-clicked"), DOUBLE_CLICK_MS - age);
  };

  const coverLastClick = () => {
    try {
      const stored = localStorage.getItem(STORAGE_KEY);
      if (stored) cover(JSON.parse(stored));
    } catch {
      // A browser that blocks cookies blocks storage too. It cannot sign in, and so has nothing to change.
    }
  };

  document.addEventListener(
    "click",
    ({ target, detail: clicks, clientX: x, clientY: y }) => {
      if (!clicks || !(target instanceof Element) || !target.closest(ACTIONS)) return;
      const click = { x, y, time: Date.now() };
      cover(click);
      try {
        localStorage.setItem(STORAGE_KEY, JSON.stringify(click));
      } catch {
        // As above.
      }
    },
    true,
  );

  // A press on the cover would take the focus and the selection from where the action has put them.
  addEventListener("mousedown", (event) => {
    const onCover = event.target instanceof Element && event.target.matches(".just-clicked :is(body, dialog)");
    if (onCover) event.preventDefault();
  });

  // Holding Enter would pause and resume by turns.
  addEventListener("keydown", (event) => {
    const onAction = event.target instanceof Element && event.target.matches(ACTIONS);
    if (onAction && event.repeat && event.key === "Enter") event.preventDefault();
  });

  /** @type {HTMLButtonElement | undefined} */
  let pressedEarly;

  /** @param {MouseEvent} event */
  const keepForLater = (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    pressedEarly = button;
  };

  document.addEventListener("click", keepForLater, true);
  document.addEventListener("DOMContentLoaded", () => {
    document.removeEventListener("click", keepForLater, true);
    pressedEarly?.click();
  });

  coverLastClick();
  addEventListener("pageshow", coverLastClick);
}
