package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// decimalMark is '.' or ',', or zero when it is not known.
type decimalMark byte

const (
	point decimalMark = '.'
	comma decimalMark = ','
)

// Missing reports whether a cell in a column of numbers or dates stands for no value.
func Missing(cell string) bool {
	switch strings.ToUpper(cell) {
	case "", `\N`, "NULL", "NA", "N/A", "#N/A", "NAN", "NONE", "-", "–", "—":
		return true
	}
	return false
}

// FirstNonNumber returns the first row whose cell is neither missing nor a number in some style, or -1.
func (c *Column) FirstNonNumber() int {
	return slices.IndexFunc(c.Cells, func(cell string) bool { return !Missing(cell) && !isNumber(cell) })
}

// CountNumbers counts the cells that are numbers in some style.
func (c *Column) CountNumbers() int {
	count := 0
	for _, cell := range c.Cells {
		if isNumber(cell) {
			count++
		}
	}
	return count
}

// Numbers returns the cells as plain decimal numbers, and "" for those missing.
// It reads "1.234,5", "$1,234.50", "(12)" and "85%". The column's own cells
// decide the decimal mark, or else the other columns do.
func (c *Column) Numbers() ([]string, *api.Error) {
	mark := c.ownMark()
	numbers := make([]string, len(c.Cells))
	for row, cell := range c.Cells {
		if Missing(cell) {
			continue
		}
		withPoint, withComma := readNumber(cell, point), readNumber(cell, comma)
		if mark == 0 && withPoint != withComma {
			mark = c.sheet.sharedMark(cell)
		}
		numbers[row] = withPoint
		if mark == comma {
			numbers[row] = withComma
		}
		switch {
		case withPoint == "" && withComma == "":
			return nil, c.Place(row, invalid(fmt.Sprintf("%q in column %q is not a number", cell, c.Name)))
		case mark == 0 && withPoint != withComma:
			return nil, c.Place(row, invalid(fmt.Sprintf(
				"%q in column %q could be %s or %s; write it without a thousands separator, or with a fourth decimal", cell, c.Name, withPoint, withComma)))
		case numbers[row] == "":
			return nil, c.Place(row, invalid(fmt.Sprintf("column %q mixes decimal points and decimal commas, as in %q", c.Name, cell)))
		}
	}
	return numbers, nil
}

// ownMark returns the mark of the first cell that can be read in only one way.
func (c *Column) ownMark() decimalMark {
	for _, cell := range c.Cells {
		if !strings.ContainsAny(cell, ".,") {
			continue
		}
		switch withPoint, withComma := readNumber(cell, point), readNumber(cell, comma); {
		case withPoint != "" && withComma == "":
			return point
		case withPoint == "" && withComma != "":
			return comma
		}
	}
	return 0
}

// sharedMark decides a cell such as "1.234" by the sheet's other columns of
// numbers. Failing those, a point is a decimal point except between semicolons,
// which spreadsheets write where the comma is taken.
func (s *Sheet) sharedMark(cell string) decimalMark {
	if !s.markKnown {
		s.markKnown = true
		for _, column := range s.Columns {
			if s.mark == 0 && column.FirstNonNumber() < 0 {
				s.mark = column.ownMark()
			}
		}
	}
	if s.mark == 0 && s.separator != ';' && strings.Contains(cell, ".") {
		return point
	}
	return s.mark
}

func isNumber(cell string) bool {
	return readNumber(cell, point) != "" || readNumber(cell, comma) != ""
}

// readNumber returns a cell as a plain decimal number, or "" if it is none with this mark.
func readNumber(cell string, mark decimalMark) string {
	if allDigits(cell) && cell[0] != '0' {
		return cell
	}
	text, negative, percent := undecorate(cell)
	text, exponent, hasExponent := strings.Cut(strings.Replace(text, "E", "e", 1), "e")
	whole, fraction, _ := strings.Cut(text, string(rune(mark)))
	whole, ok := ungroup(whole, mark)
	if !ok || whole+fraction == "" || fraction != "" && !allDigits(fraction) {
		return ""
	}
	number := plain(whole, fraction)
	if hasExponent || percent {
		number = scaled(number, exponent, hasExponent, percent)
		if number == "" {
			return ""
		}
	}
	if negative && number != "0" {
		return "-" + number
	}
	return number
}

// undecorate takes the sign, any currency sign and any percent sign off a cell.
func undecorate(cell string) (text string, negative, percent bool) {
	const padding = "$€£¥ \u00A0\u202F"
	text, percent = strings.CutSuffix(cell, "%")
	text = strings.Trim(text, padding)
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		return strings.Trim(text[1:len(text)-1], padding), true, percent
	}
	for _, minus := range []string{"-", "−"} {
		if rest, ok := strings.CutPrefix(text, minus); ok {
			return strings.Trim(rest, padding), true, percent
		}
		if rest, ok := strings.CutSuffix(text, minus); ok {
			return strings.Trim(rest, padding), true, percent
		}
	}
	return strings.TrimPrefix(text, "+"), false, percent
}

// ungroup removes thousands separators, which must leave groups of three digits.
func ungroup(whole string, mark decimalMark) (string, bool) {
	const groupSize = 3
	if whole == "" || allDigits(whole) {
		return whole, true
	}
	for _, separator := range []string{".", ",", " ", "\u00A0", "\u202F", "'", "’"} {
		if separator[0] == byte(mark) || !strings.Contains(whole, separator) {
			continue
		}
		groups := strings.Split(whole, separator)
		for i, group := range groups {
			if !allDigits(group) || len(group) > groupSize || i > 0 && len(group) < groupSize || i == 0 && group[0] == '0' {
				return "", false
			}
		}
		return strings.Join(groups, ""), true
	}
	return "", false
}

// plain joins the parts without needless zeros, so that equal numbers have equal texts.
func plain(whole, fraction string) string {
	whole, fraction = cmp.Or(strings.TrimLeft(whole, "0"), "0"), strings.TrimRight(fraction, "0")
	if fraction == "" {
		return whole
	}
	return whole + "." + fraction
}

func scaled(number, exponent string, hasExponent, percent bool) string {
	const largestExponent = 300
	power, err := strconv.Atoi(exponent)
	if hasExponent && (err != nil || power < -largestExponent || power > largestExponent) {
		return ""
	}
	if percent {
		power -= 2
	}
	value, err := strconv.ParseFloat(number+"e"+strconv.Itoa(power), 64)
	if err != nil {
		return ""
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func allDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
