package reading

import (
	"math"
	"strconv"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/draw"
)

// Plan is a whole plan, with where its cost lies.
type Plan struct {
	api.Plan
	Nodes []draw.Placed
	// Costliest is the node that takes longest, its transfer included, and
	// Largest the one that sends the most bytes. Each is -1 if there is none.
	Costliest, Largest int
	// seconds and sent are the sums over all nodes.
	seconds, sent float64
}

// NewPlan reads one of a result's plans.
func NewPlan(plan api.Plan, result *api.Result) *Plan {
	p := &Plan{Plan: plan, Nodes: draw.Nodes(plan, result), Costliest: -1, Largest: -1}
	longest, largest := 0.0, 0.0
	for i, n := range p.Nodes {
		p.seconds += n.End - n.Start
		if n.End-n.Start > longest {
			p.Costliest, longest = i, n.End-n.Start
		}
		if !n.Transfer() {
			continue
		}
		p.sent += n.Bytes
		if n.Bytes > largest {
			p.Largest, largest = i, n.Bytes
		}
	}
	return p
}

// Time returns a node's own time.
func (p *Plan) Time(node int) string {
	return draw.Quantity(api.Latency, p.Nodes[node].End-p.Nodes[node].Start)
}

// TimeShare returns a node's share of the time of all operators. As they overlap, that time exceeds the latency.
func (p *Plan) TimeShare(node int) string {
	return share(p.Nodes[node].End-p.Nodes[node].Start, p.seconds)
}

// ByteShare returns a transfer's share of the bytes of all transfers.
func (p *Plan) ByteShare(node int) string { return share(p.Nodes[node].Bytes, p.sent) }

// Flags points out the costliest operator and transfer.
func (p *Plan) Flags() map[int]draw.Flags {
	flags := map[int]draw.Flags{}
	if p.Costliest >= 0 && len(p.Nodes) > 1 {
		flags[p.Costliest] = draw.Flags{Operator: "Costliest: " + p.TimeShare(p.Costliest) + " of time"}
	}
	if p.Largest >= 0 {
		flags[p.Largest] = draw.Flags{Operator: flags[p.Largest].Operator, Transfer: "largest"}
	}
	return flags
}

func share(part, whole float64) string {
	switch {
	case part <= 0:
		return "0%"
	case part < whole/100:
		return "under 1%"
	}
	return strconv.Itoa(int(math.Round(100*part/whole))) + "%"
}
