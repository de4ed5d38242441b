package reading

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// Edits tells in words what has changed between two scenarios. It is empty only if they ask the same question.
func Edits(before, after api.Scenario) []string {
	var e edits
	e.other("The query", before.SQL, after.SQL)
	e.other("A parameter's value", before.Parameters, after.Parameters)
	e.other("The schema", before.Schema, after.Schema)
	pairs(&e, before.Sites, after.Sites, func(s api.Site) string { return "Site " + s.Name }, e.site)
	pairs(&e, before.Tables, after.Tables, func(t api.Table) string { return "Table " + t.Name }, e.table)
	pairs(&e, before.JoinIndexes, after.JoinIndexes, func(j api.JoinIndex) string { return "Join index " + j.Name },
		func(name string, before, after api.JoinIndex) { e.other(name, before, after) })
	pairs(&e, before.Links, after.Links, func(l api.Link) string { return "Link " + l.From + "–" + l.To }, e.link)
	e.link("The default link", api.Link{Forbidden: before.DefaultLink.Unconnected, LinkQuality: before.DefaultLink.LinkQuality},
		api.Link{Forbidden: after.DefaultLink.Unconnected, LinkQuality: after.DefaultLink.LinkQuality})
	e.value("The client", "site", before.Client, after.Client)
	e.value("The transport", "via", string(cmp.Or(before.Via, api.ViaFDW)), string(cmp.Or(after.Via, api.ViaFDW)))
	e.value("The front", "objectives", joined(before.Objectives), joined(after.Objectives))
	for _, objective := range api.Objectives() {
		e.number("The search", "most "+string(objective), before.Max.Of(objective), after.Max.Of(objective), func(v float64) string { return draw.Quantity(objective, v) })
	}
	e.other("How plans are searched for", before.Search, after.Search)
	e.other("The list of known rows", before.KnownRows, after.KnownRows)
	before.Title, before.Description = after.Title, after.Description
	if len(e) == 0 {
		e.other("The scenario", before, after)
	}
	return e
}

type edits []string

func (e *edits) say(line string) { *e = append(*e, line+".") }

// other tells of a change that has no short description.
func (e *edits) other(what string, before, after any) {
	if !reflect.DeepEqual(before, after) {
		e.say(what + " has changed")
	}
}

func (e *edits) value(subject, what, before, after string) {
	if before != after {
		e.say(subject + ": " + what + " " + cmp.Or(after, "unset") + ", was " + cmp.Or(before, "unset"))
	}
}

func (e *edits) number(subject, what string, before, after *float64, format func(float64) string) {
	write := func(value *float64, format func(float64) string) string {
		if value == nil {
			return ""
		}
		return format(*value)
	}
	if write(before, format) == write(after, format) {
		format = inFull // a change past the third digit is still one
	}
	e.value(subject, what, write(before, format), write(after, format))
}

func inFull(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func joined[T ~string](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	return strings.Join(texts, ", ")
}

// pairs compares the items of two lists by name.
func pairs[T any](e *edits, before, after []T, name func(T) string, compare func(name string, before, after T)) {
	old, now := make([]string, len(before)), make([]string, len(after))
	for i := range before {
		old[i] = name(before[i])
	}
	for i := range after {
		now[i] = name(after[i])
	}
	for i, at := range e.places(old, now) {
		if at >= 0 {
			compare(now[i], before[at], after[i])
		} else {
			e.say(now[i] + " is newly listed" + particulars(after[i]))
		}
	}
}

// places returns each new name's index among the old ones, or -1, and tells of those that have gone.
func (e *edits) places(old, now []string) []int {
	left, places := map[string]int{}, make([]int, len(now))
	for i, name := range old {
		left[name] = i + 1
	}
	for i, name := range now {
		places[i] = left[name] - 1
		delete(left, name)
	}
	for _, name := range old {
		if left[name] > 0 {
			e.say(name + " is no longer listed")
		}
	}
	return places
}

// particulars is what matters most about a new item of a list.
func particulars(item any) string {
	switch item := item.(type) {
	case api.Table:
		if len(item.Sites) > 0 {
			return ", at " + joined(item.Sites)
		}
	case api.Link:
		if item.Forbidden {
			return ", as forbidden"
		} else if item.Mbps != nil {
			return ", at " + draw.Bandwidth(*item.Mbps)
		}
	}
	return ""
}

func (e *edits) site(name string, before, after api.Site) {
	e.number(name, "speed", before.Speed, after.Speed, func(v float64) string { return inFull(v) + "×" })
	e.number(name, "memory", before.MemoryMB, after.MemoryMB, func(v float64) string { return draw.Bytes(v * 1e6) })
	e.number(name, "disk", before.DiskMBPerS, after.DiskMBPerS, func(v float64) string { return draw.Bytes(v*1e6) + "/s" })
	e.number(name, "price per hour", before.USDPerHour, after.USDPerHour, dollars)
}

func (e *edits) link(name string, before, after api.Link) {
	if after.Forbidden && !before.Forbidden {
		e.say(name + " is cut")
	} else if before.Forbidden && !after.Forbidden {
		e.say(name + " is restored")
	}
	e.number(name, "bandwidth", before.Mbps, after.Mbps, draw.Bandwidth)
	e.number(name, "round trip", before.LatencyMS, after.LatencyMS, func(ms float64) string { return draw.Quantity(api.Latency, ms/1000) })
	e.number(name, "price per GB", before.USDPerGB, after.USDPerGB, dollars)
}

func dollars(value float64) string { return draw.Quantity(api.Money, value) }

func (e *edits) table(name string, before, after api.Table) {
	e.replicas(name, before.Sites, after.Sites)
	e.number(name, "rows", before.Rows, after.Rows, draw.Count)
	e.value(name, "stays in", joined(before.StayIn), joined(after.StayIn))
	pairs(e, before.Fragments, after.Fragments, func(f api.Fragment) string { return "Fragment " + draw.FragmentName(after.Name, f.Name) },
		func(name string, before, after api.Fragment) {
			e.replicas(name, before.Sites, after.Sites)
			e.number(name, "rows", before.Rows, after.Rows, draw.Count)
			e.value(name, "condition", before.Where, after.Where)
		})
	before.Sites, before.Rows, before.StayIn, before.Fragments = after.Sites, after.Rows, after.StayIn, after.Fragments
	if !reflect.DeepEqual(before, after) {
		e.say(name + " has other keys, indexes or statistics")
	}
}

func (e *edits) replicas(name string, before, after []string) {
	without := func(sites, others []string) string {
		return joined(slices.DeleteFunc(slices.Clone(sites), func(site string) bool { return slices.Contains(others, site) }))
	}
	switch gained, lost := without(after, before), without(before, after); {
	case len(before) == 0 || len(after) == 0:
		e.value(name, "sites", joined(before), joined(after))
	case gained != "" && lost != "":
		e.say(name + " moves from " + lost + " to " + gained)
	case gained != "":
		e.say(name + " gains a replica at " + gained)
	case lost != "":
		e.say(name + " loses its replica at " + lost)
	}
}
