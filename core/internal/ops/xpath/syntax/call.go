package syntax

import (
	"math"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/base/suggest"
	"github.com/planfront/planfront/core/internal/base/textutil"
)

type signature struct {
	name        string
	result      Type
	least, most int
	// ofNodes holds if the argument must be a node set.
	ofNodes bool
}

// signatures lists the core function library of XPath 1.0, without id.
var signatures = []signature{
	{"last", Number, 0, 0, false},
	{"position", Number, 0, 0, false},
	{"count", Number, 1, 1, true},
	{"local-name", String, 0, 1, true},
	{"namespace-uri", String, 0, 1, true},
	{"name", String, 0, 1, true},
	{"string", String, 0, 1, false},
	{"concat", String, 2, math.MaxInt, false},
	{"starts-with", Boolean, 2, 2, false},
	{"contains", Boolean, 2, 2, false},
	{"substring-before", String, 2, 2, false},
	{"substring-after", String, 2, 2, false},
	{"substring", String, 2, 3, false},
	{"string-length", Number, 0, 1, false},
	{"normalize-space", String, 0, 1, false},
	{"translate", String, 3, 3, false},
	{"boolean", Boolean, 1, 1, false},
	{"not", Boolean, 1, 1, false},
	{"true", Boolean, 0, 0, false},
	{"false", Boolean, 0, 0, false},
	{"lang", Boolean, 1, 1, false},
	{"number", Number, 0, 1, false},
	{"sum", Number, 1, 1, true},
	{"floor", Number, 1, 1, false},
	{"ceiling", Number, 1, 1, false},
	{"round", Number, 1, 1, false},
}

func (p *parser) call(function string) *Expr {
	start := p.at
	index := slices.IndexFunc(signatures, func(s signature) bool { return s.name == function })
	if index < 0 {
		p.unknownFunction(function)
		return &Expr{}
	}
	known := signatures[index]
	e := &Expr{Form: Call, Type: known.result, Text: function}
	p.take(len(function))
	p.require("(")
	for more := !p.sees(")"); more; more = p.accept(",") {
		at := p.at
		arg := p.bracketed()
		if known.ofNodes {
			p.nodeSet(arg, at, function+"()")
		}
		e.Args = append(e.Args, arg)
	}
	p.require(")")
	if len(e.Args) < known.least || len(e.Args) > known.most {
		p.fail(api.InvalidQuery, start, "%s() takes %s, not %d", function, known.arity(), len(e.Args))
	}
	if p.predicates > 0 {
		e.UsesPosition = function == "position" || function == "last"
		e.UsesNode = function == "lang" || len(e.Args) < known.most && len(e.Args) == 0
	}
	return p.finish(e, start)
}

func (s signature) arity() string {
	least := strconv.Itoa(s.least)
	switch {
	case s.most == math.MaxInt:
		return least + " or more arguments"
	case s.most > s.least:
		return least + " or " + strconv.Itoa(s.most) + " arguments"
	case s.most == 1:
		return "1 argument"
	}
	return least + " arguments"
}

func (p *parser) unknownFunction(function string) {
	if function == "id" {
		p.fail(api.Unsupported, p.at, "id() is not supported; write //*[@id='...']")
		return
	}
	var names []string
	for _, s := range signatures {
		names = append(names, s.name)
	}
	p.report(suggest.Unknown(api.InvalidQuery, "XPath 1.0 function", textutil.Excerpt(function), names), p.at)
}
