// Completes SQL from a scenario's catalog.

import { autocompletion, ifNotIn } from "@codemirror/autocomplete";
import { keywordCompletionSource, schemaCompletionSource } from "@codemirror/lang-sql";
import { keywords, postgreSQL } from "./languages.js";

/** @typedef {import("@codemirror/autocomplete").Completion} Completion */

/**
 * @param {string} label
 * @param {string} detail
 * @returns {Completion}
 */
function named(label, detail) {
  const plain = /^[a-z_][a-z_\d]*$/.test(label) && !keywords.includes(label);
  return { label, detail, apply: plain ? label : `"${label.replaceAll('"', '""')}"` };
}

/**
 * Only a name with a site has three parts, and then they are quoted as in SQL.
 * @param {string} name
 */
function partsOf(name) {
  const part = /"(?:[^"]|"")*"|[^".]+/g;
  const parts = name.match(part) ?? [];
  if (parts.length !== 3) return name.split(/\.(.*)/s, 2);
  return parts.map((text) => (text.startsWith('"') ? text.slice(1, -1).replaceAll('""', '"') : text));
}

/** @param {Catalog} catalog */
export function completion({ tables, views }) {
  const relations = [
    ...(tables ?? []).map(({ name, columns = [] }) => ({ name, columns, kind: "table" })),
    ...(views ?? []).map((name) => ({ name, columns: [], kind: "view" })),
  ].map(({ name, columns, kind }) => ({
    name: partsOf(name)
      .map((part) => part.replaceAll(".", "\\."))
      .join("."),
    self: named(partsOf(name).at(-1) ?? name, kind),
    children: columns.map((column) => named(column.name, column.type ?? "")),
  }));

  /**
   * The library knows "alias." and "table.", but not the bare columns of the tables in use.
   * @type {import("@codemirror/autocomplete").CompletionSource}
   */
  const bareColumns = (context) => {
    const word = context.matchBefore(/[\w.]*/);
    if (!word || word.text.includes(".") || (word.text === "" && !context.explicit)) return null;
    const written = new Set(context.state.sliceDoc().toLowerCase().split(/\W+/));
    const used = relations.filter(({ self }) => written.has(self.label.toLowerCase()));
    return { from: word.from, options: used.flatMap(({ children }) => children), validFor: /^\w*$/ };
  };

  const schema = Object.fromEntries(relations.map(({ name, self, children }) => [name, { self, children }]));
  const sources = [
    schemaCompletionSource({ dialect: postgreSQL, schema }),
    bareColumns,
    keywordCompletionSource(postgreSQL),
  ];
  return autocompletion({
    icons: false,
    override: sources.map((source) => ifNotIn(["String", "LineComment", "BlockComment", "Number"], source)),
    // Enter at the end of "from orders o" must start a line, and not turn "o" into "on".
    selectOnOpen: false,
  });
}
