package main

import (
	"strings"
	"testing"
)

func TestSkylineStopsReadingAtTheLimit(t *testing.T) {
	files := &fileReader{stdin: strings.NewReader("a,b\n1,2\n")}
	err := new(skylineInput).readFiles([]string{"-", "never-opened.csv"}, files, 7)
	if err == nil || !strings.Contains(err.Error(), "the files up to <stdin> hold more than the limit of 7 bytes") {
		t.Errorf("got %v", err)
	}
}
