// Command cratehold runs the registry.
package main

import (
	"cmp"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cratehold/internal/catalog"
	"cratehold/internal/mirror"
	"cratehold/internal/shelf"
	"cratehold/internal/web"
)

func main() {
	if err := run(); err != nil {
		slog.Error("cratehold stopped", "error", err)
		os.Exit(1)
	}
}

func run() error {
	data := cmp.Or(os.Getenv("CRATEHOLD_DATA"), "data")
	files, err := shelf.Open(data)
	if err != nil {
		return err
	}
	index, err := catalog.Open(filepath.Join(data, "catalog.db"))
	if err != nil {
		return err
	}
	defer index.Close()

	registry := &web.Server{
		Catalog:   index,
		Shelf:     files,
		Upstream:  mirror.New(strings.Split(os.Getenv("CRATEHOLD_UPSTREAMS"), ",")),
		BehindTLS: strings.HasPrefix(os.Getenv("CRATEHOLD_PUBLIC_URL"), "https://"),
	}
	server := &http.Server{
		Addr:              net.JoinHostPort("127.0.0.1", cmp.Or(os.Getenv("CRATEHOLD_PORT"), "8420")),
		Handler:           registry.Handler(),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       2 * time.Minute,
		WriteTimeout:      2 * time.Minute,
	}
	slog.Info("listening", "address", server.Addr)
	return server.ListenAndServe()
}
