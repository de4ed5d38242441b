package delta

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDeltaHoldsOnlyWhatTheBaseLacks(t *testing.T) {
	base := make([]byte, 100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(base)
	module := slices.Concat(base[:60_000], []byte("the engine's own code"), base[60_000:])
	delta, err := Pack(module, base)
	if err != nil || len(delta) > 1000 {
		t.Fatalf("%d bytes, %v", len(delta), err)
	}
	if got, err := Unpack(delta, base); err != nil || !bytes.Equal(got, module) {
		t.Errorf("the module did not come back: %v", err)
	}
	base[50_000]++
	if _, err := Unpack(delta, base); err == nil {
		t.Error("another base was accepted")
	}
}
