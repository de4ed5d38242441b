package draft

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// A link's fragment is "v1=" and the scenario's JSON in unpadded base64url.
// Links are stored in other people's pages, so every release must read this.
const (
	linkVersion = 1
	// longestLink stays below the 2 MB at which Chromium refuses an address.
	longestLink = 1_000_000
)

// Fragment returns the part of a link, after "#", that holds a scenario.
func Fragment(s api.Scenario) (string, error) {
	fragment := "v" + strconv.Itoa(linkVersion) + "=" + base64.RawURLEncoding.EncodeToString(Encode(s))
	if len(fragment) > longestLink {
		return "", errors.New("this scenario is too large for a link: export it as a file instead")
	}
	return fragment, nil
}

// ErrNoScenario says that a fragment is not one of Planfront's links.
var ErrNoScenario = errors.New("the link holds no scenario")

// FromFragment reads what Fragment wrote, ignoring any further "&" parameters.
func FromFragment(fragment string) (Draft, error) {
	first, _, _ := strings.Cut(strings.TrimPrefix(fragment, "#"), "&")
	name, payload, _ := strings.Cut(strings.Replace(first, "%3D", "=", 1), "=")
	digits, versioned := strings.CutPrefix(name, "v")
	version, err := strconv.Atoi(digits)
	if !versioned || err != nil {
		return Draft{}, ErrNoScenario
	}
	if version > linkVersion {
		return Draft{}, fmt.Errorf("this link has format %d, which needs a newer Planfront", version)
	}
	const damaged = "this link is damaged, perhaps cut short when it was copied"
	data, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(payload, "="))
	if err != nil {
		return Draft{}, errors.New(damaged)
	}
	s, err := api.DecodeScenario(data)
	if failure, ok := errors.AsType[*api.Error](err); ok && failure.Code != api.InvalidJSON {
		return Draft{}, errors.New("this link's scenario cannot be read: " + failure.Message)
	} else if err != nil {
		return Draft{}, errors.New(damaged)
	}
	return From(s), nil
}
