package draft

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/planfront/planfront/core/api"
)

// A link's fragment is "v1=" and the scenario's JSON, compressed by zlib, whose
// checksum tells a damaged link. "&at=" and a Selection's JSON may follow. Both
// are in unpadded base64url. Links are stored in other people's pages, so every
// release must read this.
const (
	linkVersion  = 1
	selectionKey = "&at="
	// longestLink stays below the 2 MB at which Chromium refuses an address.
	longestLink = 1_000_000
)

var (
	// ErrNoScenario says that a fragment is not one of Planfront's links.
	ErrNoScenario = errors.New("the link holds no scenario")

	errDamaged      = errors.New("this link is damaged, perhaps cut short when it was copied")
	errLinkTooLarge = errors.New("this scenario is too large for a link: save it as a file instead")
)

// Fragment returns the part of a link, after "#", that holds a scenario and a place in its result.
func Fragment(s api.Scenario, at Selection) (string, error) {
	data := Encode(s)
	if len(data) > LargestFile {
		return "", errLinkTooLarge
	}
	fragment := "v" + strconv.Itoa(linkVersion) + "=" + pack(data)
	if place, err := json.Marshal(at); err == nil && at != (Selection{}) {
		fragment += selectionKey + base64.RawURLEncoding.EncodeToString(place)
	}
	if len(fragment) > longestLink {
		return "", errLinkTooLarge
	}
	return fragment, nil
}

// FromFragment reads what Fragment wrote. It ignores other "&" parameters and,
// as the scenario is whole without one, a damaged selection.
func FromFragment(fragment string) (Draft, Selection, error) {
	// Some mail programs escape these.
	fragment = strings.NewReplacer("%3D", "=", "%26", "&", "&amp;", "&").Replace(strings.TrimPrefix(fragment, "#"))
	name, payload, _ := strings.Cut(fragment, "=")
	digits, versioned := strings.CutPrefix(name, "v")
	version, err := strconv.Atoi(digits)
	if !versioned || err != nil {
		return Draft{}, Selection{}, ErrNoScenario
	}
	if version > linkVersion {
		return Draft{}, Selection{}, fmt.Errorf("this link has format %d, which needs a newer Planfront", version)
	}
	s, err := unpackScenario(payload)
	if err != nil {
		return Draft{}, Selection{}, err
	}
	var at Selection
	if _, place, _ := strings.Cut(payload, selectionKey); json.Unmarshal(parameter(place), &at) != nil {
		at = Selection{}
	}
	return From(s), at, nil
}

// parameter decodes text up to the first character outside base64url, such as
// the next "&" or the full stop of the sentence that the link stood in.
func parameter(text string) []byte {
	end := strings.IndexFunc(text+"&", func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r|' ' < 'a' || r|' ' > 'z')
	})
	data, _ := base64.RawURLEncoding.DecodeString(text[:end]) // what is missing fails the checksum
	return data
}

func pack(data []byte) string {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = packer.Write(data) // a buffer takes everything
	_ = packer.Close()
	return base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

// unpack returns at most so many bytes of what pack was given.
func unpack(text string, most int) ([]byte, error) {
	unpacker, err := zlib.NewReader(bytes.NewReader(parameter(text)))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(unpacker, int64(most)))
}

func unpackScenario(packed string) (api.Scenario, error) {
	data, err := unpack(packed, LargestFile+1)
	switch {
	case err != nil:
		return api.Scenario{}, errDamaged
	case len(data) > LargestFile:
		return api.Scenario{}, errors.New("this link's scenario is larger than the 8 MB that the page opens")
	}
	s, err := api.DecodeScenario(data)
	if failure, ok := errors.AsType[*api.Error](err); ok {
		return s, errors.New("this link's scenario cannot be read: " + failure.Message)
	}
	return s, err
}
