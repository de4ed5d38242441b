package physical

import "slices"

// Waits returns, for some nodes, those that must have ended before they start, apart from their inputs.
//
// Between sites that can store rows, every branch runs as soon as it has its own inputs. Through the client,
// a stage is one statement: it starts when all its exchanges have ended, and its operators take turns.
func (p *Plan) Waits() map[*Node][]*Node {
	waits := map[*Node][]*Node{}
	materialized := p.Materialized()
	if !p.Network.ViaClient {
		for _, n := range materialized {
			if after := n.Op.(*Materialize).After; after != nil {
				waits[n] = []*Node{after}
			}
		}
		return waits
	}
	roots := slices.Concat(materialized, []*Node{p.Root.Source()})
	for ; len(roots) > 0; roots = roots[1:] {
		var s stage
		s.add(roots[0])
		waits[s.operators[0]] = s.exchanges
		for i, n := range s.operators[1:] {
			waits[n] = s.operators[i : i+1]
		}
		for _, exchange := range s.exchanges {
			roots = append(roots, exchange.Source())
		}
	}
	return waits
}

// stage is the operators between exchanges and Refs, in the order that they run.
type stage struct{ operators, exchanges []*Node }

func (s *stage) add(n *Node) {
	switch n.Op.(type) {
	case *Exchange:
		s.exchanges = append(s.exchanges, n)
		return
	case *Ref:
	default:
		for _, input := range n.Inputs {
			s.add(input)
		}
	}
	s.operators = append(s.operators, n)
}

// Latency returns the seconds until the result has reached the client.
func (p *Plan) Latency() float64 {
	waits, ends := p.Waits(), map[*Node]float64{}
	var end func(*Node) float64
	end = func(n *Node) float64 {
		if _, known := ends[n]; !known {
			start := 0.0
			for _, earlier := range slices.Concat(n.Inputs, waits[n]) {
				start = max(start, end(earlier))
			}
			ends[n] = start + n.Seconds
		}
		return ends[n]
	}
	return end(p.Root)
}

// LocalSeconds returns the time of a node's own stage up to it.
func (n *Node) LocalSeconds() (seconds float64) {
	if n.Crosses() {
		return 0
	}
	for _, input := range n.Inputs {
		if _, reads := n.Op.(*Ref); !reads {
			seconds += input.LocalSeconds()
		}
	}
	return seconds + n.Seconds
}
