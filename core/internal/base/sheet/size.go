package sheet

import "strings"

// Size returns, without parsing a text, about how many rows it has and how many bytes Read would keep for them.
func Size(text string) (rows int, bytes int64) {
	const cellBytes, rowBytes = 16, 8
	text = normalized(text)
	width := detectLayout(text).width
	rows = mostRows(text, width)
	return rows, int64(rows) * int64(width*cellBytes+rowBytes)
}

// mostRows bounds the rows of so many cells, each of which takes a line and a byte for each cell.
func mostRows(text string, width int) int {
	return 1 + min(strings.Count(text, "\n"), len(text)/width)
}
