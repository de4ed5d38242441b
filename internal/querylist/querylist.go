// Package querylist reads XPath queries as the command line and the page take them: one a line.
package querylist

import "strings"

// Parse returns the queries, and the line of each, counting from 1. It skips
// blank lines, and those that start with #, which no query does.
func Parse(text string) (queries []string, lines []int) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	for i, line := range strings.Split(text, "\n") {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			queries, lines = append(queries, line), append(lines, i+1)
		}
	}
	return queries, lines
}
