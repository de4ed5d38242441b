package parse

import "strings"

// QueryEnds returns the offsets that cut a script into one text per query; the last is the script's length.
// A statement that creates something goes with the query after it, and one that drops something with the query before.
func QueryEnds(script string) (ends []int) {
	tokens, creating := newSplitter(script), false
	for first := tokens.next(); first.kind != endOfText; first = tokens.next() {
		last := first
		for last.kind != endOfText && last.kind != endOfStatement {
			last = tokens.next()
		}
		word := strings.ToLower(script[first.start:first.end])
		switch end := withRemark(script, last.end); {
		case word == "create":
			creating = true
		case word != "drop" && first.kind != endOfStatement:
			ends, creating = append(ends, end), false
		case len(ends) > 0 && !creating:
			ends[len(ends)-1] = end
		}
	}
	if len(ends) == 0 && creating {
		return []int{len(script)}
	} else if len(ends) > 0 {
		ends[len(ends)-1] = len(script)
	}
	return ends
}

// withRemark moves an offset past a comment that follows it on its line.
func withRemark(script string, offset int) int {
	rest := strings.TrimLeft(script[offset:], " \t")
	if !strings.HasPrefix(rest, "--") {
		return offset
	} else if length := strings.IndexAny(rest, "\r\n"); length >= 0 {
		return len(script) - len(rest) + length
	}
	return len(script)
}
