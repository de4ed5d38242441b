package pgimport

import "strings"

// tokens cuts SQL into words, quoted texts and single other characters, and
// leaves out spaces and line comments. That is enough for what PostgreSQL
// prints and for this package's own query, which have no other quotes or comments.
func tokens(sql string) []string {
	var all []string
	for sql = strings.TrimSpace(sql); sql != ""; sql = strings.TrimSpace(sql) {
		if strings.HasPrefix(sql, "--") {
			_, sql, _ = strings.Cut(sql, "\n")
			continue
		}
		size := tokenSize(sql)
		all, sql = append(all, sql[:size]), sql[size:]
	}
	return all
}

func tokenSize(sql string) int {
	first, size := sql[0], 1
	switch {
	case isWordByte(first):
		for size < len(sql) && isWordByte(sql[size]) {
			size++
		}
	case first == '\'' || first == '"':
		for open := true; size < len(sql) && (open || sql[size] == first); size++ {
			open = open != (sql[size] == first)
		}
	}
	return size
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c > '~' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// identifier returns the name that a token spells, in the case that it has, or "" if it is none.
func identifier(token string) string {
	if isWordByte(token[0]) {
		return token
	}
	if token[0] != '"' || strings.Count(token, `"`)%2 != 0 {
		return ""
	}
	return strings.ReplaceAll(token[1:len(token)-1], `""`, `"`)
}

// foldCase lowers the letters that PostgreSQL lowers in a name: those of ASCII, outside quotes.
func foldCase(text string) string {
	quoted := false
	return strings.Map(func(r rune) rune {
		quoted = quoted != (r == '"')
		if !quoted && 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, text)
}

// SplitList cuts a list of names at the commas outside quotes, and leaves out empty entries.
func SplitList(list string) []string {
	var entries []string
	quoted, start := false, 0
	for i, r := range list + "," {
		quoted = quoted != (r == '"')
		if r == ',' && !quoted || i == len(list) {
			if entry := strings.TrimSpace(list[start:i]); entry != "" {
				entries = append(entries, entry)
			}
			start = i + 1
		}
	}
	return entries
}
