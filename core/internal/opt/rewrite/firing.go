package rewrite

import (
	"fmt"
	"strings"

	"github.com/planfront/planfront/core/internal/opt/algebra"
)

// Firing records one rule's work on the whole query.
type Firing struct {
	Rule string
	// Reason says why the rule applied, given a way to write expressions.
	Reason        func(show func(*algebra.Expr) string) string
	Before, After *algebra.Node
}

// The record holds two whole trees per firing. These keep it in proportion to the query.
const (
	mostFirings = 48
	mostShown   = 10_000
)

func (r *rewriter) record(firing Firing) {
	if len(r.firings) < mostFirings && r.shown <= mostShown {
		for range firing.Before.Walk() {
			r.shown++
		}
		r.firings = append(r.firings, firing)
		return
	}
	last := &r.firings[len(r.firings)-1]
	last.Rule, last.After = "remaining-rules", firing.After
	last.Reason = func(func(*algebra.Expr) string) string { return "The remaining rules are shown as one step." }
}

// reasons counts the places where a rule applied, and explains the first.
type reasons struct {
	format string
	exprs  []*algebra.Expr
	count  int
}

// because notes that the running rule changed something. Each %s of format stands for one of exprs.
func (r *rewriter) because(format string, exprs ...*algebra.Expr) {
	r.reasons.count++
	if r.reasons.count == 1 {
		r.reasons.format, r.reasons.exprs = format, exprs
	}
}

func (rs reasons) text(show func(*algebra.Expr) string) string {
	var text strings.Builder
	for i, part := range strings.Split(rs.format, "%s") {
		text.WriteString(part)
		if i < len(rs.exprs) {
			text.WriteString(shortened(show(rs.exprs[i])))
		}
	}
	switch others := rs.count - 1; {
	case others == 1:
		text.WriteString(" The rule applies in one more place.")
	case others > 1:
		fmt.Fprintf(&text, " The rule applies in %d more places.", others)
	}
	return text.String()
}

func shortened(text string) string {
	const longest = 120
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return text
}
