package postgres

import (
	"context"
	"fmt"
	"time"
)

// RoundTrip returns the least time of a few trivial queries. It comes after the first Ask.
func (h *Host) RoundTrip(ctx context.Context) (least time.Duration, _ error) {
	const probes = 5
	for i := range probes {
		took, err := h.timed(ctx, "select")
		if err != nil {
			return 0, err
		}
		if i == 0 || took < least {
			least = took
		}
	}
	return least, nil
}

// Bandwidth returns the bytes per second at which the site sends. It fetches ever more random text, which
// also lets TCP reach its speed, until that takes long enough to tell: at most 90 MB in all.
func (h *Host) Bandwidth(ctx context.Context, roundTrip time.Duration) (float64, error) {
	// A row is longer than what a compressing tunnel remembers.
	const uuids, rowBytes, mostRows, growth, enough = 1820, 1820 * 36, 1024, 4, 250 * time.Millisecond
	for rows := 1; ; rows *= growth {
		took, err := h.timed(ctx, fmt.Sprintf(
			"select (select string_agg(gen_random_uuid()::text, '') from generate_series(1, %d)) from generate_series(1, %d)", uuids, rows))
		took -= roundTrip
		if err != nil || took >= enough || rows == mostRows {
			return float64(rows*rowBytes) / max(took, time.Millisecond).Seconds(), err
		}
	}
}

// timed runs a query and throws its rows away.
func (h *Host) timed(ctx context.Context, query string) (took time.Duration, _ error) {
	var b Batch
	b.Add(query)
	started := time.Now()
	err := h.Leader.Run(ctx, b)
	return time.Since(started), err
}
