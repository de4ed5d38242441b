package draft

import (
	"errors"
	"slices"
	"strings"
)

// definition is a statement of a schema, with the comments before it.
type definition struct {
	text string
	// key is the same however the statement is laid out or its names are quoted.
	key   string
	words []string
	// table is what a CREATE TABLE or CREATE VIEW names.
	table []string
}

// definitions cuts a schema into statements, and returns what follows the last.
func definitions(schema string) (all []definition, rest string) {
	done := 0
	for s := range statements(schema) {
		d := definition{text: schema[done:s.end], words: s.words}
		parts := slices.Collect(tokens(d.text))
		if at := slices.IndexFunc(parts, isRelationKind); s.words[0] == "create" && at >= 0 {
			name := parts[at+1:]
			if len(name) > 3 && strings.EqualFold(strings.Join(name[:3], " "), "if not exists") {
				name = name[3:]
			}
			d.table = nameParts(strings.Join(name[:min(len(name), len("a.b.c"))], " "))
		}
		for i, token := range parts {
			if token[0] == '"' || !isQuoted(token) {
				parts[i] = unquoted(token)
			}
		}
		d.key = "\x00" + strings.Join(parts, "\x00") + "\x00"
		all, done = append(all, d), s.end
	}
	return all, schema[done:]
}

func isRelationKind(token string) bool {
	return strings.EqualFold(token, "table") || strings.EqualFold(token, "view")
}

func keysOf(all []definition) map[string]bool {
	keys := map[string]bool{}
	for _, d := range all {
		keys[d.key] = true
	}
	return keys
}

// patchSchema makes the changes between two imports' schemas to one that the user may have edited.
func patchSchema(schema, before, after string) (string, error) {
	current, rest := definitions(schema)
	old, _ := definitions(before)
	next, _ := definitions(after)
	inCurrent, inOld, inNext := keysOf(current), keysOf(old), keysOf(next)
	own := slices.DeleteFunc(slices.Clone(current), func(d definition) bool { return inOld[d.key] })
	for _, d := range old {
		if d.table != nil && !inNext[d.key] && (!inCurrent[d.key] || slices.ContainsFunc(own, d.isAlteredBy)) {
			return "", errors.New("the definition of " + strings.Join(d.table, ".") + " has been edited under “" + Schema.Title() + "”: undo that, or import again")
		}
	}
	// A new statement follows the one that it follows in the import.
	following, anchor := map[string]string{}, ""
	for _, d := range next {
		if !inOld[d.key] {
			following[anchor] += "\n" + strings.TrimSpace(d.text)
		} else if inCurrent[d.key] {
			anchor = d.key
		}
	}
	var patched strings.Builder
	patched.WriteString(following[""])
	for _, d := range current {
		if inOld[d.key] && !inNext[d.key] {
			continue
		}
		if !strings.HasPrefix(d.text, "\n") {
			patched.WriteString("\n")
		}
		patched.WriteString(d.text + following[d.key])
		delete(following, d.key)
	}
	return strings.TrimLeft(patched.String(), "\n") + rest, nil
}

// isAlteredBy reports whether another statement may change the table that this one creates. A key
// that was added to one site's table would otherwise come to hold for the rows of all.
func (d definition) isAlteredBy(other definition) bool {
	alters := other.words[0] == "alter" || other.words[0] == "drop" || slices.Contains(other.words, "unique")
	return alters && strings.Contains(other.key, "\x00"+d.table[len(d.table)-1]+"\x00")
}

// extends reports whether DDL declares none of a schema's tables and views again.
func extends(ddl, schema string) bool {
	declared := map[tableID]bool{}
	existing, _ := definitions(schema)
	for _, d := range existing {
		if d.table != nil {
			declared[idOf(d.table)] = true
		}
	}
	added, _ := definitions(ddl)
	return !slices.ContainsFunc(added, func(d definition) bool { return d.table != nil && declared[idOf(d.table)] })
}
