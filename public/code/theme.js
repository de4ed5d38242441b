// The editor's look, in the page's own colours.

import { EditorView } from "@codemirror/view";

export const theme = EditorView.theme({
  "&": { flex: "1", minWidth: "0" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit", overflow: "auto", scrollbarWidth: "thin" },
  ".cm-content": { padding: "9px 0", caretColor: "var(--ink)" },
  ".cm-line": { padding: "0 6px 0 11px" },
  ".cm-placeholder": { color: "var(--muted)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--accent-soft)" },
  ".fault": {
    background: "var(--danger-soft)",
    textDecoration: "underline wavy var(--danger)",
    textUnderlineOffset: "3px",
  },
  ".cm-tooltip.cm-tooltip-autocomplete": {
    overflow: "hidden",
    border: "1px solid var(--edge)",
    borderRadius: "7px",
    background: "var(--panel)",
    boxShadow: "0 6px 20px #0003",
    "& > ul": { font: "inherit", "& > li": { display: "flex", gap: "16px", padding: "3px 9px" } },
    "& > ul > li[aria-selected]": { background: "var(--accent-soft)", color: "var(--accent)" },
  },
  ".cm-completionMatchedText": { fontWeight: "700", textDecoration: "none" },
  ".cm-completionDetail": { marginLeft: "auto", color: "var(--muted)", fontStyle: "normal" },
});
