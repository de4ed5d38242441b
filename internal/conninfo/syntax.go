package conninfo

import (
	"errors"
	"net/url"
	"strings"
)

// No error quotes the text, because a password that lacks its escapes can end up in any part.
var (
	errURL = errors.New("write postgres://user:password@host:port/database, and percent-encode any of / ? # @ % & = and spaces " +
		"in the password and the other parts")
	errKeywords      = errors.New(`write a URL, postgres://user:password@host:port/database, or keyword=value pairs with values that hold spaces in 'quotes'`)
	errAfterPassword = errors.New("what follows the password is not one of libpq's parameters: " +
		"quote or percent-encode the password, and put any server setting before it")
)

// pair is a keyword and its value.
type pair struct{ keyword, value string }

// split reads a URL, a list of keywords or a database's name. Of two pairs with one keyword, the later counts.
func split(text string) ([]pair, error) {
	for _, scheme := range []string{"postgres://", "postgresql://"} {
		if rest, ok := strings.CutPrefix(text, scheme); ok {
			return splitURL(rest)
		}
	}
	if text != "" && !strings.ContainsAny(text, "=:/@") {
		return []pair{{"dbname", text}}, nil
	}
	return splitKeywords(text)
}

// splitURL follows libpq, whose URLs differ from net/url's: they have several hosts, no fragment, and "+" is itself.
func splitURL(text string) ([]pair, error) {
	var user, password string
	if i := strings.IndexAny(text, "@/"); i >= 0 && text[i] == '@' {
		user, password, _ = strings.Cut(text[:i], ":")
		text = text[i+1:]
	}
	text, query, _ := strings.Cut(text, "?")
	servers, database, _ := strings.Cut(text, "/")
	hosts, ports, ok := splitServers(servers)
	// A password that was cut at an "@" or a "/" leaves its end where messages would show it.
	if !ok || strings.Contains(text, "@") {
		return nil, errURL
	}
	var pairs []pair
	for _, part := range []pair{{"user", user}, {"password", password}, {"host", hosts}, {"port", ports}, {"dbname", database}} {
		if part.value != "" {
			pairs = append(pairs, part)
		}
	}
	parameters, err := splitQuery(query)
	if err != nil {
		return nil, err
	}
	pairs = append(pairs, parameters...)
	for i, p := range pairs {
		keyword, keywordErr := url.PathUnescape(p.keyword)
		value, valueErr := url.PathUnescape(p.value)
		if keywordErr != nil || valueErr != nil {
			return nil, errURL
		}
		pairs[i] = pair{keyword, value}
	}
	return pairs, nil
}

// splitServers turns "a:1,[::1]" into the lists "a,::1" and "1,".
func splitServers(text string) (hostList, portList string, ok bool) {
	var hosts, ports []string
	for server := range strings.SplitSeq(text, ",") {
		host, port, _ := strings.Cut(server, ":")
		if bracketed, isIPv6 := strings.CutPrefix(server, "["); isIPv6 {
			var closed bool
			host, port, closed = strings.Cut(bracketed, "]")
			if !closed || host == "" || (port != "" && port[0] != ':') {
				return "", "", false
			}
			port = strings.TrimPrefix(port, ":")
		}
		hosts, ports = append(hosts, host), append(ports, port)
	}
	return strings.Join(hosts, ","), strings.Join(ports, ","), true
}

func splitQuery(query string) ([]pair, error) {
	var pairs []pair
	for query != "" {
		var parameter string
		parameter, query, _ = strings.Cut(query, "&")
		keyword, value, ok := strings.Cut(parameter, "=")
		if !ok || strings.Contains(value, "=") || (!isKeyword(keyword) && strings.Contains(parameter, "@")) {
			return nil, errURL
		}
		if parameter == "ssl=true" {
			keyword, value = "sslmode", "require"
		}
		pairs = append(pairs, pair{keyword, value})
	}
	return pairs, checkPasswordEnds(pairs)
}

const spaces = " \t\n\r\v\f"

func splitKeywords(text string) ([]pair, error) {
	var pairs []pair
	for strings.Trim(text, spaces) != "" {
		keyword, rest, found := strings.Cut(text, "=")
		keyword = strings.Trim(keyword, spaces)
		value, rest, closed := cutValue(strings.TrimLeft(rest, spaces))
		if !found || !closed || keyword == "" || strings.ContainsAny(keyword, spaces+":/@") {
			return nil, errKeywords
		}
		pairs, text = append(pairs, pair{keyword, value}), rest
	}
	return pairs, checkPasswordEnds(pairs)
}

// cutValue reads up to a space, or what is in single quotes. A backslash escapes any byte.
func cutValue(text string) (value, rest string, closed bool) {
	ends := spaces
	text, quoted := strings.CutPrefix(text, "'")
	if quoted {
		ends = "'"
	}
	var read []byte
	for i := 0; i < len(text); i++ {
		if strings.IndexByte(ends, text[i]) >= 0 {
			return string(read), text[i+1:], true
		}
		if text[i] == '\\' {
			i++
		}
		if i < len(text) {
			read = append(read, text[i])
		}
	}
	return string(read), "", !quoted
}

// checkPasswordEnds refuses what may be the rest of a password, which the server would quote as an unknown setting.
func checkPasswordEnds(pairs []pair) error {
	for i := 1; i < len(pairs); i++ {
		if strings.HasSuffix(pairs[i-1].keyword, "password") && !isKeyword(pairs[i].keyword) {
			return errAfterPassword
		}
	}
	return nil
}
