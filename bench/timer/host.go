//go:build !js

package main

import (
	"flag"
	"os"
)

func scenarioText() ([]byte, error) { return os.ReadFile(flag.Arg(0)) }

func hand(runs []byte) error {
	_, err := os.Stdout.Write(runs)
	return err
}
