// Underlines an error's place in an editor, until the text changes.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** @type {import("@codemirror/state").StateEffectType<{offset: number, message: string} | null>} */
export const setFault = StateEffect.define();

/**
 * Marks the word at an offset, or else the last one before it.
 * @param {string} text
 * @param {number} offset
 * @param {string} title
 */
function underline(text, offset, title) {
  const from = Math.min(offset, text.trimEnd().length - 1);
  const word = /^\s*(?:"[^"\n]*"|'[^'\n]*'|[\p{L}\w.$-]+|\S)/u.exec(text.slice(from, from + 200));
  if (from < 0 || !word) return Decoration.none;
  const mark = Decoration.mark({ class: "fault", attributes: { title } });
  return Decoration.set(mark.range(from, from + word[0].length));
}

export const fault = StateField.define({
  create: () => Decoration.none,
  update(marks, change) {
    const effect = change.effects.find((effect) => effect.is(setFault));
    if (effect?.value) return underline(change.state.sliceDoc(), effect.value.offset, effect.value.message);
    return effect || change.docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});
