// Spokeshare serves the API and the public pages of a bike-sharing scheme.
package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"spokeshare/internal/auth"
	"spokeshare/internal/fleet"
	"spokeshare/internal/sqlite"
	"spokeshare/internal/web"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	key := cmp.Or(os.Getenv("TOKEN_KEY"), rand.Text()+rand.Text())
	if len(key) < 32 {
		return errors.New("TOKEN_KEY must have at least 32 characters")
	}

	store, err := sqlite.Open(ctx, filepath.Join(os.Getenv("STATE_DIR"), "spokeshare.db"))
	if err != nil {
		return err
	}
	defer store.Close()

	service := fleet.NewService(store)
	if email := os.Getenv("OPERATOR_EMAIL"); email != "" {
		_, err := service.Enrol(ctx, email, "Workshop", os.Getenv("OPERATOR_PASSWORD"), fleet.RoleOperator)
		if err != nil && !errors.Is(err, fleet.ErrEmailTaken) {
			return err
		}
	}

	server := &http.Server{
		Addr:              net.JoinHostPort("127.0.0.1", cmp.Or(os.Getenv("PORT"), "8080")),
		Handler:           web.New(service, auth.NewIssuer([]byte(key))),
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       15 * time.Second,
		WriteTimeout:      30 * time.Second,
	}
	log.Printf("listening on %s", server.Addr)
	return server.ListenAndServe()
}
