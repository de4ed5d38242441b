package reading

import (
	"math"
	"slices"
	"strings"

	"github.com/planfront/planfront/core/draw"
)

// Side is one of two plans that are compared.
type Side struct {
	// Name starts a sentence about the plan.
	Name string
	*Plan
}

// Difference is how two plans differ, apart from their costs.
type Difference struct {
	// Before and After flag each plan's operators that differ from the other's.
	Before, After map[int]draw.Flags
	// Aspects says it in words.
	Aspects []Aspect
}

// Aspect is one way in which two plans or scenarios may differ.
type Aspect struct {
	Name string
	// Lines is empty if no difference was found.
	Lines []string
}

// mostLines caps each aspect.
const mostLines = 5

// NewAspect makes lines printable, and puts a count in place of those past the first few.
func NewAspect(name string, lines []string) Aspect {
	most := mostLines
	if len(lines) == most+1 { // a count would take as much room as the line that it stands for
		most++
	}
	return Aspect{Name: name, Lines: FirstOf(lines, most)}
}

// Compare tells how to get from one plan to another.
func Compare(before, after Side) Difference {
	old, now := operators(before.Nodes), operators(after.Nodes)
	match(old, now)
	sites, methods := moves(now)
	if len(sites) == 0 && slices.ContainsFunc(slices.Concat(old, now), func(o *operator) bool { return o.twin == nil }) {
		sites = []string{"The operators that both have stay at their sites."}
	}
	return Difference{Before: flags(old), After: flags(now), Aspects: []Aspect{
		NewAspect("Join order", slices.Concat(ownJoins(before.Name, old), ownJoins(after.Name, now))),
		NewAspect("Sites", sites),
		NewAspect("Reducers", slices.Concat(ownReducers(before, after, old), ownReducers(after, before, now))),
		NewAspect("Operators", slices.Concat(methods, ownOperators(before.Name, old), ownOperators(after.Name, now))),
		NewAspect("Transfers", transfers(before.Nodes, after.Nodes)),
	}}
}

func flags(all []*operator) map[int]draw.Flags {
	flags := map[int]draw.Flags{}
	for i, o := range all {
		if flag := o.flag(); flag != "" {
			flags[len(all)-1-i] = draw.Flags{Operator: flag}
		}
	}
	return flags
}

func (o *operator) flag() string {
	switch {
	case o.twin == nil && o.joins():
		return "Other join order"
	case o.twin == nil && o.reduces:
		return "Reducer only here"
	case o.twin == nil:
		return "Only here"
	}
	var others []string
	if o.Site != o.twin.Site {
		others = append(others, "site")
	}
	if method(o.Node) != method(o.twin.Node) {
		others = append(others, "method")
	} else if o.swapped() {
		others = append(others, "input order")
	}
	if len(others) == 0 {
		return ""
	}
	return "Other " + strings.Join(others, ", ")
}

// ownJoins names the joins that the other plan lacks, in the order that they can run.
func ownJoins(name string, all []*operator) []string {
	var joins []string
	for _, o := range all {
		if o.twin == nil && o.joins() && len(o.inputs) == 2 {
			joins = append(joins, o.inputs[0].tables()+" with "+o.inputs[1].tables()+" at "+o.Site)
		}
	}
	return only(name, "joins", joins)
}

// ownOperators names the other operators that the other plan lacks.
func ownOperators(name string, all []*operator) []string {
	var names []string
	for _, o := range all {
		if o.twin == nil && o.Op != "join" && !o.reduces {
			names = append(names, o.noun()+" at "+o.Site)
		}
	}
	return only(name, "has", names)
}

func ownReducers(own, other Side, all []*operator) []string {
	var reducers, fetched []string
	for _, o := range all {
		if o.twin == nil && o.reduces && o.Op == "join" {
			fetched = append(fetched, o.tables()+" from "+o.Site)
		}
	}
	for _, reducer := range own.Reducers {
		if !slices.Contains(other.Reducers, reducer) && (reducer != "semijoin" || len(fetched) == 0) {
			reducers = append(reducers, "“"+strings.ReplaceAll(reducer, "-", " ")+"”")
		}
	}
	return slices.Concat(only(own.Name, "uses a semijoin to fetch", fetched), only(own.Name, "uses", reducers))
}

// only returns a sentence about what one plan alone does, or none.
func only(name, verb string, objects []string) []string {
	if len(objects) == 0 {
		return nil
	}
	return []string{"Only " + name + " " + verb + " " + listed(objects, 3) + "."}
}

// moves tells of the operators that both plans have, at another site or by another method.
func moves(after []*operator) (sites, methods []string) {
	for _, o := range after {
		if o.twin == nil {
			continue
		}
		if o.Site != o.twin.Site {
			sites = append(sites, draw.Capitalized(o.noun())+" moves from "+o.twin.Site+" to "+o.Site+".")
		}
		if from, to := method(o.twin.Node), method(o.Node); from != to {
			methods = append(methods, draw.Capitalized(o.noun())+" changes from "+from+" to "+to+".")
		} else if o.swapped() {
			methods = append(methods, draw.Capitalized(o.noun())+" swaps its inputs.")
		}
	}
	return sites, methods
}

// transfers tells of each pair of sites whose traffic differs, the largest change first.
func transfers(before, after []draw.Placed) []string {
	type route struct {
		from, to string
		bytes    [2]float64
	}
	var routes []route
	for side, nodes := range [][]draw.Placed{before, after} {
		for _, n := range nodes {
			i := slices.IndexFunc(routes, func(r route) bool { return r.from == n.Site && r.to == n.To })
			if i < 0 {
				i, routes = len(routes), append(routes, route{from: n.Site, to: n.To})
			}
			routes[i].bytes[side] += n.Bytes
		}
	}
	changes := make([]float64, len(routes))
	for i, r := range routes {
		changes[i] = -math.Abs(r.bytes[0] - r.bytes[1])
	}
	var lines []string
	for _, i := range ranked(changes) {
		r := routes[i]
		if was, is := draw.Bytes(r.bytes[0]), draw.Bytes(r.bytes[1]); r.from != r.to && was != is {
			lines = append(lines, "From "+r.from+" to "+r.to+": "+is+" instead of "+was+".")
		}
	}
	return lines
}
