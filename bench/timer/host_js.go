package main

import "syscall/js"

// A browser has no files, so the page that starts the timer shares two globals with it.

func scenarioText() ([]byte, error) { return []byte(js.Global().Get("scenarios").String()), nil }

func hand(runs []byte) error {
	js.Global().Set("runs", string(runs))
	return nil
}
