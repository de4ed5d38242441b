// Defines <code-text>, which shows SQL or JSON in colour: the text of the text
// box that follows and covers it, or else its own. Its shadow root keeps the
// colours away from vugu, so a key press redraws nothing else.

const sqlKeywords = `all alter and any as asc between by case cast check constraint create cross date
  default desc distinct drop else end except exists false fetch filter first foreign from full group
  grouping having ilike in index inner intersect interval is join key lateral left like limit natural
  not null nulls offset on only or order outer over partition primary recursive references right select
  table then true union unique using values view when where window with`.replace(/\s+/g, "|");

/**
 * Each pattern matches every token; a group's name is the token's colour.
 * @type {Record<string, RegExp>}
 */
const tokenPatterns = {
  sql: new RegExp(
    [
      /(?<comment>--.*|\/\*[\s\S]*?(?:\*\/|$))/.source,
      /(?<string>'[^']*'?)/.source,
      /(?<number>\d[\d.]*)/.source,
      `(?<keyword>(?:${sqlKeywords})(?![\\p{L}\\w]))`,
      /"[^"]*"?|[\p{L}_][\p{L}\w.$]*|\S/u.source,
    ].join("|"),
    "giu",
  ),
  json: /(?<keyword>"\w*"(?=\s*:))|(?<string>"(?:[^"\\\n]|\\.)*"?)|(?<number>-?\d[\w.+-]*)|\w+|\S/gu,
};

/** Colouring a longer text would make typing lag. */
const longestColoured = 20_000;

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @param {number} fault The token at or before this offset is underlined.
 */
function colour(text, pattern, fault) {
  const tokens = [...text.matchAll(pattern)];
  const faulty = tokens.findLast((token) => token.index <= fault);
  const coloured = new DocumentFragment();
  let end = 0;
  for (const token of tokens) {
    const kind = Object.entries(token.groups ?? {}).find(([, match]) => match)?.[0];
    if (!kind && token !== faulty) continue;
    const span = Object.assign(document.createElement("span"), { textContent: token[0] });
    span.part.add(token === faulty ? "fault" : (kind ?? ""));
    coloured.append(text.slice(end, token.index), span);
    end = token.index + token[0].length;
  }
  coloured.append(text.slice(end));
  return coloured;
}

class CodeText extends HTMLElement {
  static observedAttributes = ["language"];

  #lines = this.attachShadow({ mode: "open" }).appendChild(document.createElement("div"));
  #states = this.attachInternals().states;
  #shown = "";

  get #box() {
    return this.nextElementSibling instanceof HTMLTextAreaElement ? this.nextElementSibling : null;
  }

  /** vugu sets the attribute on every render, and the text only after it. */
  attributeChangedCallback() {
    queueMicrotask(() => this.show(this.getAttribute("fault")));
  }

  /** @param {string | null} fault */
  show(fault) {
    const text = this.#box?.value ?? this.textContent ?? "";
    const plain = text.length > longestColoured;
    const shown = plain && this.#box ? "plain" : `${fault} ${text}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    const pattern = tokenPatterns[this.getAttribute("language") ?? ""] ?? /\S+/g;
    if (!plain) this.#lines.replaceChildren(colour(text, pattern, fault ? Number(fault) : -1));
    else this.#lines.replaceChildren(this.#box ? "" : text);
    // Until this is set, the box shows its own text.
    if (this.#box) this.#states[plain ? "delete" : "add"]("coloured");
    this.follow();
  }

  follow() {
    if (this.#box) this.#lines.style.translate = `0 ${-this.#box.scrollTop}px`;
  }
}
customElements.define("code-text", CodeText);

/** @param {Event} event */
function codeBehind({ target }) {
  const code = target instanceof HTMLTextAreaElement ? target.previousElementSibling : null;
  return code instanceof CodeText ? code : null;
}
addEventListener("input", (event) => codeBehind(event)?.show(null));
addEventListener("scroll", (event) => codeBehind(event)?.follow(), { capture: true });
