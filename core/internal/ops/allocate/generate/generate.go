// Package generate makes up a scenario of a large, uneven grid from a seed.
//
// Nodes form clusters with quick links inside. The clusters lie on a plane, and
// slower links join the gateways of near ones. The query joins
// partitioned tables, and counts their rows by group.
package generate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/planfront/planfront/core/api"
)

type generator struct {
	*rand.Rand
	api.Scenario
	clusters []cluster
}

type cluster struct {
	// first is the gateway, and the other nodes follow it.
	first, size int
	x, y        float64
}

// Scenario returns the grid of a valid spec without zero fields.
func Scenario(spec api.GridSpec) api.Scenario {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(spec.Seed), uint64(spec.Nodes)))}
	g.Version, g.Title = api.ScenarioVersion, fmt.Sprintf("A grid of %d nodes, from seed %d", spec.Nodes, spec.Seed)
	g.Client, g.DefaultLink.Unconnected, g.Objectives = name(0), true, []api.Objective{api.Latency, api.Network}
	g.addClusters(spec.Nodes)
	g.linkClusters()
	g.addQuery(spec)
	return g.Scenario
}

func name(node int) string { return "n" + strconv.Itoa(node+1) }

func (g *generator) oneOf(values ...float64) *float64 { return new(values[g.IntN(len(values))]) }

func (g *generator) link(from, to int, mbps, latencyMS *float64) {
	g.Links = append(g.Links, api.Link{From: name(from), To: name(to), LinkQuality: api.LinkQuality{Mbps: mbps, LatencyMS: latencyMS}})
}

func (g *generator) addClusters(nodes int) {
	typical := max(2, int(math.Sqrt(float64(nodes))))
	for len(g.Sites) < nodes {
		c := cluster{first: len(g.Sites), size: min(nodes-len(g.Sites), (typical+1)/2+g.IntN(typical+1)), x: g.Float64(), y: g.Float64()}
		// A cluster's machines were bought together, so they differ less than clusters do.
		speed, failures, mbps := *g.oneOf(0.5, 1, 1, 2, 4), *g.oneOf(0.01, 0.02, 0.05, 0.2), g.oneOf(1000, 10_000, 10_000)
		for i := range c.size {
			node := c.first + i
			g.Sites = append(g.Sites, api.Site{
				Name: name(node), Speed: new(speed * *g.oneOf(0.5, 1, 1, 1.5, 2)), MemoryMB: g.oneOf(1000, 2000, 4000, 16_000),
				DiskMBPerS: g.oneOf(200, 500, 2000), FailuresPerHour: new(failures * *g.oneOf(0.5, 1, 2, 4)),
			})
			if i > 0 {
				g.link(c.first, node, mbps, g.oneOf(0.2, 0.5, 1))
			}
			if i > 1 && g.IntN(2) == 0 {
				g.link(node-1, node, mbps, g.oneOf(0.2, 0.5, 1))
			}
		}
		g.clusters = append(g.clusters, c)
	}
}

// linkClusters joins each cluster to the two nearest before it, which leaves none cut off.
func (g *generator) linkClusters() {
	for i, c := range g.clusters {
		latencyMS := func(to cluster) float64 {
			const acrossThePlane = 120
			dx, dy := c.x-to.x, c.y-to.y
			return 10 + math.Round(acrossThePlane*math.Sqrt(float64(dx*dx)+float64(dy*dy)))
		}
		nearest := slices.SortedStableFunc(slices.Values(g.clusters[:i]), func(a, b cluster) int { return cmp.Compare(latencyMS(a), latencyMS(b)) })
		for _, to := range nearest[:min(2, i)] {
			g.link(to.first, c.first, g.oneOf(200, 500, 1000, 2500), new(latencyMS(to)))
		}
	}
}
