package draft

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// ParseRows reads a row count as the page writes it or a person types it:
// 24M, 1.5k, 2e6 or 24,000,000. It refuses 1.500 and 1,5k, which differ by country.
func ParseRows(text string) (float64, error) {
	digits, exponent := strings.ToLower(strings.TrimSpace(text)), ""
	for suffix, power := range map[string]string{"k": "e3", "m": "e6", "g": "e9", "b": "e9", "t": "e12"} {
		if rest, found := strings.CutSuffix(digits, suffix); found && exponent == "" {
			digits, exponent = rest, power
		}
	}
	groups := strings.FieldsFunc(digits, func(r rune) bool { return strings.ContainsRune(", _'\u00a0\u202f", r) })
	inThrees := len(groups) > 0 && !slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 })
	bareFraction := exponent == "" && strings.Contains(digits, ".") && !strings.Contains(digits, "e")
	rows, err := strconv.ParseFloat(strings.Join(groups, "")+exponent, 64)
	if err != nil || !inThrees || bareFraction || rows < 0 || math.IsInf(rows, 0) || math.IsNaN(rows) {
		return 0, errors.New("write a number of rows, such as 2400000 or 2.4M")
	}
	return rows, nil
}

// ParseAmount reads a number that is not negative, perhaps as dollars or in percent.
// It refuses commas, which differ by country.
func ParseAmount(text string) (float64, error) {
	digits := strings.TrimPrefix(strings.TrimSpace(text), "$")
	if share, inPercent := strings.CutSuffix(digits, "%"); inPercent {
		digits = strings.TrimSpace(share) + "e-2"
	}
	amount, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil || math.IsInf(amount, 0) || math.IsNaN(amount):
		return 0, errors.New("write a plain number, such as 2500 or 0.25")
	case amount < 0:
		return 0, errors.New("this cannot be negative")
	}
	return amount, nil
}

// FormatAmount writes a number as ParseAmount reads it, and nil as nothing.
func FormatAmount(amount *float64) string {
	if amount == nil {
		return ""
	}
	return strconv.FormatFloat(*amount, 'f', -1, 64)
}
