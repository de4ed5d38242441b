package postgres

import (
	"strings"
	"testing"
)

// A URL either keeps the password apart from what messages show, or is refused without being quoted.
func TestPasswordWithSpecialCharacters(t *testing.T) {
	for _, password := range []string{"secret", "#secret", "12#secret", "12/secret", "/secret", "12?secret", "12?a=secret", "p@secret", "%secret", "p secret", "p@x/secret"} {
		site, err := NewSite("eu", "postgres://app:"+password+"@db.example/shop")
		switch {
		case err != nil && strings.Contains(err.Error(), "secret"):
			t.Errorf("%s: %v", password, err)
		case err == nil && (site.config.Password != password || site.config.Host != "db.example"):
			t.Errorf("%s was read as the password %q at %q", password, site.config.Password, site.config.Host)
		}
	}
}

func TestSitesMeetAsSecurelyAsTheURLSays(t *testing.T) {
	for _, mode := range []string{"disable", "prefer", "require", "verify-ca", "verify-full"} {
		site, err := NewSite("eu", "postgres://app@db.example/shop?sslmode="+mode)
		if err != nil || site.sslMode() != mode {
			t.Errorf("%s gave %v, %v", mode, site.serverOptions(), err)
		}
	}
}

func TestReachedAt(t *testing.T) {
	site, err := NewSite("eu", "postgres://app@db.example:6432/shop")
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{"inner": "inner 6432", "inner:5433": "inner 5433", "[::1]:5433": "::1 5433", "::1": "::1 6432"} {
		if peer := site.ReachedAt(address); peer.peerHost+" "+peer.peerPort != want {
			t.Errorf("%s gave %s and %s", address, peer.peerHost, peer.peerPort)
		}
	}
}
