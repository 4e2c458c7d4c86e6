// Pawchart serves a veterinary clinic's owner portal.
package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"pawchart/clinicdb"
	"pawchart/owners"
)

func setting(name, fallback string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return fallback
}

func main() {
	email := flag.String("owner", "", "update this owner's account and exit")
	credit := flag.Int64("credit", 0, "cents to add to the account")
	plan := flag.String("plan", "", "new plan: standard or wellness")
	flag.Parse()

	home := setting("PAWCHART_HOME", "var")
	db, err := clinicdb.Connect(home)
	if err != nil {
		log.Fatalf("database: %v", err)
	}
	defer db.Close()

	if *email != "" {
		if err := frontDesk(owners.Repo{DB: db}, *email, *plan, *credit); err != nil {
			log.Fatalf("account: %v", err)
		}
		return
	}

	key := setting("PAWCHART_SIGNING_KEY", rand.Text()+rand.Text())
	if len(key) < 32 {
		log.Fatal("PAWCHART_SIGNING_KEY needs at least 32 characters")
	}
	server := http.Server{
		Addr:         "127.0.0.1:" + setting("PORT", "8310"),
		Handler:      newRouter(db, []byte(key), filepath.Join(home, "records")),
		ReadTimeout:  30 * time.Second,
		WriteTimeout: 60 * time.Second,
	}
	log.Fatal(server.ListenAndServe())
}

// frontDesk records a payment or a change of plan made at the clinic.
func frontDesk(repo owners.Repo, email, plan string, credit int64) error {
	ctx := context.Background()
	owner, err := repo.ByEmail(ctx, email)
	if err != nil {
		return err
	}
	owner.CreditCents += credit
	if plan != "" {
		owner.Plan = plan
	}
	if err := repo.Save(ctx, owner); err != nil {
		return err
	}
	fmt.Printf("%s: %s plan, %d cents of credit\n", owner.Name, owner.Plan, owner.CreditCents)
	return nil
}
