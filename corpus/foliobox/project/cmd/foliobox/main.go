package main

import (
	"cmp"
	"crypto/rand"
	"log"
	"os"
	"path/filepath"
	"strings"

	"foliobox/adapter/cite"
	"foliobox/adapter/partner"
	"foliobox/adapter/shelf"
	"foliobox/adapter/site"
	"foliobox/adapter/sqlite"
	"foliobox/adapter/tarball"
	"foliobox/adapter/ticket"
	"foliobox/core/service"
)

func main() {
	address := "127.0.0.1:" + cmp.Or(os.Getenv("FOLIOBOX_PORT"), "8080")
	baseURL := strings.TrimSuffix(cmp.Or(os.Getenv("FOLIOBOX_URL"), "http://"+address), "/")
	home := cmp.Or(os.Getenv("FOLIOBOX_HOME"), "var")
	key := cmp.Or(os.Getenv("FOLIOBOX_SIGNING_KEY"), rand.Text()+rand.Text())
	if len(key) < 32 {
		log.Fatal("FOLIOBOX_SIGNING_KEY is shorter than 32 characters")
	}

	if err := os.MkdirAll(home, 0o700); err != nil {
		log.Fatal(err)
	}
	db, err := sqlite.Connect(filepath.Join(home, "catalogue.db"))
	if err != nil {
		log.Fatal(err)
	}

	catalogue := &service.Catalogue{
		Documents: sqlite.Documents{DB: db},
		Citer:     cite.Formatter{BaseURL: baseURL},
	}
	scans := &service.Scans{
		Catalogue: catalogue,
		Shelf:     shelf.Disk{Root: filepath.Join(home, "scans")},
		Packer:    tarball.Packer{},
		Fetcher:   partner.NewClient(strings.Fields(os.Getenv("FOLIOBOX_PARTNERS"))),
	}
	membership := &service.Membership{
		Members: sqlite.Members{DB: db},
		Tickets: ticket.JWT{Key: []byte(key)},
	}
	web := site.Site{BaseURL: baseURL, Catalogue: catalogue, Scans: scans, Membership: membership}
	log.Fatal(web.Serve(address))
}
