package kit

import (
	"cmp"
	"encoding/json"
)

// Inputs looks after what the user has given a view: it keeps that for a reload
// and for the next new tab, and runs the view on it. Every change ends in Commit.
type Inputs[T any] struct {
	Frame *Frame
	// Value is kept as JSON, which every later release must read.
	Value *T
	// Run starts the view's request for the value.
	Run func()
	// Usable, if set, rejects a kept value that the view cannot show.
	Usable func(T) bool
	// Transient, if set, reports that the value is not to be kept, so that a reload starts anew.
	Transient func() bool
}

// Restore replaces the value with the kept one, and reports whether there is one.
func (in *Inputs[T]) Restore() bool {
	var kept T
	if json.Unmarshal([]byte(in.Frame.kept()), &kept) != nil || in.Usable != nil && !in.Usable(kept) {
		return false
	}
	*in.Value = kept
	return true
}

// Commit keeps the value, and runs the view on it.
func (in *Inputs[T]) Commit() {
	var text []byte
	if in.Transient == nil || !in.Transient() {
		text, _ = json.Marshal(in.Value) // only NaN and infinity fail, and then nothing is kept
	}
	in.Frame.keep(string(text))
	in.Run()
}

func (f *Frame) storageKey() string { return "planfront." + string(f.operation) + ".v1" }

func (f *Frame) keep(text string) {
	tab, shared := f.Storages()
	if tab.Set(f.storageKey(), text) != nil {
		tab.Remove(f.storageKey()) // older inputs must not hide newer shared ones
	}
	if shared.Set(f.storageKey(), text) != nil {
		f.Notify("The browser’s storage is full or off, so these inputs last only as long as this page")
	}
}

func (f *Frame) kept() string {
	tab, shared := f.Storages()
	return cmp.Or(tab.Get(f.storageKey()), shared.Get(f.storageKey()))
}
