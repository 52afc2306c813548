/** A part of the page that the server works out and renders, once it is about to be seen. */

import { Loader } from "./ask.js";

export class Panel {
  #root;
  #loader;
  #query = null;
  #loaded = null;
  #inSight = false;

  /** @param {HTMLElement} root With `data-url`. */
  constructor(root) {
    this.#root = root;
    this.#loader = new Loader(root);
    const notice = (entries) => {
      this.#inSight = entries.at(-1).isIntersecting;
      this.#load();
    };
    new IntersectionObserver(notice, { rootMargin: "25%" }).observe(root);
  }

  /** @param {Record<string, string | number>} query */
  show(query) {
    this.#query = query;
    this.#load();
  }

  #load() {
    const query = this.#query;
    if (!query || !this.#inSight || JSON.stringify(query) === this.#loaded) return;
    this.#loaded = JSON.stringify(query);
    this.#loader.run(async (ask) => {
      const response = await ask(this.#root.dataset.url, query);
      this.#root.querySelector(".content").innerHTML = await response.text();
    });
  }
}
