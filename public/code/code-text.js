// Defines <code-text>, which shows its own text in colour. Its shadow root keeps
// the colours away from vugu.

import { highlightCode } from "@lezer/highlight";
import { colours, highlighter, languages } from "./languages.js";

/** Colouring a longer text would hold the page up. */
const longestColoured = 20_000;

class CodeText extends HTMLElement {
  static observedAttributes = ["language"];

  #root = Object.assign(this.attachShadow({ mode: "open" }), { adoptedStyleSheets: [colours] });
  #shown = "";

  /** vugu sets the attribute on every render, and the text only after it. */
  attributeChangedCallback() {
    queueMicrotask(() => this.#show(this.textContent ?? ""));
  }

  /** @param {string} text */
  #show(text) {
    if (text === this.#shown) return;
    this.#shown = text;
    const language = languages[this.getAttribute("language") ?? ""];
    const plain = !language || text.length > longestColoured;
    this.#root.replaceChildren(plain ? text : "");
    if (plain) return;
    highlightCode(
      text,
      language.parser.parse(text),
      highlighter,
      (textContent, className) =>
        this.#root.append(
          className ? Object.assign(document.createElement("span"), { textContent, className }) : textContent,
        ),
      () => this.#root.append("\n"),
    );
  }
}
customElements.define("code-text", CodeText);
