// Command pack prints the delta from one file to another: pack MODULE BASE.
package main

import (
	"errors"
	"log"
	"os"

	"github.com/planfront/planfront/wasm/delta"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: pack MODULE BASE")
	}
	module, moduleErr := os.ReadFile(os.Args[1])
	base, baseErr := os.ReadFile(os.Args[2])
	if err := errors.Join(moduleErr, baseErr); err != nil {
		log.Fatal(err)
	}
	packed, err := delta.Pack(module, base)
	if err == nil {
		_, err = os.Stdout.Write(packed)
	}
	if err != nil {
		log.Fatal(err)
	}
}
