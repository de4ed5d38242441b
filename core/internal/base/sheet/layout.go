package sheet

import (
	"cmp"
	"strings"
)

// separators are in order of preference: a comma is the likeliest to be part of a cell.
const separators = "\t;|,"

// layout is how a text is cut into cells.
type layout struct {
	separator rune
	// start is the offset of the first record.
	start int
	// width is the number of cells in the header.
	width int
}

// detectLayout picks the separator under which most of the first rows agree
// with a header of several cells. If there is none, the sheet has one column.
func detectLayout(text string) layout {
	candidates, start := separators, 0
	// Excel reads and some programs write a first line such as "sep=;".
	first, _, _ := strings.Cut(text, "\n")
	if stated, ok := strings.CutPrefix(strings.TrimSuffix(first, "\r"), "sep="); ok && len(stated) == 1 && strings.Contains(separators, stated) {
		candidates, start = stated, len(first)
	}
	best, bestAgreeing := layout{separator: rune(candidates[len(candidates)-1]), start: start, width: 1}, 0
	for _, separator := range candidates {
		width, agreeing := survey(&Sheet{text: text, separator: separator}, start)
		if agreeing > bestAgreeing {
			best, bestAgreeing = layout{separator: separator, start: start, width: width}, agreeing
		}
	}
	return best
}

// survey returns the width of the first row that is no title, and how many rows have that width.
func survey(s *Sheet, start int) (width, agreeing int) {
	const mostTitles, rowsSurveyed = 4, 50
	rows, titles := 0, 0
	for r, err := range s.records(start) {
		rows++
		if err != nil || rows > rowsSurveyed || titles > mostTitles {
			break
		}
		if width == 0 && r.isTitle() {
			titles++
			continue
		}
		width = cmp.Or(width, filled(r.cells))
		if filled(r.cells) <= width && width <= len(r.cells) {
			agreeing++
		}
	}
	// Below titles, a lone row with a separator is more likely a cell of the only column.
	if agreeing == 1 && titles > 0 {
		return 0, 0
	}
	return width, agreeing
}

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
