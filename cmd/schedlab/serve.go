package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"schedlab/fault"
	"schedlab/handlers"
	"schedlab/handlers/accounts"
	"schedlab/plugins"
	"schedlab/store"
)

type serveFlags struct {
	addr, url string
	database  databaseFlags
	work      workFlags
	oidc      accounts.OIDC
}

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the web platform",
		Long:  "Serve the web platform, on a private PostgreSQL unless DATABASE_URL names another.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return f.serve(cmd.Context()) },
	}
	cmd.Flags().StringVar(&f.addr, "addr", "127.0.0.1:8080", "address to listen on")
	cmd.Flags().StringVar(&f.url, "url", "", "address at which others reach the server, such as https://lab.example")
	cmd.Flags().StringVar(&f.oidc.Issuer, "oidc-issuer", "", "URL of an OpenID Connect provider to sign in through")
	cmd.Flags().StringVar(&f.oidc.ClientID, "oidc-client", "", "this server's client id there; its secret is read from OIDC_CLIENT_SECRET")
	cmd.Flags().BoolVar(&f.oidc.Open, "oidc-open", false, "give an account to everyone whom the provider knows, not only to the invited")
	cmd.MarkFlagsRequiredTogether("oidc-issuer", "oidc-client")
	f.database.add(cmd)
	f.work.add(cmd)
	addLogs(cmd)
	return cmd
}

func (f *serveFlags) serve(ctx context.Context) error {
	public, err := parsePublicURL(f.url)
	if err != nil {
		return err
	}
	f.oidc.ClientSecret = os.Getenv("OIDC_CLIENT_SECRET")
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", f.addr)
	if err != nil {
		return fault.New(fault.Input, "%v; choose another address with --addr", err)
	}
	defer listener.Close()
	address := listener.Addr().(*net.TCPAddr)
	shared := public != nil || !address.IP.IsLoopback()
	if err := plugins.Confinement(); shared && err != nil {
		slog.Warn("this server is open to others and cannot confine users' code, so it runs only stock algorithms", "reason", err)
	}

	return f.database.host(ctx, withStore(ctx, func(db *store.Store) error {
		return f.work.during(ctx, db, shared, func(config handlers.Config) error {
			config.PublicURL, config.OIDC = public, f.oidc
			server := handlers.New(config)
			if err := announce(ctx, server, cmp.Or(public, localURL(address))); err != nil {
				return err
			}
			return serveUntilDone(ctx, listener, server)
		})
	}))
}

func parsePublicURL(text string) (*url.URL, error) {
	if text == "" {
		return nil, nil
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.Path != "" && u.Path != "/" {
		return nil, fault.New(fault.Input, "--url %q is not a scheme and a host, such as https://lab.example", text)
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host}, nil
}

func localURL(address *net.TCPAddr) *url.URL {
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "localhost"
	}
	return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(address.Port))}
}

// announce prints where the server is. Until the first user can sign in by
// themselves, that is a link which signs them in.
func announce(ctx context.Context, server *handlers.Server, base *url.URL) error {
	path, err := server.Accounts.FirstSignIn(ctx)
	switch {
	case err != nil:
		return err
	case path == "":
		fmt.Printf("schedlab is ready at %s\n", base)
	default:
		fmt.Printf("schedlab is ready. This link signs you in:\n\n    %s%s\n\n", base, path)
	}
	return nil
}

// serveUntilDone serves until ctx ends, and then gives requests a moment to finish.
func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler) error {
	const grace = 5 * time.Second
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	slog.Info("serving", "addr", listener.Addr().String())
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
