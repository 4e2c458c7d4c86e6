// Package config reads the settings from the environment.
package config

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"
	"strings"

	"pulsewatch/internal/egress"
)

const defaultHook = `printf '%s %s %s\n' {time} {state} {monitor} >> alerts.log`

// Config is everything an operator can set.
type Config struct {
	Port    string
	DataDir string
	Hook    string
	Egress  egress.Policy
}

// Load fills in defaults for the variables that are not set.
func Load() (Config, error) {
	cfg := Config{
		Port:    cmp.Or(os.Getenv("PORT"), "8080"),
		DataDir: cmp.Or(os.Getenv("PULSEWATCH_DATA"), "data"),
		Hook:    cmp.Or(os.Getenv("PULSEWATCH_HOOK"), defaultHook),
	}
	for _, field := range strings.Fields(strings.ReplaceAll(os.Getenv("PULSEWATCH_NETWORKS"), ",", " ")) {
		network, err := netip.ParsePrefix(field)
		if err != nil {
			return cfg, fmt.Errorf("PULSEWATCH_NETWORKS: %w", err)
		}
		cfg.Egress.Networks = append(cfg.Egress.Networks, network)
	}
	return cfg, nil
}
