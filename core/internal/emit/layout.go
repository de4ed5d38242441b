package emit

import (
	"slices"
	"strings"
)

// These marks stand for indentation until the whole statement is known, so that
// nesting does not rewrite every line at every level. No SQL token holds them.
const (
	indent = "\x01"
	dedent = "\x02"
)

// deepestIndent keeps a plan of a thousand nested joins from being mostly spaces.
const deepestIndent = 24

// nested puts text in parentheses, on indented lines of its own.
func nested(text string) string {
	return "(" + indent + "\n" + text + dedent + "\n)"
}

// hanging indents all of text but its first line.
func hanging(text string) string { return indent + text + dedent }

// laidOut turns the marks into spaces.
func laidOut(text string) string {
	var out strings.Builder
	depth := 0
	for _, b := range []byte(text) {
		switch b {
		case indent[0]:
			depth++
		case dedent[0]:
			depth--
		case '\n':
			out.WriteString("\n" + strings.Repeat("  ", min(depth, deepestIndent)))
		default:
			out.WriteByte(b)
		}
	}
	return out.String()
}

// clause returns the keyword and body, or nothing for an empty body.
func clause(keyword, body string) string {
	if body == "" {
		return ""
	}
	return keyword + " " + body
}

func words(parts ...string) string { return joinPresent(parts, " ") }

func lines(parts ...string) string { return joinPresent(parts, "\n") }

func joinPresent(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// allOf writes conditions one to a line.
func allOf(conditions []string) string {
	return strings.Join(conditions, hanging("\n")+"and ")
}

// commas writes a list on one line while it is short, and else one to a line.
func commas(items []string) string {
	const longestLine = 80
	if line := strings.Join(items, ", "); len(line) <= longestLine || len(items) == 1 {
		return line
	}
	return hanging(strings.Join(items, ",\n"))
}
