package sheet

import "strings"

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
	rows := 0
	for r, err := range s.records(start) {
		rows++
		if err != nil || rows > rowsSurveyed || width == 0 && rows > mostTitles+1 {
			break
		}
		if width == 0 && !r.isTitle() {
			width = filled(r.cells)
		}
		if width > 0 && filled(r.cells) <= width && width <= len(r.cells) {
			agreeing++
		}
	}
	// Below titles, a lone row with a separator is more likely a cell of the only column.
	if agreeing == 1 && width > 0 && startsWithTitle(s, start) {
		return 0, 0
	}
	return width, agreeing
}

func startsWithTitle(s *Sheet, start int) bool {
	for r, err := range s.records(start) {
		return err == nil && r.isTitle()
	}
	return false
}
