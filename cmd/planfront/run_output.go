package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/planfront/planfront/internal/exec"
)

// rowPrinter prints a result as CSV. It holds the first rows back, so that a
// run that fails early has printed nothing and can be tried again.
type rowPrinter struct {
	exec.CSV
	buffer *bufio.Writer
	stdout *interruptibleWriter
}

func newRowPrinter(ctx context.Context, stdout io.Writer) *rowPrinter {
	p := &rowPrinter{stdout: &interruptibleWriter{ctx: ctx, w: stdout}}
	p.buffer = bufio.NewWriterSize(p.stdout, 64<<10)
	p.W = p.buffer
	if isTerminal(stdout) {
		p.W = printableWriter{p.buffer}
	}
	return p
}

func (p *rowPrinter) Retract() bool {
	if !p.stdout.started {
		p.buffer.Reset(p.stdout)
	}
	return !p.stdout.started
}

// finish takes a run's error, and says in it if some rows were printed.
func (p *rowPrinter) finish(err error) error {
	if err == nil || p.stdout.started {
		err = errors.Join(err, p.buffer.Flush())
	}
	switch {
	case errors.Is(err, syscall.EPIPE):
		return errors.New("the output is incomplete: its reader has left")
	case err != nil && p.stdout.started:
		return fmt.Errorf("the output is incomplete: %w", err)
	}
	return err
}

// printableWriter spells out the control characters of a table's data, for a terminal.
type printableWriter struct{ w io.Writer }

func (w printableWriter) Write(record []byte) (int, error) {
	_, err := io.WriteString(w.w, printableLines(string(record)))
	return len(record), err
}

// interruptibleWriter stops waiting for a reader, such as a pager, when ctx ends.
type interruptibleWriter struct {
	ctx     context.Context
	w       io.Writer
	started bool
}

func (w *interruptibleWriter) Write(data []byte) (int, error) {
	w.started = true
	written := make(chan error, 1)
	// The write may outlive this call, and so its data.
	own := append([]byte(nil), data...)
	go func() {
		_, err := w.w.Write(own)
		written <- err
	}()
	select {
	case err := <-written:
		return len(data), err
	case <-w.ctx.Done():
		return 0, w.ctx.Err()
	}
}
