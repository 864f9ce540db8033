// An answer that is not final asks for its next step, for as long as it is on the page.
import { ask, parsed } from "./ask.js";

customElements.define("more-trials", class extends HTMLElement {
  static observedAttributes = ["data-more"];
  #asked;

  constructor() {
    super();
    this.addEventListener("click", ({ target }) => target.matches("button") && this.remove());
  }

  connectedCallback() { this.#step(); }

  attributeChangedCallback() { this.#step(); }

  async #step() {
    const { more } = this.dataset;
    if (!this.isConnected || this.#asked === more) return;
    this.#asked = more;
    const { ok, html } = await ask(more);
    if (!this.isConnected || this.dataset.more !== more) return;
    // What is shown states its own error, so it can stand if no better comes.
    if (!ok) return this.replaceWith(parsed(html));
    const old = this.closest(".refining");
    const next = parsed(html);
    for (const fold of next.querySelectorAll(".odds > details")) fold.open = Boolean(old.querySelector(".odds > details[open]"));
    old.replaceWith(next);
  }
});
