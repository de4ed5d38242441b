package estimate

import (
	"math"
	"strings"
)

// pattern is a LIKE pattern, with its wildcards as runes that no text holds.
type pattern []rune

const (
	anyRun  rune = -1
	anyRune rune = -2
)

func parsePattern(text string) pattern {
	var p pattern
	escaped := false
	for _, r := range text {
		switch {
		case escaped:
			p, escaped = append(p, r), false
		case r == '\\':
			escaped = true
		case r == '%':
			p = append(p, anyRun)
		case r == '_':
			p = append(p, anyRune)
		default:
			p = append(p, r)
		}
	}
	return p
}

// prefix splits the pattern before its first wildcard.
func (p pattern) prefix() (string, pattern) {
	end := 0
	for end < len(p) && p[end] >= 0 {
		end++
	}
	return string(p[:end]), p[end:]
}

// matches only ever goes back to the latest %, which is enough and keeps it polynomial.
func (p pattern) matches(text string) bool {
	runes := []rune(text)
	at, run, resume := 0, -1, 0
	for i := 0; i < len(runes); {
		switch {
		case at < len(p) && p[at] == anyRun:
			run, resume = at, i
			at++
		case at < len(p) && (p[at] == anyRune || p[at] == runes[i]):
			at++
			i++
		case run >= 0:
			resume++
			at, i = run+1, resume
		default:
			return false
		}
	}
	for at < len(p) && p[at] == anyRun {
		at++
	}
	return at == len(p)
}

// guess returns the share of texts that match, from the pattern alone. Each
// fixed character lowers it, but only so far, as people search for words that occur.
func (p pattern) guess() float64 {
	const anchored, floating, least = 0.2, 0.5, 0.005
	chance, perRune := 1.0, anchored
	for _, r := range p {
		if r == anyRun {
			perRune = floating
		} else if r != anyRune {
			chance *= perRune
		}
	}
	return max(chance, least)
}

// like selects the rows that match a LIKE pattern, or with negated those that do not.
func (c *column) like(text string, ignoreCase, negated bool) selection {
	normal := func(text string) string { return text }
	if ignoreCase {
		normal = strings.ToLower
	}
	p := parsePattern(normal(text))
	matches := func(v value) bool { return p.matches(normal(v.text)) }
	part, from := c.likePart(p, matches, ignoreCase)
	if negated {
		part = 1 - part
	}
	return c.keep(func(v value) bool { return matches(v) != negated }, part, from)
}

// likePart returns the share of the uncommon values that match.
func (c *column) likePart(p pattern, matches func(value) bool, ignoreCase bool) (float64, basis) {
	prefix, tail := p.prefix()
	if len(tail) == 0 {
		if _, common := c.find(value{text: prefix}); common {
			return 0, commonValues
		}
		return 1 / c.restDistinct(), c.counted
	}
	part, from := p.guess(), defaultSelectivity
	if prefix != "" && !ignoreCase && len(c.bounds) > 0 {
		part, from = max(c.startingWith(prefix)*tail.guess(), 1/c.restDistinct()), c.bounded
		if tail.guess() == 1 {
			return part, from
		}
	}
	if c.bounded != histogram {
		return part, from
	}
	// The bounds are a sample of the values; the guess weighs as much as a few of them.
	const guessWeight = 10
	return (part*guessWeight + c.boundsThat(matches)) / float64(len(c.bounds)+guessWeight), histogram
}

// startingWith returns the share of the buckets' rows that have a prefix.
func (c *column) startingWith(prefix string) float64 {
	const pastAnyText = "\xff"
	within := c.position(value{scale: textual, text: prefix + pastAnyText}) - c.position(value{scale: textual, text: prefix})
	if c.bounded != histogram {
		return within
	}
	// Interpolation takes every sequence of letters to be as likely as a real word, so a long prefix
	// gets almost nothing. Each bound that has it is worth about a bucket; short of one, meet halfway.
	bucket := 1 / float64(len(c.bounds)-1)
	hits := c.boundsThat(func(v value) bool { return strings.HasPrefix(v.text, prefix) })
	return clamp(max(within, (hits-0.5)*bucket, math.Sqrt(min(max(within, 1/c.restDistinct()), bucket)*bucket)))
}

func (c *column) boundsThat(pass func(value) bool) (count float64) {
	for _, bound := range c.bounds {
		if pass(bound) {
			count++
		}
	}
	return count
}
