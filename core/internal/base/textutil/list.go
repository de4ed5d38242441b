package textutil

import (
	"strconv"
	"strings"
)

// List writes at most a number of names as prose, and counts the rest.
func List(names []string, most int) string {
	last := len(names) - 1
	switch {
	case last == 0:
		return names[0]
	case last >= most:
		return strings.Join(names[:most-1], ", ") + " and " + strconv.Itoa(len(names)-most+1) + " more"
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
