package draw

import (
	"cmp"
	"math"
	"slices"

	"github.com/planfront/planfront/core/api"
)

const (
	mapWidth, mapHeight = 620.0, 500.0
	// Nodes within nearMS of each other are drawn as one cluster.
	nearMS = 5
	// mostMarkers caps the nodes that are drawn one by one. The others are only dots.
	mostMarkers = 120
	mostLinks   = 4000
)

// GridMap is where the nodes of a grid are drawn. It takes a while to work out, and is the same at every moment of a run.
type GridMap struct {
	Width, Height float64
	// Radius is that of a marker.
	Radius float64
	// Markers are the nodes that are drawn one by one: all of a small grid, and those in use of a large one.
	Markers []GridMarker
	// Dots, Near and Far are SVG paths: of the other nodes, and of the links within and between clusters.
	Dots, Near, Far []string
}

// GridMarker is a node with its place.
type GridMarker struct {
	api.GridSite
	X, Y float64
}

// MapGrid lays out a result's grid.
func MapGrid(result *api.AllocateResult) GridMap {
	index := map[string]int{}
	for n, site := range result.Sites {
		index[site.Name] = n
	}
	near, far := make([][]int, len(index)), make([][]int, len(index))
	for _, link := range result.Links {
		links, from, to := far, index[link.From], index[link.To]
		if link.LatencyMS <= nearMS {
			links = near
		}
		links[from], links[to] = append(links[from], to), append(links[to], from)
	}
	places, radius := placeNodes(near, far)
	m := GridMap{Radius: radius}
	m.crop(places)
	marked := markedSites(result)
	var dots, nearLinks, farLinks []string
	for n, site := range result.Sites {
		if marked[site.Name] {
			m.Markers = append(m.Markers, GridMarker{site, math.Round(places[n].x), math.Round(places[n].y)})
		} else {
			dots = append(dots, "M"+places[n].String()+"h0")
		}
	}
	for _, link := range result.Links[:min(len(result.Links), mostLinks)] {
		if segment := "M" + places[index[link.From]].String() + "L" + places[index[link.To]].String(); link.LatencyMS <= nearMS {
			nearLinks = append(nearLinks, segment)
		} else {
			farLinks = append(farLinks, segment)
		}
	}
	m.Dots, m.Near, m.Far = joinPaths(dots), joinPaths(nearLinks), joinPaths(farLinks)
	return m
}

// crop sizes the map to its nodes and their captions, and moves them into it.
func (m *GridMap) crop(places []point) {
	const leastSide, captionRoom = 260, 16
	low, high := point{mapWidth, mapHeight}, point{}
	for _, p := range places {
		low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
	}
	margin := 2 * (m.Radius + captionRoom)
	m.Width, m.Height = math.Round(max(leastSide*mapWidth/mapHeight, high.x-low.x+margin)), math.Round(max(leastSide, high.y-low.y+margin))
	for n, p := range places {
		places[n] = p.plus((m.Width-low.x-high.x)/2, (m.Height-low.y-high.y)/2)
	}
}

// markedSites picks nodes by how much they matter to the run.
func markedSites(result *api.AllocateResult) map[string]bool {
	marked := map[string]bool{result.Client: true}
	mark := func(site string) {
		if len(marked) < mostMarkers {
			marked[site] = true
		}
	}
	for _, event := range GridStory(result) {
		mark(event.Site)
	}
	for _, span := range result.Spans {
		mark(span.Site)
	}
	for _, task := range result.Tasks {
		mark(task.Site)
		if task.Standby != nil {
			mark(*task.Standby)
		}
	}
	for _, site := range result.Sites {
		if site.Stores || len(result.Sites) <= mostMarkers {
			mark(site.Name)
		}
	}
	return marked
}

// placeNodes gives each cluster a cell, and winds its nodes round its best linked one like a sunflower's seeds.
func placeNodes(near, far [][]int) (places []point, radius float64) {
	const goldenAngle, largestRadius = 2.399963, 24
	clusters, clusterOf := clustersOf(near)
	linked, largest := make([][]int, len(clusters)), 1
	for c, nodes := range clusters {
		slices.SortStableFunc(nodes, func(a, b int) int { return cmp.Compare(len(near[b])+len(far[b]), len(near[a])+len(far[a])) })
		largest = max(largest, len(nodes))
		for _, n := range nodes {
			for _, other := range far[n] {
				linked[c] = append(linked[c], clusterOf[other])
			}
		}
	}
	centres, room := placeClusters(linked)
	spacing, places := room/(math.Sqrt(float64(largest)+2)+0.7), make([]point, len(near))
	for c, nodes := range clusters {
		places[nodes[0]] = centres[c]
		for i, n := range nodes[1:] {
			distance, angle := spacing*math.Sqrt(float64(i)+3.2), float64(i)*goldenAngle
			places[n] = centres[c].plus(distance*math.Cos(angle), distance*math.Sin(angle))
		}
	}
	return places, min(largestRadius, math.Round(7*spacing)/10)
}

func clustersOf(links [][]int) (clusters [][]int, clusterOf []int) {
	clusterOf = slices.Repeat([]int{-1}, len(links))
	for n := range links {
		if clusterOf[n] < 0 {
			nodes, _ := breadthFirst(links, n)
			for _, member := range nodes {
				clusterOf[member] = len(clusters)
			}
			clusters = append(clusters, nodes)
		}
	}
	return clusters, clusterOf
}

// breadthFirst lists what can be reached, nearest first, with the hops to each.
func breadthFirst(links [][]int, from int) (order []int, hops map[int]int) {
	order, hops = []int{from}, map[int]int{from: 0}
	for i := 0; i < len(order); i++ {
		for _, to := range links[order[i]] {
			if _, seen := hops[to]; !seen {
				order, hops[to] = append(order, to), hops[order[i]]+1
			}
		}
	}
	return order, hops
}

// placeClusters returns their centres, and the radius that each has room for. A few stand in a
// ring. More fill columns from one end of the network to the other, which keeps most links short.
func placeClusters(linked [][]int) (centres []point, room float64) {
	const mostInRing, margin = 6, 6
	count, centre := len(linked), point{mapWidth / 2, mapHeight / 2}
	centres = make([]point, count)
	if count == 1 {
		return []point{centre}, mapHeight/2 - margin
	}
	if count <= mostInRing {
		gap := math.Sin(math.Pi / float64(count))
		ring := (mapHeight/2 - margin) / (1 + gap)
		for c := range centres {
			angle := math.Pi + 2*math.Pi*float64(c)/float64(count)
			centres[c] = centre.plus((ring+(mapWidth-mapHeight)/2)*math.Cos(angle), ring*math.Sin(angle))
		}
		return centres, ring*gap - margin
	}
	order, _ := breadthFirst(linked, 0)
	order, fromOneEnd := breadthFirst(linked, order[len(order)-1])
	_, fromOtherEnd := breadthFirst(linked, order[len(order)-1])
	_, fromAside := breadthFirst(linked, slices.MaxFunc(order, func(a, b int) int {
		return cmp.Compare(min(fromOneEnd[a], fromOtherEnd[a]), min(fromOneEnd[b], fromOtherEnd[b]))
	}))
	across := make([]int, count)
	for c := range across {
		across[c] = c
	}
	slices.SortStableFunc(across, func(a, b int) int { return cmp.Compare(fromOneEnd[a]-fromOtherEnd[a], fromOneEnd[b]-fromOtherEnd[b]) })
	rows := int(math.Round(math.Sqrt(float64(count) * mapHeight / mapWidth)))
	columns := (count + rows - 1) / rows
	// Every other column is a little lower, so that few links run through a third cluster.
	const stagger = 0.3
	width, height := mapWidth/float64(columns), mapHeight/(float64(rows)+stagger)
	for x := range columns {
		column := across[x*count/columns : (x+1)*count/columns]
		slices.SortStableFunc(column, func(a, b int) int { return cmp.Compare(fromAside[a], fromAside[b]) })
		for y, c := range column {
			centres[c] = point{width * (float64(x) + 0.5), height * ((float64(y)+0.5)*float64(rows)/float64(len(column)) + stagger*float64(x%2))}
		}
	}
	return centres, min(width, height) / 2 * 0.94
}
