/** Which team and episode are replayed, and what beside them. It lives in the address, so that a link shares it. */

const FIRST_NEW_EPISODE = 10_000; // past any run's test episodes
const LAST_EPISODE = 999_999;

/** Fires "change". Its markup is explore/choice.html. */
export class Choice extends EventTarget {
  /** "typical", "best", "worst" or a number. */
  episode;
  /** The query of the second team, or "" for none. */
  #beside;
  #form;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    super();
    this.#form = form;
    const { slider, generation, beside, other } = form.elements;
    const address = new URLSearchParams(location.search);
    // A run that cannot be simulated offers no other team, whatever a link asks for.
    const offered = (field) => (field.closest("[hidden]") ? "" : (address.get(field.name) ?? ""));
    [generation.value, this.#beside] = [offered(generation), offered(beside)];
    this.episode = address.get("episode") ?? "typical";
    this.#show();

    slider.addEventListener("input", () => (generation.value = slider.value === slider.max ? "" : slider.value));
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("change", ({ target }) => {
      if (!target.reportValidity()) return;
      if (target === beside) this.#beside = beside.value === "generation" ? "generation=0" : beside.value;
      if (target === other) this.#beside = other.value && `generation=${other.valueAsNumber}`;
      this.#changed();
    });
    form.addEventListener("click", ({ target }) => {
      const episode = target.closest("[data-episode]")?.dataset.episode;
      if (!episode) return;
      const fresh = FIRST_NEW_EPISODE + Math.floor(Math.random() * (LAST_EPISODE - FIRST_NEW_EPISODE));
      this.episode = episode === "new" ? `${fresh}` : episode;
      this.#changed();
    });
  }

  /** @returns {{generation?: string}} The query of the team. */
  get team() {
    const { value } = this.#form.elements.generation;
    return value ? { generation: value } : {};
  }

  /** @returns {Record<string, string> | null} How the second team differs from the first, if there is one. */
  get beside() {
    return this.#beside ? Object.fromEntries(new URLSearchParams(this.#beside)) : null;
  }

  /** @returns {Record<string, string>} As the address has it. */
  get query() {
    return { ...this.team, episode: this.episode, ...(this.#beside && { beside: this.#beside }) };
  }

  /** @param {string} query */
  showBeside(query) {
    this.#beside = query;
    this.#changed();
  }

  #changed() {
    this.#show();
    this.dispatchEvent(new Event("change"));
  }

  #show() {
    const { slider, generation, beside, other } = this.#form.elements;
    slider.value = generation.value || slider.max;
    for (const button of this.#form.querySelectorAll(".segmented button")) {
      button.ariaPressed = button.dataset.episode === this.episode;
    }
    if (!this.#beside && other.matches(":focus")) beside.focus();
    other.hidden = other.disabled = !this.beside?.generation;
    if (!other.hidden) other.value = this.beside.generation;
    beside.value = other.hidden ? this.#beside : "generation";
    if (beside.selectedIndex < 0) beside.value = "variation";
  }
}
