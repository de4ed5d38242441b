// Package parallel does the same work at several sites at once.
package parallel

import (
	"errors"
	"sync"
)

// Each runs work on all items at once, waits for all of them, and joins their errors in the items' order.
func Each[T any](items []T, work func(T) error) error {
	errs := make([]error, len(items))
	var group sync.WaitGroup
	for i, item := range items {
		group.Go(func() { errs[i] = work(item) })
	}
	group.Wait()
	return errors.Join(errs...)
}
