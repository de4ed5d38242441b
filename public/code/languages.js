// The languages that the page colours, and the names of their colours.

import { jsonLanguage } from "@codemirror/lang-json";
import { SQLDialect } from "@codemirror/lang-sql";
import { xmlLanguage } from "@codemirror/lang-xml";
import { tagHighlighter, tags } from "@lezer/highlight";

/** Words that must be quoted as names. The library's own list has "c" and "name" too. */
export const keywords = `all alter and any array as asc between by case cast check collate column constraint
  create cross default desc distinct do drop else end except exists false fetch filter first for foreign from
  full grant group grouping having ilike in index inner intersect into is join key lateral left like limit
  natural not null nulls offset on only or order outer over partition primary recursive references right
  select some table then to true union unique user using values view when where window with`.split(/\s+/);

export const postgreSQL = SQLDialect.define({
  keywords: keywords.join(" "),
  types: "bigint boolean date integer interval numeric text timestamp varchar",
  operatorChars: "+-*/<>=~!@#%^&|`?",
  specialVar: "",
  doubleDollarQuotedStrings: true,
});

/** @type {Record<string, import("@codemirror/language").Language | undefined>} */
export const languages = { sql: postgreSQL.language, json: jsonLanguage, xml: xmlLanguage };

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.typeName, tags.propertyName, tags.tagName], class: "keyword" },
  { tag: [tags.string, tags.attributeValue], class: "string" },
  { tag: [tags.number, tags.attributeName], class: "number" },
  { tag: tags.comment, class: "comment" },
  { tag: tags.special(tags.string), class: "quoted-name" },
]);

/** A strict content policy allows a constructed sheet where it forbids a style element. */
export const colours = new CSSStyleSheet();
colours.replaceSync(`
  .keyword { color: var(--accent) }
  .string { color: var(--string) }
  .number { color: var(--number) }
  .comment { color: var(--muted) }`);
