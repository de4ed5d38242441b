package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/planfront/planfront/internal/httpapi"
	"github.com/planfront/planfront/internal/httpserver"
)

const (
	operationTimeout = 2 * time.Minute
	shutdownGrace    = 10 * time.Second
)

func serveCommand() *cobra.Command {
	var address, siteDir string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the page and the HTTP API",
		Long: `Serve the page and the HTTP API until Ctrl-C.

The page comes from --site-dir, or from a folder named site beside this program.
With neither, only the API is served. If ` + httpapi.TokenVariable + ` is set, operations
need the header "Authorization: Bearer TOKEN".`,
		Example: "  planfront serve --addr 127.0.0.1:9000",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return serve(ctx, address, siteDir, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	command.Flags().StringVar(&address, "addr", "127.0.0.1:8080", "`host:port` to listen on; port 0 picks a free one")
	command.Flags().StringVar(&siteDir, "site-dir", "", "`folder` that holds the built page")
	return command
}

func serve(ctx context.Context, address, siteDir string, stdout, stderr io.Writer) error {
	site, err := findSite(siteDir)
	if err != nil {
		return err
	}
	token := os.Getenv(httpapi.TokenVariable)
	limits, workers := httpapi.ServeLimits(), runtime.GOMAXPROCS(0)
	handler := httpapi.New(httpapi.Config{
		Operations: httpapi.Operations(),
		Limits:     limits,
		Token:      token,
		Workers:    workers,
		Timeout:    operationTimeout,
		Log:        stderr,
	})
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	if !bound.IP.IsLoopback() && token == "" {
		fmt.Fprintf(stderr, "Other machines can call this server. Set %s to require a token.\n", httpapi.TokenVariable)
	}
	if site == nil {
		fmt.Fprintln(stderr, "Serving the API alone: no page is beside this program. Name its folder with --site-dir.")
	} else {
		handler = withSite(site, handler)
		fmt.Fprintf(stdout, "Page: %s/\n", origin(bound))
	}
	fmt.Fprintf(stdout, "API:  %s%soptimize\n", origin(bound), httpapi.Prefix)
	return serveUntilDone(ctx, listener.(*net.TCPListener), httpserver.New(handler, clientLimits(limits, workers)))
}

func clientLimits(request httpapi.Limits, workers int) httpserver.Limits {
	const largestPerWorker = 4
	return httpserver.Limits{
		Connections:  2048,
		BodyBytes:    largestPerWorker * workers * request.BodyBytes,
		AnswerBytes:  largestPerWorker * workers * request.ResponseBytes,
		StallTimeout: time.Minute,
		Grace:        time.Second,
	}
}

// origin returns the address to open from this machine.
func origin(bound *net.TCPAddr) string {
	if bound.IP.IsUnspecified() {
		return "http://localhost:" + strconv.Itoa(bound.Port)
	}
	return "http://" + bound.String()
}

// serveUntilDone serves until ctx ends, then gives running requests a moment to finish.
func serveUntilDone(ctx context.Context, listener *net.TCPListener, server *httpserver.Server) error {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// A second Ctrl-C ends the wait.
	impatient, stop := signal.NotifyContext(context.WithoutCancel(ctx), os.Interrupt)
	defer stop()
	grace, cancel := context.WithTimeout(impatient, shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
