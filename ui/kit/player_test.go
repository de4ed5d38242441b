package kit

import (
	"testing"
	"time"
)

func TestPlayerIgnoresTheTimerOfAnEarlierStart(t *testing.T) {
	var (
		player Player
		timers []func()
		steps  string
	)
	play := func(name string) {
		player.Play(func(_ time.Duration, action func()) { timers = append(timers, action) }, time.Second, func() bool {
			steps += name
			return len(steps) < 3
		})
	}
	play("a")
	player.Pause()
	play("b")
	for i := 0; i < len(timers); i++ {
		timers[i]()
	}
	if steps != "bbb" || player.Playing() {
		t.Errorf("took the steps %q, and Playing is %v; want bbb and false", steps, player.Playing())
	}
}
