// Package cost turns an operator's work into the five objectives.
//
// An operator makes a Demand that is the same everywhere. The Model prices it
// at a site, and prices a Flow of rows over a route. Combine and Then add those
// prices up a tree. All of them only ever grow with their inputs, which is what
// lets the search discard a beaten part of a plan.
package cost

import (
	"slices"

	"github.com/planfront/planfront/core/api"
	"github.com/planfront/planfront/core/internal/catalog"
	"github.com/planfront/planfront/core/internal/opt/pareto"
)

// Vector is a cost on every objective.
type Vector = pareto.Vector

// The dimensions of a Vector, in the order of api.Objectives.
const (
	Latency = iota
	Work
	Network
	Money
	Rows
)

// Dimension returns an objective's place in a Vector.
func Dimension(objective api.Objective) int { return slices.Index(api.Objectives(), objective) }

// Order compares costs on the given objectives. Among equals it prefers the
// plan that is quicker and less work.
func Order(objectives ...api.Objective) pareto.Order {
	chosen := make([]int, len(objectives))
	for i, objective := range objectives {
chosen[i] = Dimension(objective)
	}
	return pareto.NewOrder(chosen, Vector{Latency: 1, Work: 1})
}

// Named returns v with its objectives named.
func Named(v Vector) api.Cost {
	return api.Cost{Latency: v[Latency], Work: v[Work], Network: v[Network], Money: v[Money], Rows: v[Rows]}
}

// Then sets sum to the cost of a followed by b.
func Then(sum, a, b *Vector) {
	sum[0], sum[1], sum[2], sum[3], sum[4] = a[0]+b[0], a[1]+b[1], a[2]+b[2], a[3]+b[3], a[4]+b[4]
}

// Combine sets sum to the cost of a and b running side by side, followed by own.
func Combine(sum, a, b, own *Vector) {
	slowest := a[Latency]
	if b[Latency] > slowest {
		slowest = b[Latency]
	}
	sum[Latency] = slowest + own[Latency]
	sum[1], sum[2], sum[3], sum[4] = a[1]+b[1]+own[1], a[2]+b[2]+own[2], a[3]+b[3]+own[3], a[4]+b[4]+own[4]
}

// Beside returns one dimension of the cost of a and b running side by side.
func Beside(a, b *Vector, dimension int) float64 {
	x, y := a[dimension], b[dimension]
	switch {
	case dimension != Latency:
		return x + y
	case x > y:
		return x
	}
	return y
}

// Share scales v to what one of several readers pays. Each still waits for all of it.
func Share(v *Vector, share float64) {
	v[1], v[2], v[3], v[4] = v[1]*share, v[2]*share, v[3]*share, v[4]*share
}

// Flow is an operator's output.
type Flow struct {
	// Rows come from each run.
	Rows float64
	// Width is the bytes per row.
	Width float64
	// Runs is 1, except inside a correlated subquery or a recursion.
	Runs float64
}

// TotalRows counts the rows of all runs.
func (f Flow) TotalRows() float64 { return f.Rows * f.Runs }

// TotalBytes counts the bytes of all runs.
func (f Flow) TotalBytes() float64 { return f.TotalRows() * f.Width }

// Demand is what one run of an operator asks of its site.
type Demand struct {
	// CPU is in seconds on the reference machine.
	CPU float64
	// Disk is in bytes read in order.
	Disk float64
	// Held is the bytes that the operator would like to keep in memory.
	Held float64
	// Spills is the bytes written and read back if none of Held fits.
	Spills float64
	// Joined is a join's output rows.
	Joined float64
}

// Model prices work and transfers on a network.
type Model struct {
	network *catalog.Network
}

// NewModel returns the model of a network.
func NewModel(network *catalog.Network) *Model { return &Model{network: network} }

// Sites counts the network's sites.
func (m *Model) Sites() int { return len(m.network.Sites) }

// Client is the site that receives the result.
func (m *Model) Client() catalog.SiteID { return m.network.Client }

// Run sets v to the cost of meeting a demand some number of times at a site.
func (m *Model) Run(v *Vector, d *Demand, runs float64, at catalog.SiteID) {
	site, disk := &m.network.Sites[at], d.Disk
	if d.Held > site.MemoryBytes {
		disk += 2 * d.Spills * (1 - site.MemoryBytes/d.Held)
	}
	seconds := runs * (d.CPU/site.Speed + disk/site.DiskBytesPerSecond)
	v[Latency], v[Work], v[Network], v[Money], v[Rows] = seconds, seconds, 0, seconds*site.USDPerSecond, runs*d.Joined
}

// Alike reports whether Run gives the same costs at two sites.
func (m *Model) Alike(a, b catalog.SiteID) bool {
	x, y := &m.network.Sites[a], &m.network.Sites[b]
	return x.Speed == y.Speed && x.MemoryBytes == y.MemoryBytes && x.DiskBytesPerSecond == y.DiskBytesPerSecond && x.USDPerSecond == y.USDPerSecond
}

// Route returns the way from one site to another.
func (m *Model) Route(from, to catalog.SiteID) *catalog.Route { return &m.network.Routes[from][to] }

// Transfer sets v to the cost of sending a flow between connected sites; zero when they are the same.
func (m *Model) Transfer(v *Vector, f *Flow, from, to catalog.SiteID) {
	m.send(v, f, from, to, stageRoundTrips)
}

// Deliver is Transfer for the query's result, on its way to the client.
func (m *Model) Deliver(v *Vector, f *Flow, from catalog.SiteID) {
	roundTrips := resultRoundTrips
	if len(m.Route(from, m.Client()).Via) > 0 {
		roundTrips = stageRoundTrips
	}
	m.send(v, f, from, m.Client(), float64(roundTrips))
}

func (m *Model) send(v *Vector, f *Flow, from, to catalog.SiteID, roundTrips float64) {
	if from == to {
		*v = Vector{}
		return
	}
	route, bytes := m.Route(from, to), f.TotalBytes()
	sender, receiver := &m.network.Sites[from], &m.network.Sites[to]
	sending, receiving := bytes*shipByte/sender.Speed, bytes*shipByte/receiver.Speed
	v[Latency] = roundTrips*route.RoundTripSeconds + bytes/route.BytesPerSecond + sending + receiving
	v[Work], v[Network], v[Rows] = sending+receiving, bytes, 0
	v[Money] = bytes*route.USDPerByte + sending*sender.USDPerSecond + receiving*receiver.USDPerSecond
}
