// Command pulsewatch runs the uptime monitor and its web interface.
package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"pulsewatch/internal/alert"
	"pulsewatch/internal/config"
	"pulsewatch/internal/probe"
	"pulsewatch/internal/store"
	"pulsewatch/internal/watch"
	"pulsewatch/internal/web"
)

func main() {
	if err := run(); err != nil && !errors.Is(err, http.ErrServerClosed) {
		slog.Error("pulsewatch stopped", "error", err)
		os.Exit(1)
	}
}

func run() error {
	cfg, err := config.Load()
	if err != nil {
		return err
	}
	db, err := store.Open(cfg.DataDir)
	if err != nil {
		return err
	}
	defer db.Close()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	watcher := watch.New(db, probe.New(cfg.Egress),
		alert.Hook{Command: cfg.Hook, Dir: cfg.DataDir},
		alert.NewWebhooks(db, cfg.Egress),
	)
	go watcher.Run(ctx)

	server := &http.Server{
		Addr:         net.JoinHostPort("127.0.0.1", cfg.Port),
		Handler:      web.New(db, watcher),
		ReadTimeout:  10 * time.Second,
		WriteTimeout: time.Minute,
	}
	context.AfterFunc(ctx, func() { server.Close() })
	slog.Info("listening", "address", server.Addr)
	return server.ListenAndServe()
}
