package conninfo

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"strconv"
	"strings"

	"github.com/jackc/pgpassfile"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// server is one of a connection string's hosts.
type server struct {
	// parameters has a single host, hostaddr and port.
	parameters
	config *pgx.ConnConfig
}

// servers pairs the lists of hosts, addresses and ports.
func (p parameters) servers() ([]*server, error) {
	hosts, addresses, ports := strings.Split(p["host"], ","), strings.Split(p["hostaddr"], ","), strings.Split(p["port"], ",")
	count := max(len(hosts), len(addresses))
	switch {
	case p["host"] != "" && p["hostaddr"] != "" && len(hosts) != len(addresses):
		return nil, fmt.Errorf("%s must list as many addresses as there are hosts", label("hostaddr"))
	case len(ports) != 1 && len(ports) != count:
		return nil, fmt.Errorf("%s must be one number, or one for each host", label("port"))
	}
	servers := make([]*server, count)
	for i := range servers {
		own := maps.Clone(p)
		own["host"], own["hostaddr"], own["port"] = hosts[i%len(hosts)], addresses[i%len(addresses)], strings.Trim(ports[i%len(ports)], spaces)
		var err error
		if servers[i], err = newServer(own); err != nil {
			return nil, err
		}
	}
	return servers, nil
}

func newServer(p parameters) (*server, error) {
	if port, err := strconv.ParseUint(cmp.Or(p["port"], "5432"), 10, 16); err != nil || port == 0 {
		return nil, fmt.Errorf("%s must be a number from 1 to 65535; in a URL, percent-encode any of / ? # @ %% in the password", label("port"))
	}
	if p["hostaddr"] != "" && !isIP(p["hostaddr"]) {
		return nil, fmt.Errorf("%s must be an IP address", label("hostaddr"))
	}
	if p["hostaddr"] != "" && (p["host"] == "" || isSocket(p["host"])) {
		p["host"] = p["hostaddr"]
	}
	if strings.HasPrefix(p["host"], "@") {
		return nil, fmt.Errorf("%s cannot be an abstract socket: name a socket's folder or a TCP host", label("host"))
	}
	if err := p.resolveSSLMode(); err != nil {
		return nil, err
	}
	config, err := p.forPgx()
	if err != nil {
		return nil, err
	}
	p["host"], p["port"] = config.Host, strconv.Itoa(int(config.Port))
	config.RuntimeParams = p.settings()
	// Unlike the default, this leaves no prepared statement for a pooler's next client.
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	config.DialFunc = p.dial
	if p["password"] == "" && isSocket(config.Host) {
		config.Password = cmp.Or(p.socketPassword(), config.Password)
	}
	return &server{p, config}, p.restrictTLS(&config.Config)
}

// forPgx has pgx read the parameters that it knows.
func (p parameters) forPgx() (*pgx.ConnConfig, error) {
	known := p.withTLSFiles()
	if p.prefersStandby() {
		known["target_session_attrs"] = "any"
	}
	var text strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for name, value := range known {
		if keywords[name].byPgx && (name != "service" || value != "") {
			fmt.Fprintf(&text, "%s='%s' ", name, escape.Replace(value))
		}
	}
	config, err := pgx.ParseConfig(text.String())
	if fault, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		fault.ConnString = ""
		reword := strings.NewReplacer("cannot parse ``: ", "", "failed to configure TLS", "check sslrootcert, sslcert, sslkey and sslpassword")
		return nil, errors.New(reword.Replace(fault.Error()))
	}
	return config, err
}

func (p parameters) prefersStandby() bool { return p["target_session_attrs"] == "prefer-standby" }

// settings returns what is sent to the server at the start.
func (p parameters) settings() map[string]string {
	settings := maps.Clone(p)
	maps.DeleteFunc(settings, func(name, _ string) bool { return isKeyword(name) })
	settings["application_name"] = cmp.Or(p["application_name"], p["fallback_application_name"], "planfront")
	settings["client_encoding"] = "UTF8"
	if p["options"] != "" {
		settings["options"] = p["options"]
	}
	return settings
}

// socketPassword looks under the socket's folder in the password file, where pgx looks only under localhost.
func (p parameters) socketPassword() string {
	file, err := pgpassfile.ReadPassfile(p["passfile"])
	if err != nil {
		return ""
	}
	return file.FindPassword(p["host"], p["port"], p["dbname"], p["user"])
}

func isSocket(host string) bool {
	network, _ := pgconn.NetworkAddress(host, 0)
	return network == "unix"
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}
