package exec

import (
	"fmt"

	"github.com/planfront/planfront/core/layout"
)

// Input is a finished stage's rows on their way to a site that reads them, which may be their own.
type Input struct {
	layout.Transfer
	// Rows is how many the stage yielded.
	Rows int64
	// Width is the predicted bytes of each.
	Width   float64
	checked bool
}

// Check fails unless the rows that have arrived are all. Some ways of losing
// them are silent: an unlogged table is empty after a crash.
func (in *Input) Check(arrived int64) error {
	if arrived != in.Rows {
		return fmt.Errorf("stage %s had %d rows, but %d have arrived; its site may have crashed", in.Stage, in.Rows, arrived)
	}
	in.checked = true
	return nil
}

// allChecked keeps a transport that forgets a check from giving wrong rows.
func allChecked(inputs []*Input) error {
	for _, in := range inputs {
		if !in.checked && in.Rows != Uncounted {
			return fmt.Errorf("the rows of stage %s were not counted at site %q", in.Stage, in.To)
		}
	}
	return nil
}

// checkedSink takes no result that rests on unchecked inputs.
type checkedSink struct {
	Sink
	inputs []*Input
}

func (s checkedSink) Columns(columns []Column) error {
	if err := allChecked(s.inputs); err != nil {
		return err
	}
	return s.Sink.Columns(columns)
}
