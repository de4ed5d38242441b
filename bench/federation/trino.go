package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/planfront/planfront/bench/harness"
)

// withTrino runs one node beside the client, with a catalog for each site.
func (c *cluster) withTrino(ctx context.Context, prefix, folder string, use func(ask func(string) int)) {
	listener := harness.Must(net.Listen("tcp", "127.0.0.1:0"))
	address, home := listener.Addr().(*net.TCPAddr), filepath.Join(harness.Must(filepath.Abs(prefix)), "opt", "trino-server")
	harness.Check(listener.Close())
	harness.Check(os.MkdirAll(filepath.Join(folder, "etc", "catalog"), 0o700))
	harness.Check(os.Mkdir(filepath.Join(folder, "plugin"), 0o700))
	harness.Check(os.Symlink(filepath.Join(home, "plugin", "postgresql"), filepath.Join(folder, "plugin", "postgresql")))
	configure := func(name string, lines ...string) {
		harness.Check(os.WriteFile(filepath.Join(folder, "etc", name+".properties"), []byte(strings.Join(lines, "\n")), 0o600))
	}
	configure("config", "coordinator=true", "node.environment=bench", "node.bind-ip=127.0.0.1", "node.internal-address=127.0.0.1",
		fmt.Sprint("http-server.http.port=", address.Port), fmt.Sprint("discovery.uri=http://", address), "plugin.dir="+filepath.Join(folder, "plugin"))
	var views []string
	var named []string
	for _, s := range c.Sites {
		// It may push text comparisons and long lists of keys down, and remembers the catalogs.
		configure("catalog/"+s.name, "connector.name=postgresql", "connection-user="+reader,
			fmt.Sprintf("connection-url=jdbc:postgresql://%s/%s?sslmode=disable", c.address(s.name), s.name),
			"postgresql.experimental.enable-string-pushdown-with-collate=true", "domain-compaction-threshold=10000", "metadata.cache-ttl=1h")
		for _, table := range lacking(s.tables, named) {
			named, views = append(named, table), append(views, fmt.Sprintf("%s as (select * from %s.public.%[1]s)", table, s.name))
		}
	}

	ctx, stop := context.WithCancel(ctx)
	server := exec.CommandContext(ctx, filepath.Join(home, "..", "..", "bin", "java"), "-Xmx6G", "-Djdk.attach.allowAttachSelf=true",
		"-Dconfig=etc/config.properties", "-cp", filepath.Join(home, "lib", "*"), "io.trino.server.TrinoServer")
	server.Dir = folder
	harness.Check(server.Start())
	defer server.Wait() //nolint:errcheck // it is killed
	defer stop()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(time.Second) {
		_, err := askTrino(ctx, address, "select count(*) from system.runtime.nodes")
		if err == nil {
			break
		}
		harness.Require(time.Now().Before(deadline) && ctx.Err() == nil, "Trino has not started: %v", err)
	}
	use(func(query string) int {
		return harness.Must(askTrino(ctx, address, "with "+strings.Join(views, ", ")+" select * from ("+strings.TrimRight(query, "; \n")+"\n)"))
	})
}

// askTrino returns the number of a query's rows. Each page of the answer names the next.
func askTrino(ctx context.Context, address net.Addr, query string) (rows int, _ error) {
	method, url := http.MethodPost, fmt.Sprintf("http://%s/v1/statement", address)
	for url != "" {
		request := harness.Must(http.NewRequestWithContext(ctx, method, url, strings.NewReader(query)))
		request.Header.Set("X-Trino-User", "bench")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return 0, err
		}
		var page struct {
			NextURI string
			Data    []json.RawMessage
			Error   struct{ Message string }
		}
		if err := errors.Join(json.NewDecoder(response.Body).Decode(&page), response.Body.Close()); err != nil {
			return 0, err
		}
		if page.Error.Message != "" {
			return 0, errors.New(page.Error.Message)
		}
		rows, method, url, query = rows+len(page.Data), http.MethodGet, page.NextURI, ""
	}
	return rows, nil
}
