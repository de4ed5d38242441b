package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/planfront/planfront/bench/stats"
)

// handshakeBytes is added to both sides of a ratio of bytes, so that connecting does not decide it.
const handshakeBytes = 50_000

func newTable(w io.Writer) *tabwriter.Writer {
	return tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
}

func reportTimes(w io.Writer, outcomes []outcome, verbose bool) error {
	table := newTable(w)
	if verbose {
		reportPlans(table, outcomes)
	}
	fastest := func(o outcome) measurement { return o.fastest }
	reportMeasure(table, outcomes, "kB", "network pick", func(o outcome) measurement { return o.leanest },
		func(m measurement) float64 { return float64(m.bytes) / 1e3 }, handshakeBytes/1e3)
	reportMeasure(table, outcomes, "ms without set-up", "latency pick", fastest, runMS, 0)
	reportMeasure(table, outcomes, "ms with set-up", "latency pick", fastest, totalMS, 0)

	fmt.Fprintln(table, "rank correlation with predicted latency\tplans\twithout set-up\twith set-up\t")
	var runs, totals []float64
	for _, o := range outcomes {
		run, total := o.correlation(runMS), o.correlation(totalMS)
		runs, totals = append(runs, run), append(totals, total)
		fmt.Fprintf(table, "%s\t%d\t%.2f\t%.2f\t\n", o.name, len(o.plans), run, total)
	}
	median := func(values []float64) float64 { return stats.Median(slices.DeleteFunc(values, math.IsNaN)) }
	fmt.Fprintf(table, "median\t\t%.2f\t%.2f\t\n\n", median(runs), median(totals))
	return table.Flush()
}

func runMS(m measurement) float64 { return m.run.Seconds() * 1e3 }

func totalMS(m measurement) float64 { return m.total.Seconds() * 1e3 }

func reportMeasure(table io.Writer, outcomes []outcome, unit, pickName string, pick func(outcome) measurement, of func(measurement) float64, floor float64) {
	fmt.Fprintf(table, "%s\t%s\tpostgres_fdw at the client\tat the biggest site\t\n", unit, pickName)
	var overClient, overBiggest []float64
	for _, o := range outcomes {
		ours, atClient, atBiggest := of(pick(o)), of(o.atClient), of(o.atBiggest)
		overClient, overBiggest = append(overClient, (atClient+floor)/(ours+floor)), append(overBiggest, (atBiggest+floor)/(ours+floor))
		fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%.0f\t\n", o.name, ours, atClient, atBiggest)
	}
	fmt.Fprintf(table, "ratio, geometric mean\t\t%.1f\t%.1f\t\n\n", stats.GeometricMean(overClient), stats.GeometricMean(overBiggest))
}

func reportPlans(table io.Writer, outcomes []outcome) {
	fmt.Fprintln(table, "query\tpredicted ms\twithout set-up\twith set-up\tpredicted kB\tkB\t stages")
	for _, o := range outcomes {
		for _, p := range o.plans {
			var sites []string
			for _, stage := range p.Stages {
				sites = append(sites, stage.Site)
			}
			fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%.0f\t%.0f\t%d\t %s %s\n", o.name, p.Cost.Latency*1e3, runMS(p.measurement), totalMS(p.measurement),
				p.Cost.Network/1e3, p.bytes/1e3, strings.Join(sites, " "), p.Name)
		}
	}
	fmt.Fprintln(table)
}

func (o outcome) correlation(of func(measurement) float64) float64 {
	var predicted, measured []float64
	for _, p := range o.plans {
		predicted, measured = append(predicted, p.Cost.Latency), append(measured, of(p.measurement))
	}
	return rankCorrelation(predicted, measured)
}
