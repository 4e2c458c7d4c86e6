// Package alert tells people that a monitor changed state.
package alert

import (
	"fmt"
	"strings"
	"text/template"

	"pulsewatch/internal/store"
)

// DefaultMessage is offered when a channel is added.
const DefaultMessage = "{{.Monitor.Name}} is {{.State}} ({{.Detail}})"

// Event is one change of state.
type Event struct {
	DB      *store.DB
	Monitor store.Monitor
	State   string
	Detail  string
}

// Uptime is the mean over all the monitors of the same account.
func (e Event) Uptime() string {
	monitors, err := e.DB.Monitors(e.Monitor.OwnerID)
	if err != nil || len(monitors) == 0 {
		return "unknown"
	}
	total := 0.0
	for _, m := range monitors {
		total += m.Uptime()
	}
	return fmt.Sprintf("%.1f%%", total/float64(len(monitors)))
}

// Format fills the placeholders of a channel's message.
func (e Event) Format(message string) (string, error) {
	tmpl, err := template.New("message").Parse(message)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	if err := tmpl.Execute(&out, e); err != nil {
		return "", err
	}
	return out.String(), nil
}
